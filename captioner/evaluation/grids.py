"""Tables of text, laid out for a terminal, for Markdown or for LaTeX. Users' text stays text in each."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from captioner.evaluation import wording
from captioner.evaluation.correlation import Correlations
from captioner.evaluation.report import Measure, Report, System


class Cell(NamedTuple):
    text: str
    aside: str = ""  # shown smaller, after the text
    best: bool = False
    starred: bool = False


Grid = Sequence[Sequence[Cell]]  # the first row is the header and the first column holds names

_NARROW_COLUMNS = 4
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$#@]|:(?=\S)|(?<=www)\.|^[-+=]|(?<=\d)[.)](?= )")
_LATEX = {
    **{mark: f"\\{mark}" for mark in "#$%&_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*`"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "↓": r"$\downarrow$", "↑": r"$\uparrow$", "×": r"$\times$"},
}


def leaderboard(report: Report, by: Measure | None = None) -> Grid:
    costs = any(system.cost for system in report.systems)
    failures = any(system.failures for system in report.systems)
    header = ["System", *map(wording.heading, report.measures), *["Speed", "Memory"] * costs, *["Failed"] * failures]
    rows = [list(map(Cell, header))]
    for system in report.ranked(by):
        row = [Cell(system.name), *(score_cell(report, system, measure) for measure in report.measures)]
        if costs:
            cost = system.cost
            row.append(Cell(f"{cost.speed:.1f}×" if cost and cost.speed else ""))
            row.append(Cell(f"{cost.peak_memory_mb:,.0f} MB" if cost else ""))
        rows.append(row + [Cell(str(len(system.failures)))] * failures)
    return rows


def score_cell(report: Report, system: System, measure: Measure) -> Cell:
    score, difference = system.scores[measure.name], report.difference(system, measure)
    best = score.value is not None and score.value == report.best(measure)
    starred = difference is not None and difference.significant
    return Cell(wording.number(score.value), wording.span(score.interval), best, starred)


def by_group(report: Report, kind: str, measure: Measure) -> Grid:
    rows = [list(map(Cell, (kind.capitalize(), "Segments", *(system.name for system in report.systems))))]
    for groups in zip(*(system.groups for system in report.systems), strict=True):
        if groups[0].kind == kind:
            values = [group.scores[measure.name] for group in groups]
            best = (min if measure.lower_is_better else max)((v for v in values if v is not None), default=None)
            cells = [Cell(wording.number(value), best=value == best and len(set(values)) > 1) for value in values]
            rows.append([Cell(groups[0].name), Cell(str(groups[0].segments)), *cells])
    return rows


def coefficients(correlations: Correlations) -> Grid:
    rows = [list(map(Cell, ("Metric", "Pearson", "Spearman", "Kendall", "n")))]
    for name, each in correlations.metrics.items():
        values = (wording.number(value, 3) for value in (each.pearson, each.spearman, each.kendall))
        rows.append(list(map(Cell, (name, *values, str(each.n)))))
    return rows


def as_text(grid: Grid) -> str:
    rows = [[one_line(cell.text) + "*" * cell.starred + _aside(cell) for cell in row] for row in grid]
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(padded, row, widths)).rstrip() for row in rows)


def as_markdown(grid: Grid) -> str:
    def show(cell: Cell) -> str:
        text = markdown(cell.text)
        return (f"**{text}**" if cell.best else text) + "\\*" * cell.starred + _aside(cell)

    rows = [list(map(show, row)) for row in grid]
    rows.insert(1, [":--", *["--:"] * (len(rows[0]) - 1)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def as_latex(grid: Grid, caption: str) -> str:
    """Intervals go beneath their scores, and many columns span both of a paper's, or the table would not fit."""

    def show(cell: Cell) -> str:
        text = rf"\textbf{{{latex(cell.text)}}}" if cell.best else latex(cell.text)
        return text + "$^{*}$" * cell.starred

    def aside(cell: Cell) -> str:
        return rf"{{\scriptsize [{cell.aside.replace(' to ', ', ')}]}}" if cell.aside else ""

    lines = (list(map(form, row)) for row in grid for form in (show, aside))
    header, *rows = ("    " + " & ".join(cells) + r" \\" for cells in lines if any(cells))
    table = "table*" if len(grid[0]) > _NARROW_COLUMNS else "table"
    return "\n".join(
        [
            r"% Needs \usepackage{booktabs}.",
            rf"\begin{{{table}}}[t]",
            r"  \centering\small",
            rf"  \begin{{tabular}}{{l{'r' * (len(grid[0]) - 1)}}}",
            *(r"    \toprule", header, r"    \midrule", *rows, r"    \bottomrule"),
            *(r"  \end{tabular}", rf"  \caption{{{latex(caption)}}}", rf"\end{{{table}}}"),
        ]
    )


def markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))


def latex(text: str) -> str:
    return re.sub("-(?=-)", "-{}", one_line(text).translate(str.maketrans(_LATEX)))


def one_line(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())


def width(text: str) -> int:
    """In a terminal's columns."""
    shown = (character for character in text if unicodedata.category(character) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in shown)


def padded(text: str, columns: int) -> str:
    return text + " " * (columns - width(text))


def _aside(cell: Cell) -> str:
    return f" ({cell.aside})" if cell.aside else ""
