"""Gives each line of the reference its part of an output. Whatever is moved, missing or left over is reported."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from rapidfuzz.distance import LCSseq

from captioner.domain.edits import numbered
from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.events import Notice, emit
from captioner.domain.text import split_words
from captioner.evaluation import resegment
from captioner.evaluation.ids import owners_of
from captioner.evaluation.normalisers import basic
from captioner.evaluation.texts import Line, Text

PAIRINGS = ("auto", "id", "line", "time", "words")
_SAME_TIME_MS = 100
_BLOCK = 40  # lines that are looked at together for words on the wrong line
_LONG_LINE = 2_000
_HOW = {"words": "by matching words", "time": "by time"}


@dataclass
class Paired:
    lines: list[Line]  # one for each line of the reference
    failures: dict[int, str] = field(default_factory=dict)
    recut: str = ""  # 'words' or 'time', if it was re-segmented


def pair(reference: Text, output: Text, by: str = "auto") -> Paired:
    if by not in PAIRINGS:
        raise UsageError(f"Cannot pair by '{by}'. Choose one of {', '.join(PAIRINGS)}.")
    if by == "id" and (bare := next((text for text in (reference, output) if not text.keyed), None)):
        raise UsageError(f"{bare.name} has no ids. Add an 'id' column, or pair by line.")
    if reference.keyed and output.keyed and by != "line":
        paired = _by_id(reference, output, by)
    else:
        paired = _in_order(reference.lines, output.lines, by, output.name)
    if paired.recut:
        emit(
            Notice(f"{output.name} is cut differently from the reference, so it was re-segmented {_HOW[paired.recut]}.")
        )
    return paired


def _by_id(reference: Text, output: Text, by: str) -> Paired:
    places, given = defaultdict(list), defaultdict(list)
    for index, line in enumerate(reference.lines):
        places[line.id].append(index)
    for line in output.lines:
        given[line.id].append(line)
    owners = owners_of(reference, list(given), output.name)
    if not owners:
        raise CaptionerError(
            f"{output.name} shares no id with the reference: it has '{next(iter(given))}' where the reference has "
            f"'{next(iter(places))}'. Make the ids agree, or pair by line."
        )
    result = Paired([Line("")] * len(reference.lines))
    for key, indices in places.items():
        if key not in owners:
            result.failures |= dict.fromkeys(indices, "There is no output with this id.")
            continue
        part = _in_order([reference.lines[index] for index in indices], given[owners[key]], by, f"{output.name}/{key}")
        result.recut = result.recut or (part.recut if len(indices) > 1 else "")
        for index, line in zip(indices, part.lines, strict=True):
            result.lines[index] = line
    if missing := [key for key in places if key not in owners]:
        emit(Notice(f"{output.name} has nothing for {_some(missing)}, which counts as an empty output."))
    used = set(owners.values())
    if extra := [key for key in given if key not in used]:
        emit(Notice(f"{output.name} also has {_some(extra)}, which the reference lacks, so that cannot be scored."))
    return result


def _some(keys: Sequence[str]) -> str:
    shown = ", ".join(keys[:3]) + (" and others" if len(keys) > 3 else "")
    return f"the id {shown}" if len(keys) == 1 else f"{len(keys):,} ids ({shown})"


def _in_order(references: Sequence[Line], outputs: Sequence[Line], by: str, name: str) -> Paired:
    if len(references) == len(outputs) == 1 and by != "time":
        return Paired(list(outputs))
    timed = all(line.start_ms is not None for line in (*references, *outputs) if line.text)
    if by == "time":
        if not timed:
            raise UsageError(f"Pairing {name} by time needs times on both sides. Give subtitle or JSON files.")
        if not _same_times(references, outputs):
            return Paired([Line(text) for text in resegment.by_time(references, outputs)], recut="time")
        return Paired(list(outputs))
    lines = None if by == "words" else _line_by_line(references, outputs)
    if by == "line":
        if lines is None:
            raise CaptionerError(
                f"{name} has {len(outputs):,} lines and the reference has {len(references):,}. "
                "Make them agree, or let Captioner choose the pairing."
            )
        return Paired(lines)
    wanted = [line.text for line in references]
    if lines is not None and (_same_times(references, outputs) if timed else not _slips(wanted, lines)):
        return Paired(lines)
    given = [line.text for line in outputs]
    if not "".join(given).strip():
        emit(Notice(f"{name} is empty, so every word of its reference counts as missed."))
        return Paired([Line("")] * len(references))
    texts = resegment.by_words(wanted, given)
    if lines is not None and [line.text.split() for line in lines] == [text.split() for text in texts]:
        return Paired(lines)
    audio = next((line.audio for line in outputs), None)
    return Paired([Line(text, audio=audio) for text in texts], recut="words")


def _line_by_line(references: Sequence[Line], outputs: Sequence[Line]) -> list[Line] | None:
    """The outputs, if their number is right but for blank lines."""
    size = len(references)
    longer = references[len(outputs) :] or outputs[size:]
    if not any(line.text.strip() for line in longer):
        return [*outputs[:size], *[Line("")] * (size - len(outputs))]
    filled = [line for line in outputs if line.text.strip()]
    if len(filled) != sum(bool(line.text.strip()) for line in references):
        return None
    remaining = iter(filled)
    return [next(remaining) if line.text.strip() else Line("") for line in references]


def _same_times(references: Sequence[Line], outputs: Sequence[Line]) -> bool:
    return len(references) == len(outputs) and all(
        abs((ours.start_ms or 0) - (theirs.start_ms or 0)) <= _SAME_TIME_MS
        for ours, theirs in zip(references, outputs, strict=True)
    )


def _slips(references: Sequence[str], outputs: Sequence[Line]) -> bool:
    """Whether, somewhere, most of the words that a line lacks are on a neighbouring line."""
    for start in range(0, len(references), _BLOCK):
        texts = [*references[start : start + _BLOCK], *(line.text for line in outputs[start : start + _BLOCK])]
        if max(map(len, texts)) > _LONG_LINE:
            texts = [text[:_LONG_LINE] for text in texts]
        words = numbered(*(split_words(basic(text)) for text in texts))
        wanted, given = words[: len(words) // 2], words[len(words) // 2 :]
        total = sum(map(len, wanted))
        in_place = sum(map(LCSseq.similarity, wanted, given))
        in_order = LCSseq.similarity(*([word for line in side for word in line] for side in (wanted, given)))
        # Lines of a word or two match their neighbours by chance.
        if total >= 3 * len(wanted) and in_order - in_place >= max(4, (total - in_place) / 2):
            return True
    return False
