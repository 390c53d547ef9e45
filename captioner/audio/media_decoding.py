"""Decodes one audio track into blocks that know where they belong, reading past any damage."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from itertools import chain, pairwise
from pathlib import Path

import av
from av import AudioFrame, AudioResampler, AudioStream
from av.container import InputContainer
from av.stream import Discard

from captioner.audio.media_damage import Damage, LostTime
from captioner.audio.media_info import describe, open_media
from captioner.audio.media_mixing import Mixer
from captioner.domain.errors import CaptionerError
from captioner.domain.sound import SAMPLE_RATE, Audio

_JITTER_S = 0.05  # timestamps may be this far from the count of samples
_RESTART_S = 1.0  # a longer step back is a clock that started again, as in joined recordings
_PLAUSIBLE_GAP_S = 3600  # and so is a step forward beyond both this and the stated length
_RUN_UP_S = 1.0  # decoders need some sound before the point that was sought
_MOST_READ_ERRORS = 100
_CLOCKS_RESTART = ("mpegts", "mpeg")  # so seeking by time is unsafe
_UNTIMED = ("mp3", "aac")  # bare frames, whose times FFmpeg finds by counting them


def decode(path: Path, track: int | None, start_ms: int) -> Generator[tuple[int, Audio], None, None]:
    """Pairs of a first sample's number and a mono block, from `start_ms` or earlier. They may leave gaps or overlap."""
    with open_media(path) as container:
        stream = container.streams.audio[describe(path, container).track(track).number - 1]
        if stream.codec_context is None:
            raise CaptionerError(f"The sound in {path} is in a format that cannot be decoded. Convert it to WAV.")
        reader = _Reader(container, stream)
        reader.seek(start_ms / 1000 - _RUN_UP_S)
        yield from _blocks(reader.timed_frames())
        if reader.end_s is None and not start_ms:
            raise CaptionerError(f"{path} holds no sound that can be read. Check that it plays, or copy it again.")
        if reader.end_s is not None:
            reader.damage.report(path, container, stream, reader.end_s)


def _blocks(frames: Iterable[tuple[float | None, AudioFrame]]) -> Iterator[tuple[int, Audio]]:
    run: _Run | None = None
    for start_s, frame in frames:
        if run is None or start_s is not None or run.shape != _shape(frame):
            if run:
                yield from run.convert(None)
            run = _Run(round(start_s * SAMPLE_RATE) if start_s is not None else run.position if run else 0, frame)
        yield from run.convert(frame)
    if run:
        yield from run.convert(None)


def _shape(frame: AudioFrame) -> tuple[str, str, int]:
    return frame.format.name, frame.layout.name, frame.sample_rate


class _Run:
    """Frames that follow one another with no gap and no change of format."""

    def __init__(self, position: int, first: AudioFrame) -> None:
        self.position = position
        self.shape = _shape(first)
        self._resampler = AudioResampler("flt", rate=SAMPLE_RATE, frame_size=SAMPLE_RATE)
        self._mixer = Mixer([channel.name for channel in first.layout.channels])

    def convert(self, frame: AudioFrame | None) -> Iterator[tuple[int, Audio]]:
        for second in self._resampler.resample(frame):
            samples = second.to_ndarray().astype("float32", copy=False).reshape(second.samples, -1)
            yield self.position, self._mixer.mix(samples)
            self.position += second.samples


class _Reader:
    def __init__(self, container: InputContainer, stream: AudioStream) -> None:
        self.end_s: float | None = None
        self.damage = Damage()
        self._container, self._stream = container, stream
        self._origin_s = (container.start_time or 0) / av.time_base
        self._longest_gap_s = max((container.duration or 0) / av.time_base, _PLAUSIBLE_GAP_S)
        for other in container.streams:
            if other.index != stream.index:
                other.discard = Discard.all

    def seek(self, to_s: float) -> None:
        if to_s > _RUN_UP_S and self._container.format.name not in _CLOCKS_RESTART:
            with suppress(av.FFmpegError):  # then it reads from the start
                self._container.seek(int((to_s + self._origin_s) / float(self._stream.time_base)), stream=self._stream)

    def timed_frames(self) -> Iterator[tuple[float | None, AudioFrame]]:
        """Each frame with its time, or with None if it follows straight on."""
        origin_s = self._origin_s
        for frame, following in pairwise(chain(self._frames(), [None])):
            assert frame is not None
            length_s, start_s = frame.samples / frame.sample_rate, None
            if self.end_s is None:
                self.end_s = start_s = 0.0 if frame.time is None else frame.time - origin_s
            elif abs(step_s := _lateness(frame, origin_s + self.end_s)) <= _JITTER_S:
                pass
            elif following and abs(_lateness(following, origin_s + self.end_s + step_s + length_s)) > _JITTER_S:
                pass  # one stray timestamp moves nothing
            elif -_RESTART_S < step_s < self._longest_gap_s:
                self.damage.note_gap(self.end_s, self.end_s + step_s)
                self.end_s = start_s = self.end_s + step_s
            else:
                origin_s += step_s
            self.end_s += length_s
            yield start_s, frame

    def _frames(self) -> Iterator[AudioFrame]:
        lost = LostTime() if self._container.format.name in _UNTIMED else None
        for _ in range(_MOST_READ_ERRORS):
            try:
                for packet in self._container.demux(self._stream):
                    try:
                        frames = [frame for frame in packet.decode() if frame.samples]
                    except av.FFmpegError:
                        self.damage.note_error(self.end_s or 0.0)
                        if lost:
                            lost.skip(packet)
                        continue
                    yield from lost.restore(packet, frames) if lost else frames
                return
            except av.FFmpegError:
                self.damage.note_error(self.end_s or 0.0)


def _lateness(frame: AudioFrame, expected_s: float) -> float:
    return 0.0 if frame.time is None else frame.time - expected_s
