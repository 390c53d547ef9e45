"""Any audio or video file as 16 kHz mono blocks, on the timeline that a player shows."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from captioner.audio.media_decoding import decode
from captioner.audio.media_info import MediaInfo, Track, probe
from captioner.audio.media_tracks import speech_track
from captioner.domain.sound import SAMPLE_RATE, SAMPLES_PER_MS, Audio

__all__ = ["MediaInfo", "Track", "load_audio", "probe", "read_audio", "speech_track"]


def read_audio(
    path: str | Path, track: int | None = None, start_ms: int = 0, end_ms: int | None = None
) -> Iterator[Audio]:
    """Blocks of a second or so, the first at `start_ms`. Tracks count from 1; None takes the one with speech.

    A late start, a gap or a damaged part comes as silence, and a Notice at the end says what could not be read.
    """
    track = speech_track(probe(path)).number if track is None else track
    position = start_ms * SAMPLES_PER_MS
    end = np.inf if end_ms is None else end_ms * SAMPLES_PER_MS
    with closing(decode(Path(path), track, start_ms)) as blocks:
        for start, block in blocks:
            while position < min(start, end):
                length = int(min(start - position, end - position, SAMPLE_RATE))
                yield np.zeros(length, np.float32)
                position += length
            block = block[max(position - start, 0) : int(min(len(block), max(end - start, 0)))]
            if len(block):
                yield block
                position += len(block)
            if position >= end:
                return


def load_audio(path: str | Path, track: int | None = None, start_ms: int = 0, end_ms: int | None = None) -> Audio:
    """`read_audio` in one piece, for clips."""
    return np.concatenate([np.zeros(0, np.float32), *read_audio(path, track, start_ms, end_ms)])
