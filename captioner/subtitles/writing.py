"""Writing a transcript or cues in any format."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

from captioner.domain.cues import Cue, Subtitles
from captioner.domain.errors import UsageError
from captioner.domain.transcript import Transcript
from captioner.storage.files import write_atomically
from captioner.subtitles.building import Content
from captioner.subtitles.formats import plain, transcript_json
from captioner.subtitles.formats.common import clean
from captioner.subtitles.profiles import ProfileChoice
from captioner.subtitles.showing import chosen_show, shown

FORMATS = {"srt": "SRT", "vtt": "WebVTT", "ass": "ASS", "ttml": "TTML", "txt": "Text", "tsv": "TSV", "json": "JSON"}
CUE_FORMATS = ("srt", "vtt", "ass", "ttml")

_OTHER_NAMES = {"webvtt": "vtt", "dfxp": "ttml", "xml": "ttml", "text": "txt"}


def format_named(name: str) -> str:
    """The key in FORMATS for 'SRT', '.srt' and the like."""
    key = name.strip().lower().removeprefix(".")
    if (key := _OTHER_NAMES.get(key, key)) not in FORMATS:
        raise UsageError(f"'{name}' is not a format that Captioner writes. Choose one of {', '.join(FORMATS)}.")
    return key


def format_of(path: Path) -> str:
    if not path.suffix:
        raise UsageError(f"The output {path} has no suffix to choose its format. Add one of {', '.join(FORMATS)}.")
    return format_named(path.suffix)


def render(
    content: Content, format: str, *, profile: ProfileChoice = None, show: str | None = None, labels: bool | None = None
) -> str:
    """A transcript is made into cues by the profile; cues keep their text and times.

    `show` is "original", "translation" (the default where there is one) or "both"; TSV and JSON always hold both.
    `labels` puts speakers' names in the text. The default does so for a transcript in SRT, which has no other place.
    """
    name = format_named(format)
    if name == "json":
        return transcript_json.write(content)
    if name in ("txt", "tsv"):
        transcript = content.as_transcript() if isinstance(content, Subtitles) else content
        return (
            plain.write_tsv(transcript) if name == "tsv" else plain.write_text(transcript, chosen_show(content, show))
        )
    subtitles = as_written(content, name, profile, show, labels)
    return str(import_module(f"captioner.subtitles.formats.{name}").write(subtitles))


def as_written(
    content: Content, name: str, profile: ProfileChoice = None, show: str | None = None, labels: bool | None = None
) -> Subtitles:
    """The cues that `render` writes in one of CUE_FORMATS."""
    if labels is None:
        labels = name == "srt" and isinstance(content, Transcript)
    subtitles = shown(content, profile, show, labels)
    cues = sorted((cue for cue in map(_writable, subtitles.cues) if cue.text), key=lambda cue: cue.start_ms)
    return replace(subtitles, cues=tuple(cues))


def write_subtitles(
    path: str | Path,
    content: Content,
    *,
    profile: ProfileChoice = None,
    show: str | None = None,
    labels: bool | None = None,
) -> None:
    """Atomically, as UTF-8, in the format of the path's suffix."""
    path = Path(path)
    text = render(content, format_of(path), profile=profile, show=show, labels=labels)
    write_atomically(path, text.encode(errors="replace"))


def _writable(cue: Cue) -> Cue:
    text, start = clean(cue.text), max(cue.start_ms, 0)
    if text == cue.text and cue.end_ms > cue.start_ms >= 0:
        return cue
    return replace(cue, text=text, start_ms=start, end_ms=max(cue.end_ms, start + 1))
