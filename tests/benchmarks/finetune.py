"""Fine-tunes a model with the defaults, and scores it and its base on speakers that it has not heard.

    python -m tests.benchmarks.finetune MANIFEST [--model whisper-tiny] [--folds 0,1,2,3] [more finetune options]

The speakers are dealt into four folds. Each fold in turn is kept out of `captioner finetune` altogether.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import jiwer

import captioner
from captioner.corpus.manifest import read_manifest, write_manifest
from captioner.evaluation.normalisers import basic

FOLDS = 4


def errors(clips, model, threads):
    texts = [
        captioner.transcribe(clip.audio, model=model, language=clip.language, threads=threads).text for clip in clips
    ]
    found = jiwer.process_words([basic(clip.transcript) for clip in clips], list(map(basic, texts)))
    return found.substitutions + found.deletions + found.insertions


def line(name, words, before, after):
    return f"{name}: WER {100 * before / words:.1f} -> {100 * after / words:.1f}, {1 - after / before:.0%} fewer errors"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("manifest", nargs="?", default=Path(__file__).parents[3] / "shared/data/accented-english")
    parser.add_argument("--model", default="whisper-tiny")
    parser.add_argument("--folds", default="0,1,2,3")
    parser.add_argument("--threads", type=int)
    arguments, more = parser.parse_known_args()
    more += ["--threads", str(arguments.threads)] if arguments.threads else []
    clips = read_manifest(arguments.manifest).clips
    voices = sorted({clip.voice for clip in clips})
    random.Random(0).shuffle(voices)
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CAPTIONER_HOME"] = folder
        for fold in map(int, arguments.folds.split(",")):
            unheard = [clip for clip in clips if clip.voice in voices[fold::FOLDS]]
            manifest, tuned = Path(folder, f"{fold}.tsv"), Path(folder, f"tuned-{fold}")
            write_manifest(manifest, [clip for clip in clips if clip not in unheard])
            command = ["finetune", manifest, "--model", arguments.model, "-o", tuned, *more]
            began = time.monotonic()
            subprocess.run([sys.executable, "-m", "captioner", *command], check=True, stdout=sys.stderr)
            seconds = time.monotonic() - began
            words = sum(len(basic(clip.transcript).split()) for clip in unheard)
            rows.append((words, *(errors(unheard, model, arguments.threads) for model in (arguments.model, tuned))))
            print(f"{line(f'Fold {fold}', *rows[-1])}; trained in {seconds:.0f} s", flush=True)
    print(line("All", *map(sum, zip(*rows, strict=True))))


if __name__ == "__main__":
    main()
