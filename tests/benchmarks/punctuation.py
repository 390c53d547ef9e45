"""How closely the punctuation rules follow the marks that Parakeet writes for the same speech.

READINGS holds NAME.words.tsv: bare words, timed by Wav2Vec2. TRANSCRIPTS holds Parakeet's NAME.json for each.
"""

import argparse
import csv
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path

from captioner.domain.text import ends_sentence
from captioner.domain.transcript import Word
from captioner.subtitles.reading import read_transcript
from captioner_plugins.punctuation.rules import marks


def bare(text):
    return "".join(filter(str.isalnum, text)).lower()


def labelled_words(words_path, transcript_path):
    """The bare words, and Parakeet's mark for the index of each that it heard alike."""
    with words_path.open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    words = [Word(row["word"], round(float(row["start"]) * 1000), round(float(row["end"]) * 1000)) for row in rows]
    written = [word.text for word in read_transcript(transcript_path).words]
    matcher = SequenceMatcher(None, [bare(word.text) for word in words], list(map(bare, written)), autojunk=False)
    texts = {at + step: written[to + step] for at, to, size in matcher.get_matching_blocks() for step in range(size)}
    return words, {at: "." if ends_sentence(text) else "," * (text[-1] in ",;:") for at, text in texts.items()}


def report(readings):
    pairs = Counter()
    for words, expected in readings:
        found = marks(words, "en")
        pairs.update((mark, found[at].replace("?", ".")) for at, mark in expected.items())
    for label, kinds in (("Sentence ends", ["."]), ("Commas", [","]), ("Any mark", [".", ","])):
        right = sum(count for (mark, found), count in pairs.items() if mark in kinds and found in kinds)
        due, made = (sum(count for pair, count in pairs.items() if pair[side] in kinds) for side in (0, 1))
        print(f"{label}: precision {right / made:.0%}, recall {right / due:.0%} of {due}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("readings", type=Path)
    parser.add_argument("transcripts", type=Path)
    arguments = parser.parse_args()
    paths = sorted(arguments.transcripts.glob("*.json"))
    report([labelled_words(arguments.readings / f"{path.stem}.words.tsv", path) for path in paths])


if __name__ == "__main__":
    main()
