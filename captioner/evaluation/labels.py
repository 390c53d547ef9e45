"""Speakers' labels, as in "[Speaker 1] Hello" or "HOST: Hello", are not words that anyone said."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from captioner.domain.events import Notice, emit
from captioner.evaluation.texts import Text

_LABEL = re.compile(r"\s*(?:[\[(]([^\[\]()]{1,30})[\])]|([^\s:.,!?]{1,20}(?: [^\s:.,!?]{1,20})?):)\s+(?=\S)")
_NUMBERED = re.compile(r"speaker[ _]?\d+", re.IGNORECASE)
_MOST_NAMES = 50


def without_labels(texts: Sequence[Text]) -> list[Text]:
    """A name is a label if it is numbered, or if it opens several lines and another text hardly has it."""
    openers = [[_LABEL.match(line.text) for line in text.lines] for text in texts]
    if not any(map(any, openers)):
        return list(texts)
    wholes = [" ".join(line.text for line in text.lines).casefold() for text in texts]
    names = set()
    for matches in openers:
        counts = Counter(found[1] or found[2] for found in matches if found)
        names |= set(filter(_NUMBERED.fullmatch, counts))
        for name, count in counts.most_common(_MOST_NAMES):
            if count > 1 and all(word[0].isupper() or word[0].isdigit() for word in name.split()):
                names |= {name for whole in wholes if 4 * whole.count(name.casefold()) < count}
    return [_stripped(text, matches, names) for text, matches in zip(texts, openers, strict=True)]


def _stripped(text: Text, openers: Sequence[re.Match[str] | None], names: set[str]) -> Text:
    lines, speakers = [], {}
    for line, found in zip(text.lines, openers, strict=True):
        if found and (name := found[1] or found[2]) in names:
            speakers[line.id] = name
            line = replace(line, text=line.text[found.end() :])
        lines.append(
            replace(line, groups={"speaker": speakers[line.id], **line.groups}) if line.id in speakers else line
        )
    if not speakers:
        return text
    emit(Notice(f"The speakers' labels in {text.name}, such as '{min(speakers.values())}', are not scored."))
    return Text(text.name, lines)
