"""WER, BLEU, chrF++ and TER with significance for three systems, beside jiwer plus sacrebleu. Whole commands.

python -m tests.benchmarks.scores [--segments 5000] [--runs 3]
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.scores import garbled, sentences

ERROR_RATES = (0.2, 0.202, 0.3)  # the first two are close, so that a p-value has something to decide


def timed(*command):
    started = time.perf_counter()
    printed = subprocess.run([sys.executable, *map(str, command)], stdout=subprocess.PIPE, check=True).stdout
    return time.perf_counter() - started, json.loads(printed)


def write(folder, name, lines):
    (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder / name


def captioner(reference, outputs, metrics):
    hypotheses = [part for output in outputs for part in ("--hyp", output)]
    arguments = ["--ref", reference, *hypotheses, "--metric", metrics, "--normalize", "none", "--json"]
    return timed("-m", "captioner", "score", *arguments)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--segments", type=int, default=5000)
    parser.add_argument("--runs", type=int, default=3)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, lines = Path(name), sentences(asked.segments)
        reference = write(folder, "reference.txt", lines)
        outputs = [write(folder, f"{n}.txt", garbled(lines, rate, seed=n)) for n, rate in enumerate(ERROR_RATES)]
        ours, theirs = [], []
        for _ in range(asked.runs):
            ours.append(captioner(reference, outputs, "wer,bleu,chrf++,ter"))
            theirs.append(timed(Path(__file__).with_name("peer_scores.py"), reference, *outputs))
        talk = sentences(1500)  # 30,000 words, or three hours
        whole = write(folder, "whole.txt", [" ".join(garbled(talk, 0.1))])
        aligned, _ = captioner(write(folder, "talk.txt", talk), [whole], "wer,cer")

    pairs = [
        (system["scores"][metric], expected)
        for metric, column in theirs[0][1].items()
        for system, expected in zip(ours[0][1]["systems"], column, strict=True)
    ]
    mine, peer = (statistics.median(seconds for seconds, _ in runs) for runs in (ours, theirs))
    print(f"3 systems, {asked.segments:,} segments, median of {asked.runs}; sacrebleu has a process for each system")
    print(f"Captioner {mine:.2f} s, jiwer + sacrebleu {peer:.2f} s: {peer / mine:.1f} times as fast")
    print(f"largest difference in a score: {max(abs(score['value'] - value) for score, (value, _) in pairs):.6f}")
    print(f"largest difference in a p-value: {max(abs(score['p'] - p) for score, (_, p) in pairs if p):.6f}")
    print(f"a three-hour transcript on one line, re-segmented and scored: {aligned:.2f} s")


if __name__ == "__main__":
    main()
