"""Three made-up systems, with errors put in on purpose. The first lines are those of the sample recording."""

from dataclasses import replace
from pathlib import Path

from captioner.evaluation.texts import Line, Text
from captioner_resources import SAMPLE_CLIP

_NAMES = ("Sample A", "Sample B", "Sample C")
_TIMES_MS = ((200, 1850), (1900, 5600), (5800, 10700), (10800, 14200))


def sample_texts() -> tuple[Text, list[Text]]:
    rows = [row.split("\t") for row in Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()]
    lines = [Line(text, groups={"speaker": speaker}) for speaker, text, *_ in rows]
    for index, (start, end) in enumerate(_TIMES_MS):
        lines[index] = replace(lines[index], audio=SAMPLE_CLIP, start_ms=start, end_ms=end)
    outputs = [Text.of([row[column] for row in rows], name) for column, name in enumerate(_NAMES, 2)]
    return Text("Reference", lines), outputs
