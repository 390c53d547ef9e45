"""Finds the audio track that has the speech."""

from functools import lru_cache

from captioner.audio.media_decoding import decode
from captioner.audio.media_info import MediaInfo, Track
from captioner.audio.speech import FRAME_MS, SPEECH, SpeechDetector
from captioner.domain.errors import CaptionerError
from captioner.domain.events import Event, Progress, emit, listening
from captioner.domain.sound import SAMPLES_PER_MS

_ENOUGH_MS = 5_000  # music and noise can pass for a little speech
_SILENT = 1e-4


def speech_track(info: MediaInfo) -> Track:
    """The player's own choice, unless that has next to no speech and another track has more."""
    return info.tracks[0] if len(info.tracks) == 1 else _search(info, info.path.stat().st_mtime_ns)


@lru_cache(maxsize=64)
def _search(info: MediaInfo, _modified: int) -> Track:
    best, most_ms = info.track(), 0
    for track in sorted(info.tracks, key=lambda track: track != info.track()):
        with listening(_pass_on_progress):
            found_ms = _speech_ms(info, track)
        if found_ms > 2 * most_ms:
            best, most_ms = track, found_ms
        if most_ms >= _ENOUGH_MS // 2:
            break
    return best


def _speech_ms(info: MediaInfo, track: Track) -> int:
    """Counted only as far as is enough."""
    detector, found_ms = SpeechDetector(), 0
    try:
        for start, block in decode(info.path, track.number, 0):
            emit(Progress(f"Looking for speech in track {track.number}", start / SAMPLES_PER_MS, info.duration_ms))
            if abs(block).max() > _SILENT:
                found_ms += int((detector.feed(block) >= SPEECH).sum()) * FRAME_MS
            if found_ms >= _ENOUGH_MS:
                break
    except CaptionerError:  # another track may still be readable
        return 0
    return found_ms


def _pass_on_progress(event: Event) -> None:
    if isinstance(event, Progress):
        emit(event)
