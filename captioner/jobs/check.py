"""Checking a subtitle file against a profile, and mending it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from captioner.audio.media_names import VIDEO_SUFFIXES, media_beside
from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.languages import language_code
from captioner.storage.files import check_output
from captioner.subtitles.building import Rules
from captioner.subtitles.checks import Violation, check_cues
from captioner.subtitles.fixes import fix_cues
from captioner.subtitles.profiles import Limits, load_profile
from captioner.subtitles.reading import read_subtitles
from captioner.subtitles.writing import format_of, write_subtitles


@dataclass(frozen=True)
class CheckReport:
    """After a fix, `cues` and `violations` are those of the output."""

    profile: str
    limits: Limits
    cues: int
    violations: tuple[Violation, ...]
    found: int  # violations in the input
    output: Path | None
    frame_rate_known: bool


def check(
    path: str | Path,
    *,
    profile: str | Path | None = None,
    language: str | None = None,
    frame_rate: float | None = None,
    fix: bool = False,
    output: str | Path | None = None,
) -> CheckReport:
    """List where `path` breaks the profile's rules. With `fix`, write a mended copy to `output`."""
    if fix != (output is not None):
        raise UsageError("A mended copy needs both --fix and a name for it. Give --fix -o OUT, or neither.")
    if frame_rate is not None and not 10 <= frame_rate <= 240:
        raise UsageError(f"The frame rate must be from 10 to 240, not {frame_rate:g}.")
    path, output, chosen = Path(path), Path(output) if output else None, load_profile(profile)
    if output:
        format_of(output)
        check_output(output, [path])
    subtitles = read_subtitles(path, chosen)
    language = language_code(language) if language else subtitles.language
    frame_rate = frame_rate or subtitles.frame_rate or _frame_rate_beside(path)
    subtitles = replace(subtitles, language=language, frame_rate=frame_rate)
    found = left = check_cues(subtitles, chosen)
    if output:
        subtitles = fix_cues(subtitles, chosen)
        write_subtitles(output, subtitles, show="original")
        left = check_cues(subtitles, chosen)
    limits = Rules(subtitles, chosen).of(None)
    return CheckReport(
        chosen.title, limits, len(subtitles.cues), tuple(left), len(found), output, frame_rate is not None
    )


def _frame_rate_beside(path: Path) -> float | None:
    if (video := media_beside(path)) and video.suffix.lower() in VIDEO_SUFFIXES:
        from captioner.audio.media_info import probe

        with suppress(CaptionerError):
            return probe(video).frame_rate
    return None
