"""Keeps account of what could not be read from a file, and tells the user."""

import re
from datetime import timedelta
from pathlib import Path

import av
from av import AudioFrame, AudioStream, Packet
from av.container import InputContainer

from captioner.domain.events import Notice, emit

_NOTABLE_S = 0.5
_NOTABLE_BYTES = 1024  # fewer may be a stream's own small tags
_MOST_LISTED = 5
_TAG = re.compile(rb"ID3[\x02-\x04]\0|APETAGEX")
_OPEN_ENDED = 0x7FFF_0000  # recorders that cannot go back to the header write a size like this


class Damage:
    def __init__(self) -> None:
        self._spans: list[tuple[float, float]] = []
        self._broken = False

    def note_error(self, at_s: float) -> None:
        self._broken = True
        self._add(at_s, at_s)

    def note_gap(self, start_s: float, end_s: float) -> None:
        if end_s - start_s >= _NOTABLE_S:
            self._add(start_s, end_s)

    def report(self, path: Path, container: InputContainer, stream: AudioStream, end_s: float) -> None:
        """`end_s` is where the sound ended."""
        stated_s = _stated_length_s(path, container, stream)
        short = stated_s - end_s > _NOTABLE_S
        if self._spans:
            places = [_place(*span) for span in self._spans[:_MOST_LISTED]]
            more = f" and in {len(self._spans) - _MOST_LISTED} more places" if len(self._spans) > _MOST_LISTED else ""
            cause = "is damaged" if self._broken else "has gaps or is damaged"
            emit(Notice(f"{path.name} {cause}: sound was skipped {', '.join(places)}{more}. The rest was read."))
        if short:
            emit(
                Notice(
                    f"{path.name} is cut short or damaged: only {_clock(end_s)} of its {_clock(stated_s)} could be "
                    "read. Copy it again to get the rest."
                )
            )

    def _add(self, start_s: float, end_s: float) -> None:
        if self._spans and start_s - self._spans[-1][1] < _NOTABLE_S:
            start_s = self._spans.pop()[0]
        self._spans.append((start_s, end_s))


class LostTime:
    """Moves frames later by the time that the unreadable bytes before them held, judged by the bit rate so far."""

    def __init__(self) -> None:
        self._good_bytes = self._good_ticks = self._lost_ticks = 0
        self._next_byte = self._next_tick = 0
        self._in_tag = False

    def skip(self, packet: Packet[AudioStream]) -> None:
        self._in_tag = self._in_tag or _TAG.search(bytes(packet)) is not None  # as between joined files

    def restore(self, packet: Packet[AudioStream], frames: list[AudioFrame]) -> list[AudioFrame]:
        if packet.pos is not None and packet.pts is not None and packet.duration:
            if self._good_bytes and not self._in_tag and (skipped := packet.pos - self._next_byte) >= _NOTABLE_BYTES:
                self._lost_ticks += skipped * self._good_ticks // self._good_bytes - (packet.pts - self._next_tick)
            self._good_bytes += packet.size
            self._good_ticks += packet.duration
            self._next_byte, self._next_tick = packet.pos + packet.size, packet.pts + packet.duration
            self._in_tag = False
        for frame in frames if self._lost_ticks else ():
            frame.pts = None if frame.pts is None else frame.pts + self._lost_ticks
        return frames


def _stated_length_s(path: Path, container: InputContainer, stream: AudioStream) -> float:
    """The track's length by the headers; 0 if they do not say."""
    length_s = (container.duration or 0) / av.time_base
    if container.format.name == "wav":  # FFmpeg corrects this length without a word
        with path.open("rb") as file:
            size = int.from_bytes(file.read(8)[4:], "little")
        return length_s * size / path.stat().st_size if size < _OPEN_ENDED else 0
    if container.duration_estimation_method != "stream":
        return 0
    if stream.duration and container.format.name != "asf":  # which gives every track the longest one's length
        return stream.duration * float(stream.time_base)
    if tag := re.fullmatch(r"(\d+):(\d+):(\d+\.?\d*)", stream.metadata.get("DURATION", "")):
        length_s = min(length_s, int(tag[1]) * 3600 + int(tag[2]) * 60 + float(tag[3]))
    # Matroska states the end, not the length.
    return length_s - (container.start_time or 0) / av.time_base if tag or len(container.streams) == 1 else 0


def _place(start_s: float, end_s: float) -> str:
    start, end = _clock(start_s), _clock(end_s)
    return f"at {start}" if start == end else f"from {start} to {end}"


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
