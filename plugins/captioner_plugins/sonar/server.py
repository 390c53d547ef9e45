"""Runs in SONAR's environment, and so imports nothing of Captioner's: `server.py fetch` or `server.py DEVICE THREADS`.

A request is a JSON line, {"target": "eng_Latn", "lengths": [samples, ...]}, and then the clips as float32.
The answer is a JSON line with a text for each clip; an empty first one says that the model is loaded.
The process ends when its input does.
"""

import json
import os
import sys


def main(device: str, threads: str = "0") -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever the libraries print goes to the log

    import torch
    from sonar.inference_pipelines.speech import SpeechToTextModelPipeline

    if int(threads):
        torch.set_num_threads(int(threads))
    pipeline = SpeechToTextModelPipeline(
        encoder="sonar_speech_encoder_tel",
        decoder="text_sonar_basic_decoder",
        tokenizer="text_sonar_basic_decoder",
        device=torch.device("cuda" if device in ("auto", "cuda") and torch.cuda.is_available() else "cpu"),
    )
    print("[]", file=answers, flush=True)
    while line := sys.stdin.buffer.readline():
        request = json.loads(line)
        raw = [bytearray(sys.stdin.buffer.read(4 * length)) for length in request["lengths"]]
        clips = [torch.frombuffer(samples, dtype=torch.float32)[None] for samples in raw]
        print(json.dumps(pipeline.predict(clips, target_lang=request["target"])), file=answers, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
