"""Transcripts with chosen timing, for testing cues without a recogniser."""

import random

from captioner.domain.text import split_words
from captioner.domain.transcript import Segment, Transcript, spread_words

SENTENCES = (
    "The ferry was late again, so we waited under the clock with a flask of tea.",
    "Nobody minded.",
    "When the fog lifted at last, the captain came down to the quay and told us that the crossing would be rough.",
    "Was it?",
    "Mrs. Alice Morgan, who had made the trip every week for thirty years, said that she had never seen a calmer sea.",
    "We played cards in the lounge until the lights of the island rose out of the water.",
)


def said(text, start_ms=0, per_second=14, **fields):
    """A segment spoken evenly at so many characters a second."""
    end_ms = start_ms + round(len(text) * 1000 / per_second)
    return Segment(start_ms, end_ms, text, spread_words(split_words(text), start_ms, end_ms), **fields)


def one_after_another(*texts, pause_ms=400, language="en", per_second=14, **fields):
    segments, at = [], 1000
    for text in texts:
        segments.append(said(text, at, per_second))
        at = segments[-1].end_ms + pause_ms
    return Transcript(tuple(segments), language, **fields)


def long_talk(seconds, seed=0):
    chance, segments, at = random.Random(seed), [], 0
    while at < seconds * 1000:
        segments.append(said(chance.choice(SENTENCES), at, chance.uniform(12, 19)))
        at = segments[-1].end_ms + chance.choice((50, 300, 600, 2500))
    return Transcript(tuple(segments), "en")


def letters(texts):
    return "".join("".join(texts).split())
