"""Formats for reading rather than for players: text and TSV, a segment to a line."""

from captioner.domain.transcript import Transcript
from captioner.storage.tables import Cell, format_table
from captioner.subtitles.formats.common import one_line


def write_text(transcript: Transcript, show: str) -> str:
    lines: list[str] = []
    speaker = None
    for segment in transcript.segments:
        original, translation = one_line(segment.text), one_line(segment.translation or "")
        first, *rest = {"original": [original], "translation": [translation or original]}.get(
            show, [original, translation]
        )
        if segment.speaker and segment.speaker != speaker:
            lines += [""] if lines else []
            first = f"{one_line(segment.speaker)}: {first}"
        lines += filter(None, [first, *rest])
        speaker = segment.speaker
    return "".join(f"{line}\n" for line in lines)


def write_tsv(transcript: Transcript) -> str:
    """Whisper's columns, with times in milliseconds, then those of speaker and translation where they apply."""
    segments = transcript.segments
    texts = ["text", *(name for name in ("speaker", "translation") if any(getattr(s, name) for s in segments))]
    rows: list[list[Cell]] = [[s.start_ms, s.end_ms, *(one_line(getattr(s, n) or "") for n in texts)] for s in segments]
    return format_table(["start", "end", *texts], rows)
