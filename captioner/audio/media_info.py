"""Opens a media file, or says why it cannot be, and describes what it holds."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition

from captioner.domain.errors import CaptionerError, UsageError


@dataclass(frozen=True, slots=True)
class Track:
    """An audio track. Numbers count from 1, as players show them."""

    number: int
    language: str | None = None
    title: str | None = None
    channels: int = 0
    default: bool = False

    def __str__(self) -> str:
        details = ", ".join(filter(None, (self.title, self.language)))
        return f"{self.number} ({details})" if details else str(self.number)


@dataclass(frozen=True, slots=True)
class MediaInfo:
    path: Path
    tracks: tuple[Track, ...]
    duration_ms: int | None = None
    frame_rate: float | None = None  # None without video

    def track(self, number: int | None = None) -> Track:
        """That track, or the one that a player starts with."""
        if number is None:
            return max(self.tracks, key=lambda track: track.default)
        if not 1 <= number <= len(self.tracks):
            offered = ", ".join(map(str, self.tracks))
            raise UsageError(f"{self.path} has no audio track {number}. Choose from its tracks: {offered}.")
        return self.tracks[number - 1]


def probe(path: str | Path) -> MediaInfo:
    """Reads the headers only. Fails if the file cannot be opened or has no audio track."""
    with open_media(Path(path)) as container:
        return describe(Path(path), container)


@contextmanager
def open_media(path: Path) -> Iterator[InputContainer]:
    if not path.exists():
        raise CaptionerError(f"There is no file {path}. Check the name.")
    if not path.is_file():
        raise CaptionerError(f"{path} is not an ordinary file. Choose an audio or video file.")
    if not path.stat().st_size:
        raise CaptionerError(f"{path} is empty. Copy or record it again.")
    try:
        # A name with a colon is still a file, and a playlist may not reach the network.
        container = av.open(f"file:{path}", "r", container_options={"protocol_whitelist": "file"})
    except PermissionError:
        raise CaptionerError(f"Cannot read {path}: permission denied. Choose a file that you may read.") from None
    except av.FFmpegError:
        raise CaptionerError(
            f"{path} is not audio or video, or is too damaged to open. Check that it plays, or copy it again."
        ) from None
    with container:
        yield container


def describe(path: Path, container: InputContainer) -> MediaInfo:
    tracks = tuple(
        Track(
            number,
            None if stream.language == "und" else stream.language,
            stream.metadata.get("title"),
            stream.codec_context.channels if stream.codec_context else 0,
            Disposition.default in stream.disposition,
        )
        for number, stream in enumerate(container.streams.audio, 1)
    )
    if not tracks:
        raise CaptionerError(f"{path} has no audio track. Choose a file with sound.")
    videos = [stream for stream in container.streams.video if Disposition.attached_pic not in stream.disposition]
    rate = videos and (videos[0].guessed_rate or videos[0].average_rate)
    duration_ms = container.duration // 1000 if container.duration and container.duration > 0 else None
    return MediaInfo(path, tracks, duration_ms, float(rate) if rate and float(rate) <= 240 else None)
