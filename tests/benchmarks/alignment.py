"""How closely `align` times a script: python -m tests.benchmarks.alignment FOLDER

FOLDER holds recordings, each with NAME.txt and NAME.words.tsv (start, end, word). Their transcripts are joined.
The script is then aligned whole, with passages missing from it, and with passages that are not spoken.
"""

import argparse
import csv
import random
import tempfile
import time
from itertools import accumulate
from pathlib import Path

import numpy as np

import captioner
from captioner.domain.transcript import Segment, Transcript
from captioner.editing.scripts import Script
from captioner.editing.timing import time_words

CLOSE_MS = 250


def reference_lines(folder, recordings, offsets):
    """The script's lines, as lists of words with their true starts."""
    lines = []
    for path, offset in zip(recordings, offsets, strict=False):
        with (folder / f"{path.stem}.words.tsv").open() as file:
            starts = (offset + float(row["start"]) * 1000 for row in csv.DictReader(file, delimiter="\t"))
            text = path.with_suffix(".txt").read_text()
            lines += [[(word, next(starts)) for word in line.split()] for line in text.splitlines()]
    return lines


def scripts(lines):
    chance = random.Random(0)
    yield "whole", lines
    yield "a fifth left out", [line for number, line in enumerate(lines) if number % 20 >= 4]
    words, added = [word for line in lines for word, _ in line], []
    for number, line in enumerate(lines):
        extra = [[(word, None) for word in chance.sample(words, 60)]] if number % 10 == 0 else []
        added += [*extra, line]
    yield "passages not spoken", added


def report(name, lines, heard, path):
    path.write_text("\n".join(" ".join(word for word, _ in line) for line in lines))
    began, script = time.perf_counter(), Script(path)
    cues = script.subtitles(time_words(script.words, heard.words, script.boundaries), heard).cues
    seconds, words = time.perf_counter() - began, [pair for line in lines for pair in line]
    kept = [word for cue in cues for word in cue.text.split()] == [word for word, _ in words]
    firsts = accumulate((len(cue.text.split()) for cue in cues), initial=0)
    errors = [
        abs(cue.start_ms - words[at][1]) for cue, at in zip(cues, firsts, strict=False) if words[at][1] is not None
    ]
    print(
        f"{name:20} {len(errors):5} spoken cues, {np.mean(np.array(errors) <= CLOSE_MS):.1%} within {CLOSE_MS} ms, "
        f"median {np.median(errors):.0f} ms, worst {max(errors):.0f} ms, words kept: {kept}, {seconds:.1f} s"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--repeat", type=int, default=1, help="join the transcripts this many times over")
    given = parser.parse_args()
    recordings = sorted(given.folder.glob("*.opus")) * given.repeat
    each = {path: captioner.transcribe(path, language="en") for path in dict.fromkeys(recordings)}
    offsets = list(accumulate((each[path].duration_ms for path in recordings), initial=0))
    segments = tuple(
        Segment.of([word.shifted(offset) for word in segment.words], "en")
        for path, offset in zip(recordings, offsets, strict=False)
        for segment in each[path].segments
    )
    heard = Transcript(segments, "en", duration_ms=offsets[-1])
    lines = reference_lines(given.folder, recordings, offsets)
    with tempfile.TemporaryDirectory() as scratch:
        print(f"{heard.duration_ms / 60_000:.0f} minutes")
        for name, script in scripts(lines):
            report(name, script, heard, Path(scratch, "script.txt"))


if __name__ == "__main__":
    main()
