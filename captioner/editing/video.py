"""Copies a video with subtitles as a track or in the picture, through the system's ffmpeg."""

import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from langcodes import Language

from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.events import Notice, Progress, emit

# Each container's subtitle format: the suffix of the file handed to ffmpeg, and the codec.
TRACK_FORMATS = {
    ".mp4": (".srt", "mov_text"),
    ".m4v": (".srt", "mov_text"),
    ".mov": (".srt", "mov_text"),
    ".mkv": (".srt", "srt"),
    ".webm": (".vtt", "webvtt"),
}
_X264 = ("-c:v", "libx264", "-preset", "veryfast", "-crf", "18")
_VP9 = ("-c:v", "libvpx-vp9", "-crf", "28", "-b:v", "0", "-row-mt", "1", "-cpu-used", "4")
_TEXT_CODECS = {"mov_text", "subrip", "srt", "ass", "ssa", "webvtt", "text"}


@dataclass(frozen=True)
class Video:
    path: Path
    width: int  # as it is shown
    height: int
    duration_ms: int | None
    subtitle_codecs: tuple[str, ...]


def inspect_video(path: Path) -> Video:
    from av.stream import Disposition

    from captioner.audio.media_info import open_media

    with open_media(path) as container:
        pictures = [stream for stream in container.streams.video if Disposition.attached_pic not in stream.disposition]
        if not pictures:
            raise CaptionerError(f"{path} has no picture. Choose a video, or export a subtitle file.")
        if not (frame := next(container.decode(pictures[0]), None)):
            raise CaptionerError(f"The picture of {path} cannot be read. Check that it plays.")
        width, height = round(frame.width * (pictures[0].sample_aspect_ratio or 1)), frame.height
        if abs(frame.rotation) == 90:
            width, height = height, width
        codecs = tuple(each.codec_context.name if each.codec_context else "" for each in container.streams.subtitles)
        return Video(path, width, height, container.duration and container.duration // 1000, codecs)


def check_container(output: Path) -> None:
    if output.suffix.lower() not in TRACK_FORMATS:
        raise UsageError(f"Cannot write a video named {output.name}. End its name with {', '.join(TRACK_FORMATS)}.")
    if not shutil.which("ffmpeg"):
        raise CaptionerError("This needs ffmpeg, which is not installed. Install it with your package manager.")


def add_track(video: Video, subtitles: Path, output: Path, language: str | None) -> None:
    """Nothing is encoded again. The new track comes first among the subtitles, and is the default."""
    suffix = output.suffix.lower()
    same, codec = suffix == video.path.suffix.lower(), TRACK_FORMATS[suffix][1]
    arguments = ["-i", subtitles.name, "-map", "0:v" if same else "0:V", "-map", "0:a?", "-map", "1:0", "-c", "copy"]
    arguments += ["-c:s:0", "copy" if suffix == ".mkv" else codec, "-disposition:s:0", "default"]
    kept = 0
    for number, old in enumerate(video.subtitle_codecs):
        copied = same or (suffix == ".mkv" and old != "mov_text")
        if copied or old in _TEXT_CODECS:
            kept += 1
            arguments += ["-map", f"0:s:{number}", f"-c:s:{kept}", "copy" if copied else codec]
            arguments += [f"-disposition:s:{kept}", "0"]
        else:
            emit(Notice(f"Subtitle track {number + 1} is made of pictures, which only .mkv holds. It was left out."))
    if suffix == ".mkv":
        arguments += ["-map", "0:t?"]
    if language:
        arguments += [
            "-metadata:s:s:0",
            f"language={Language.get(language).to_alpha3('B' if suffix == '.mkv' else 'T')}",
        ]
    _run(video, arguments, subtitles.parent, output, "Adding the subtitle track")


def burn_in(video: Video, subtitles: Path, output: Path) -> None:
    """`subtitles` is an ASS file with a plain name. ffmpeg runs in its folder, so no user's text enters a filter."""
    suffix = output.suffix.lower()
    # H.264 needs even sides. Complex shaping joins the conjuncts of scripts such as Telugu.
    filters = f"ass={subtitles.name}:shaping=complex,pad=ceil(iw/2)*2:ceil(ih/2)*2"
    arguments = ["-map", "0:V:0", "-map", "0:a?", "-vf", filters, *(_VP9 if suffix == ".webm" else _X264)]
    arguments += ["-pix_fmt", "yuv420p"]
    if suffix in (".mkv", video.path.suffix.lower()):
        arguments += ["-c:a", "copy"]
    _run(video, arguments, subtitles.parent, output, "Burning in the subtitles")


def _run(video: Video, arguments: Sequence[str], folder: Path, output: Path, task: str) -> None:
    command = ["ffmpeg", "-nostdin", "-y", "-loglevel", "warning", "-progress", "pipe:1", "-stats_period", "0.2"]
    command += ["-protocol_whitelist", "file", "-i", f"file:{video.path.resolve()}", *arguments, f"file:{output}"]
    log = folder / "ffmpeg.log"
    emit(Progress(task, 0, video.duration_ms))
    with log.open("wb") as errors, subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=errors) as run:
        assert run.stdout
        try:
            for line in run.stdout:
                key, _, value = line.strip().partition(b"=")
                if key == b"out_time_us":
                    emit(Progress(task, int(value) // 1000 if value.isdigit() else 0, video.duration_ms))
                    _check_fonts(log)
        except BaseException:
            run.kill()
            raise
    _check_fonts(log)
    if run.returncode:
        raise CaptionerError(_failure(log.read_text(errors="replace"), output))


def _check_fonts(log: Path) -> None:
    with log.open("rb") as file:
        if b"failed to find any fallback" in file.read(1_000_000):
            raise CaptionerError(
                "No installed font has all the subtitles' characters, so boxes would be burnt in. "
                "Install a font for their script, such as Noto Sans."
            )


def _failure(log: str, output: Path) -> str:
    if "No space left" in log:
        return "The disk is full. Free some space and try again."
    if "No such filter" in log or "Unknown encoder" in log:
        return "This ffmpeg cannot burn in subtitles. Install a build with libass, libx264 and libvpx."
    if "Could not write header" in log:
        return f"A {output.suffix} file cannot hold this video's picture or sound as they are. Write a .mkv file."
    reason = log.strip().rpartition("\n")[2] or "it was stopped"
    return f"ffmpeg failed ({reason}). Check that the video plays, or write a .mkv file."
