"""A transcript as JSON, with Whisper's key names. Times are seconds."""

import json
from dataclasses import replace
from typing import Any

from captioner.domain.cues import Cue, Subtitles
from captioner.domain.transcript import Segment, Transcript, Word
from captioner.subtitles.formats.common import FormatError

FORMAT = 1

Record = dict[str, Any]


def to_record(content: Transcript | Subtitles) -> Record:
    """Cues become segments that also list their `lines`, by which they are known again."""
    transcript = content.as_transcript() if isinstance(content, Subtitles) else content
    segments = [_segment_record(segment) for segment in transcript.segments]
    if isinstance(content, Subtitles):
        for record, cue in zip(segments, content.cues, strict=True):
            record["lines"] = cue.lines
    return _present(
        format=FORMAT,
        language=content.language,
        translated_to=content.translated_to,
        duration=content.duration_ms and content.duration_ms / 1000,
        frame_rate=content.frame_rate,
        text=transcript.text,
        segments=segments,
    )


def write(content: Transcript | Subtitles) -> str:
    """One segment a line."""
    record = to_record(content)
    segments = ",\n".join(json.dumps(segment, ensure_ascii=False) for segment in record.pop("segments"))
    return f'{json.dumps(record, ensure_ascii=False)[:-1]}, "segments": [\n{segments}\n]}}\n'


def read(text: str) -> Transcript | Subtitles:
    try:
        record = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FormatError(f"its JSON is broken ({error})") from None
    try:
        return _from_record(record)
    except KeyError as error:
        raise FormatError(f"the key {error} is missing") from None
    except (TypeError, ValueError, AttributeError, OverflowError):
        raise FormatError("it must hold 'segments', each with a 'start' and an 'end' in seconds and a 'text'") from None


def _from_record(record: Record) -> Transcript | Subtitles:
    if record.get("format", FORMAT) > FORMAT:
        raise FormatError("a newer Captioner wrote it")
    rows = sorted(record["segments"], key=lambda row: _ms(row["start"]))
    segments = tuple(map(_segment, rows))
    duration = _ms(record["duration"]) if record.get("duration") else None
    frame_rate = float(record["frame_rate"]) if record.get("frame_rate") else None
    about = (_text(record, "language"), _text(record, "translated_to"), duration, frame_rate)
    if not rows or not all("lines" in row for row in rows):
        return Transcript(segments, *about)
    return Subtitles(tuple(_cue(segment, row["lines"]) for segment, row in zip(segments, rows, strict=True)), *about)


def _cue(segment: Segment, lines: list[str]) -> Cue:
    cue = Cue(
        segment.start_ms,
        segment.end_ms,
        "\n".join(lines),
        segment.words,
        segment.speaker,
        segment.translation,
        segment.language,
    )
    return cue if cue.as_segment().text == segment.text else replace(cue, text=segment.text)  # someone edited the text


def _segment(row: Record) -> Segment:
    timed = [word for word in row.get("words") or () if "start" in word and "end" in word]
    words = tuple(Word(w["word"].strip(), _ms(w["start"]), _ms(w["end"]), w.get("probability")) for w in timed)
    optional = (_text(row, key) for key in ("language", "speaker", "translation"))
    return Segment(_ms(row["start"]), _ms(row["end"]), row["text"].strip(), words, *optional)


def _segment_record(segment: Segment) -> Record:
    words = [
        _present(
            word=word.text,
            start=word.start_ms / 1000,
            end=word.end_ms / 1000,
            probability=word.probability and round(word.probability, 4),
        )
        for word in segment.words
    ]
    return _present(
        start=segment.start_ms / 1000,
        end=segment.end_ms / 1000,
        text=segment.text,
        language=segment.language,
        translation=segment.translation,
        speaker=segment.speaker,
        words=words or None,
    )


def _present(**values: object) -> Record:
    return {key: value for key, value in values.items() if value is not None}


def _text(record: Record, key: str) -> str | None:
    return None if record.get(key) is None else str(record[key]).strip() or None


def _ms(seconds: float) -> int:
    return round(float(seconds) * 1000)
