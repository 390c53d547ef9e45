"""How good cues are on real speech, and how fast they are built, written and read.

python -m tests.benchmarks.cues FOLDER [--transcripts FOLDER] [--profile NAME]

FOLDER holds recordings with reference word times in NAME.words.tsv (start, end, word). Without --transcripts, a
folder of NAME.json, the recordings are transcribed by the default model.
"""

import argparse
import re
import tempfile
import timeit
from collections import Counter
from pathlib import Path

import pysubs2
from rapidfuzz.distance import Levenshtein

import captioner
from captioner.domain.transcript import Transcript
from captioner.storage.tables import read_table
from captioner.subtitles.building import build_cues
from captioner.subtitles.checks import check_cues
from captioner.subtitles.reading import read_subtitles, read_transcript
from captioner.subtitles.writing import write_subtitles
from tests.support.subtitles import long_talk


def bare(word):
    return re.sub(r"[^\w']", "", word.lower())


def measure(transcript: Transcript, reference: Path, profile: str) -> Counter:
    subtitles = build_cues(transcript, profile)
    rows = [row.cells for row in read_table(reference).rows]
    words = [word for cue in subtitles.cues for word in cue.words]
    blocks = Levenshtein.opcodes([bare(word.text) for word in words], [bare(row[2]) for row in rows])
    true_ms = {
        words[block.src_start + n]: float(rows[block.dest_start + n][0]) * 1000
        for block in blocks
        if block.tag in ("equal", "replace")
        for n in range(block.src_end - block.src_start)
    }
    violations = check_cues(subtitles, profile)
    errors = [cue.start_ms - true_ms[cue.words[0]] for cue in subtitles.cues if cue.words[0] in true_ms]
    return Counter(
        cues=len(subtitles.cues),
        lost=Levenshtein.distance(transcript.text.split(), " ".join(cue.text for cue in subtitles.cues).split()),
        hard=len({each.index for each in violations if each.rule != "reading-speed"}),
        fast=sum(each.rule == "reading-speed" for each in violations),
        on_time=sum(abs(error) <= 250 for error in errors),
    )


def quality(folder: Path, transcripts: Path | None, profile: str) -> None:
    total = Counter()
    for reference in sorted(folder.glob("*.words.tsv")):
        name = reference.name.removesuffix(".words.tsv")
        if transcripts:
            transcript = read_transcript(transcripts / f"{name}.json")
        else:
            transcript = captioner.transcribe(folder / f"{name}.opus", language="en")
        total.update(measure(transcript, reference, profile))
    cues = total["cues"]
    print(f"{cues} cues; words lost or changed: {total['lost']}")
    print(f"within length, duration and gap limits: {1 - total['hard'] / cues:.1%}")
    print(f"within reading speed: {1 - total['fast'] / cues:.1%}")
    print(f"start within 250 ms of the reference's word: {total['on_time'] / cues:.1%}")


def speed(profile: str) -> None:
    def seconds(job):
        return f"{min(timeit.repeat(job, number=1, repeat=3)):.2f} s"

    for hours in (1, 10):
        talk = long_talk(hours * 3600)
        print(f"building cues for {hours} h: {seconds(lambda talk=talk: build_cues(talk, profile))}")
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "talk.srt")
        write_subtitles(source, talk)
        print(f"checking 10 h ({len(read_subtitles(source).cues)} cues): {seconds(lambda: captioner.check(source))}")
        for output in (source.with_suffix(suffix) for suffix in (".vtt", ".ass", ".ttml")):
            ours = seconds(lambda output=output: captioner.convert(source, output))
            theirs = seconds(lambda output=output: pysubs2.load(str(source)).save(str(output)))
            print(f"converting 10 h to {output.suffix}: {ours}; pysubs2 {theirs}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="without it, speed alone is measured")
    parser.add_argument("--transcripts", type=Path)
    parser.add_argument("--profile", default="netflix")
    given = parser.parse_args()
    if given.folder:
        quality(given.folder, given.transcripts, given.profile)
    else:
        speed(given.profile)
