"""Reading a subtitle file, a JSON transcript or one of the editor's documents."""

import re
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from captioner.domain.cues import Subtitles
from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.languages import language_code
from captioner.domain.transcript import Transcript
from captioner.storage import documents
from captioner.storage.files import read_text
from captioner.subtitles.building import Content, build_cues
from captioner.subtitles.formats.common import FormatError
from captioner.subtitles.profiles import ProfileChoice

MAX_BYTES = 50_000_000
READABLE = {
    **{".srt": "srt", ".vtt": "vtt", ".ass": "ass", ".ssa": "ass"},
    **{".ttml": "ttml", ".dfxp": "ttml", ".xml": "ttml", ".json": "transcript_json"},
}

_TITLES = {"srt": "SRT", "vtt": "WebVTT", "ass": "ASS", "ttml": "TTML", "transcript_json": "a JSON transcript"}
# A file's first characters outrank its suffix, which people change to "convert" it.
_OPENINGS = re.compile(
    r'\s*(?:(?P<vtt>WEBVTT)|(?P<ass>\[Script Info\])|(?P<ttml><\?xml|<tt\b)|(?P<transcript_json>\{\s*"))'
)


def read_content(path: str | Path) -> Content:
    """A transcript if the file is a JSON one, and otherwise its cues. Cues without text are left out."""
    path = Path(path)
    if path.suffix.lower() == documents.SUFFIX:
        return _from_document(documents.load_document(path))
    text = read_text(path, MAX_BYTES)
    if not text.strip():
        raise CaptionerError(f"{path} is empty. Choose a file with subtitles in it.")
    opening = _OPENINGS.match(text)
    name = (opening and opening.lastgroup) or READABLE.get(path.suffix.lower(), "srt")
    try:
        content: Content = import_module(f"captioner.subtitles.formats.{name}").read(text)
    except FormatError as error:
        raise CaptionerError(
            f"{path} cannot be read as {_TITLES[name]}: {error}. Correct it or give an SRT, WebVTT, ASS or TTML file."
        ) from None
    in_name = Path(path.stem).suffix[1:]  # as in talk.de.srt
    language = _known(content.language) or (_known(in_name) if name != "transcript_json" else None)
    if isinstance(content, Transcript):
        return replace(content, language=language)
    cues = sorted((cue for cue in content.cues if cue.text), key=lambda cue: cue.start_ms)
    return replace(content, cues=tuple(cues), language=language)


def read_subtitles(path: str | Path, profile: ProfileChoice = None) -> Subtitles:
    """A JSON transcript is made into cues by the profile."""
    content = read_content(path)
    return content if isinstance(content, Subtitles) else build_cues(content, profile)


def read_transcript(path: str | Path) -> Transcript:
    """Each cue of a subtitle file becomes a segment."""
    content = read_content(path)
    return content.as_transcript() if isinstance(content, Subtitles) else content


def _from_document(document: documents.Document) -> Content:
    if document.cues is None:
        return document.transcript
    cues = tuple(sorted(document.cues, key=lambda cue: cue.start_ms))
    return Subtitles(cues, document.language, document.translated_to, document.duration_ms, document.frame_rate)


def _known(language: str | None) -> str | None:
    with suppress(UsageError):
        return language_code(language or "")
    return None
