"""The fast path's errors beside the unquantised model's: python -m tests.benchmarks.quantisation MANIFEST MODEL..."""

import sys
from pathlib import Path

import captioner
from captioner.corpus.manifest import read_manifest
from captioner.evaluation.alignment import word_error_rate


def main(manifest, *models):
    clips = read_manifest(Path(manifest)).clips
    normaliser = "whisper-english" if {clip.language for clip in clips} == {"en"} else "basic"
    reference = " ".join(clip.transcript for clip in clips)
    for model in models:
        for runtime in ("auto", "torch"):
            choices = {"model": model, "device": "cpu", "options": {"runtime": runtime}}
            output = " ".join(
                captioner.transcribe(clip.audio, language=clip.language, **choices).text for clip in clips
            )
            print(
                f"{model:14} {runtime:6} WER {word_error_rate(reference, output, normalize=normaliser):5.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
