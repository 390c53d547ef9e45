"""faster-whisper int8 as a whole command: MODEL_FOLDER default|fastest transcribe|translate OUT.json MEDIA..."""

import json
import os
import sys
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from faster_whisper import BatchedInferencePipeline, WhisperModel


def main(folder, setup, task, output, *media):
    model = WhisperModel(folder, device="cpu", compute_type="int8", cpu_threads=os.cpu_count())
    runner, options = model, {}
    if setup == "fastest":
        runner, options = BatchedInferencePipeline(model), {"beam_size": 1, "batch_size": 8}
    texts = []
    for path in media:
        segments, _ = runner.transcribe(path, task=task, word_timestamps=True, **options)
        texts.append(" ".join(segment.text.strip() for segment in segments))
    Path(output).write_text(json.dumps(texts), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
