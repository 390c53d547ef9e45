"""What `score` and `compare` share: their options and how a report is shown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from captioner.cli.terminal import printable
from captioner.domain.errors import UsageError

if TYPE_CHECKING:
    from captioner.evaluation.report import Report

Metrics = Annotated[
    list[str] | None, Option("--metric", metavar="NAMES", help="Such as wer,bleu; see 'captioner plugins'.")
]
Normalize = Annotated[
    str | None,
    Option(
        "--normalize",
        "--normalise",
        metavar="NAME",
        help="For every metric: none, lower, basic, whisper-english or whisper-basic. "
        "If left out, the error rates use basic and the others none.",
    ),
]
Baseline = Annotated[str | None, Option(metavar="NAME", help="What the others are tested against; else the first.")]
Samples = Annotated[int, Option(metavar="N", help="Bootstrap resamples; 0 for no intervals or tests.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Exports = Annotated[
    list[Path] | None,
    Option("--output", "-o", metavar="OUT", help="Also write a .html, .csv, .json, .md or .tex file."),
]
Segments = Annotated[
    Path | None, Option(metavar="OUT", help="Write each segment's output and scores to a .csv, .tsv or .jsonl file.")
]
Alignment = Annotated[bool, Option("--alignment", help="Show each word as a hit, substitution, deletion or insertion.")]
Details = Annotated[
    bool, Option("--details", help="Add the commonest confusions and the scores by speaker or dialect.")
]

_MARKS = {"hit": "", "substitution": "S", "deletion": "D", "insertion": "I"}
_COLUMNS = 100


@dataclass(frozen=True)
class Showing:
    as_json: bool
    exports: Sequence[Path]
    segments: Path | None
    alignment: bool
    details: bool

    @property
    def needs_details(self) -> bool:
        return self.details or bool(self.segments) or any(path.suffix.lower() == ".html" for path in self.exports)

    def check(self, inputs: Sequence[Path]) -> None:
        from captioner.evaluation.exports import check_export

        for path in self.exports:
            check_export(path, inputs)
        if self.segments:
            check_export(self.segments, inputs, segments=True)
            if self.segments.resolve() in [path.resolve() for path in self.exports]:
                raise UsageError(f"{self.segments} is named for both the scores and the segments. Choose two names.")
        if self.as_json and self.alignment:
            raise UsageError("--alignment is not part of the JSON. Leave out one of --json and --alignment.")

    def show(self, report: "Report") -> None:
        from captioner.evaluation.exports import export, render

        if self.as_json:
            print(render(report, ".json"), end="")
        else:
            print(printable("\n\n".join(filter(None, self._paragraphs(report)))))
        for path in self.exports:
            export(report, path)
        if self.segments:
            export(report, self.segments, segments=True)

    def _paragraphs(self, report: "Report") -> Iterator[str]:
        from captioner.evaluation import grids, wording

        if self.alignment:
            yield from _alignments(report)
        yield f"{grids.as_text(grids.leaderboard(report))}\n{wording.method(report)}"
        yield "\n".join(wording.findings(report))
        yield "\n".join(wording.remarks(report)[len(report.notes) :])
        if self.details:
            for kind in dict.fromkeys(group.kind for group in report.systems[0].groups):
                table = grids.as_text(grids.by_group(report, kind, report.measures[0]))
                yield f"{report.measures[0].title} by {kind}\n{table}"
            for system in report.systems:
                lines = [f"{count:6}  {wording.error(step)}" for step, count in system.confusions[:10]]
                yield "\n".join([f"Confusions of {system.name}", *lines]) if lines else ""
        yield "\n".join(wording.tallies(report))
        yield "\n".join(wording.signatures(report))


def _alignments(report: "Report") -> Iterator[str]:
    from captioner.evaluation.alignment import align_words
    from captioner.evaluation.grids import padded, width

    for index, item in enumerate(report.items):
        for system in report.systems:
            lines, rows, used = [f"{item.id}: {system.name}"], ["REF", "OUT", "   "], 0
            for kind, reference, output in align_words(item.references[0], system.outputs[index], report.normaliser):
                size = max(width(reference), width(output), 1)
                if used and used + size > _COLUMNS:
                    lines, rows, used = lines + rows, ["REF", "OUT", "   "], 0
                cells = reference or "*" * size, output or "*" * size, _MARKS[kind]
                rows = [f"{row} {padded(cell, size)}" for row, cell in zip(rows, cells, strict=True)]
                used += size + 1
            yield "\n".join(line.rstrip() for line in lines + rows).rstrip()
