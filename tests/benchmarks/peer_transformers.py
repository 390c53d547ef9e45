"""Plain transformers in float32 as a whole command: MODEL OUT.json MEDIA..."""

import json
import sys
from pathlib import Path

from transformers import pipeline


def main(model, output, *media):
    recognise = pipeline("automatic-speech-recognition", model, device="cpu", chunk_length_s=30, stride_length_s=2)
    texts = [recognise(path, return_timestamps="word")["text"] for path in media]
    Path(output).write_text(json.dumps(texts), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
