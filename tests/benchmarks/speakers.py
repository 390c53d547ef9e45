"""How well speakers are told apart: the error rate on meetings, and the words of four readers who take turns.

MEETINGS holds NAME.opus with NAME.rttm. READINGS holds NAME.opus with NAME.words.tsv, one reader each.
"""

import argparse
import csv
import random
import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

import captioner
from captioner.audio.media import load_audio
from captioner.domain.sound import SAMPLE_RATE
from tests.support.speech import silence, write_wav

FRAMES_PER_S = 100


def activity(turns, frames):
    """A row for each speaker, from (start, end, speaker) in seconds."""
    rows = {speaker: np.zeros(frames, int) for *_, speaker in turns}
    for start, end, speaker in turns:
        rows[speaker][round(start * FRAMES_PER_S) : round(end * FRAMES_PER_S)] = 1
    return np.array(list(rows.values()), int).reshape(-1, frames)


def diarisation_errors(reference, found, collar_s=0.0, overlap=True):
    """Frames missed, invented and confused under the best pairing of speakers, and frames of reference speech."""
    frames = round(max(end for _, end, _ in (*reference, *found)) * FRAMES_PER_S) + 1
    truth, guess = activity(reference, frames), activity(found, frames)
    edges = [(max(time - collar_s, 0), time + collar_s, "") for turn in reference for time in turn[:2]]
    scored = (activity(edges, frames)[0] == 0) & (overlap | (truth.sum(axis=0) < 2))
    truth, guess = truth[:, scored], guess[:, scored]
    shared, spoken, claimed = truth @ guess.T, truth.sum(axis=0), guess.sum(axis=0)
    both, right = np.minimum(spoken, claimed).sum(), shared[linear_sum_assignment(-shared)].sum()
    return np.array([spoken.sum() - both, claimed.sum() - both, both - right, spoken.sum()])


def read_turns(path):
    rows = [line.split() for line in path.read_text().splitlines()]
    return [(float(row[3]), float(row[3]) + float(row[4]), row[7]) for row in rows]


def turns_of(segments):
    return [(segment.start_ms / 1000, segment.end_ms / 1000, segment.speaker) for segment in segments]


def report_meetings(pairs):
    for label, settings in (("everything", ()), ("0.25 s collar, no overlap", (0.25, False))):
        *errors, total = sum(diarisation_errors(*pair, *settings) for pair in pairs)
        missed, invented, confused = (100 * error / total for error in errors)
        parts = f"missed {missed:.1f}, invented {invented:.1f}, confused {confused:.1f}"
        print(f"DER {missed + invented + confused:.1f} ({label}): {parts}")


def phrases(path):
    """A reading cut at its pauses into turns of at least three seconds."""
    audio, start = load_audio(path), 0.0
    with path.with_suffix(".words.tsv").open() as file:
        words = [(float(row["start"]), float(row["end"])) for row in csv.DictReader(file, delimiter="\t")]
    for (_, end), (following, _) in pairwise(words):
        if following - end >= 0.3 and end - start >= 3:
            yield audio[round(start * SAMPLE_RATE) : round((end + 0.1) * SAMPLE_RATE)]
            start = following - 0.1


def four_readers(paths, scratch, rounds=3):
    """The number of speakers found, the words given to the right one, and all words."""
    turns = [turn for each in list(zip(*map(phrases, paths), strict=False))[:rounds] for turn in each]
    parts = [np.concatenate([turn, silence(0.2)]) for turn in turns]
    ends_ms = np.cumsum([len(part) for part in parts]) * 1000 / SAMPLE_RATE
    transcript = captioner.transcribe(write_wav(scratch / "turns.wav", *parts), language="en", speakers=True)
    table = {segment.speaker: np.zeros(len(paths), int) for segment in transcript.segments}
    for segment in transcript.segments:
        for word in segment.words:
            table[segment.speaker][np.searchsorted(ends_ms, (word.start_ms + word.end_ms) / 2) % len(paths)] += 1
    counts = np.array(list(table.values()))
    return len(table), counts[linear_sum_assignment(-counts)].sum(), counts.sum()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--meetings", type=Path)
    parser.add_argument("--counted", action="store_true", help="give each meeting's true number of speakers")
    parser.add_argument("--readings", type=Path)
    parser.add_argument("--groups", type=int, default=4, help="how many groups of four readers")
    arguments = parser.parse_args()
    if arguments.meetings:
        paths = sorted(arguments.meetings.glob("*.opus"))
        pairs = []
        for path in paths:
            reference = read_turns(path.with_suffix(".rttm"))
            count = len({speaker for *_, speaker in reference}) if arguments.counted else None
            found = captioner.transcribe(path, language="en", speakers=True, speaker_count=count)
            pairs.append((reference, turns_of(found.segments)))
        report_meetings(pairs)
    if arguments.readings:
        paths = sorted(arguments.readings.glob("*.opus"))
        random.Random(0).shuffle(paths)
        with tempfile.TemporaryDirectory() as scratch:
            for group in range(arguments.groups):
                count, right, total = four_readers(paths[4 * group : 4 * group + 4], Path(scratch))
                print(f"Four readers: {count} found, {right} of {total} words right ({right / total:.1%})")


if __name__ == "__main__":
    main()
