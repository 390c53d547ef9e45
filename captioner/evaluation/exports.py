"""Writes results in the format that a file's suffix names."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from captioner.domain.errors import UsageError
from captioner.evaluation import grids, records, wording
from captioner.evaluation.correlation import Correlations
from captioner.evaluation.report import Report
from captioner.storage.files import check_output, write_atomically
from captioner.storage.tables import Cell, write_table

FORMATS = {".html": "HTML report", ".csv": "CSV", ".json": "JSON", ".md": "Markdown", ".tex": "LaTeX", ".tsv": "TSV"}
SEGMENT_FORMATS = (".csv", ".tsv", ".jsonl")


def check_export(path: Path, inputs: Iterable[Path] = (), *, segments: bool = False) -> None:
    """Fail before the work starts."""
    known = SEGMENT_FORMATS if segments else tuple(FORMATS)
    if path.suffix.lower() not in known:
        raise UsageError(f"Cannot tell the format of {path}. End its name with one of {', '.join(known)}.")
    if path.suffix.lower() == ".json" or path.stem == "manifest":  # these are read from an input folder too
        inputs = [path if source.resolve() in path.resolve().parents else source for source in inputs]
    check_output(path, inputs)


def export(result: Report | Correlations, path: str | Path, *, segments: bool = False) -> Path:
    """The systems' scores or the coefficients; with `segments`, a row for each segment of each system."""
    path = Path(path)
    check_export(path, result.sources, segments=segments)
    suffix = path.suffix.lower()
    if segments:
        if not isinstance(result, Report) or not result.detailed:
            raise UsageError("This result has no scores of segments. Score again with details.")
        _write_rows(path, records.segment_rows(result))
    elif suffix not in (".csv", ".tsv"):
        write_atomically(path, render(result, suffix))
    elif isinstance(result, Report):
        _write_rows(path, records.system_rows(result))
    else:
        _write_rows(
            path, ({"metric": name} | row for name, row in records.correlations_record(result)["metrics"].items())
        )
    return path


def render(result: Report | Correlations, suffix: str) -> str:
    """As .json, .html, .md or .tex."""
    if suffix == ".json":
        record = records.report_record(result) if isinstance(result, Report) else records.correlations_record(result)
        return json.dumps(record, ensure_ascii=False, indent=1, allow_nan=False) + "\n"
    if suffix == ".html":
        from captioner.evaluation.web_page import web_page

        return web_page(result)
    if isinstance(result, Report):
        grid, caption = grids.leaderboard(result), wording.method(result)
        findings, notes, signatures = wording.findings(result), wording.remarks(result), wording.signatures(result)
    else:
        grid, caption = grids.coefficients(result), f"Correlation with {result.against}."
        findings, notes, signatures = [], [], []
    if suffix == ".tex":
        comments = (f"% {grids.one_line(text)}" for text in (*notes, *signatures))
        return "\n".join((grids.as_latex(grid, caption), *comments)) + "\n"
    parts = [grids.as_markdown(grid), grids.markdown(caption)]
    for title, lines in (("Findings", findings), ("Notes", notes)):
        parts += [f"### {title}", "\n".join(f"- {grids.markdown(line)}" for line in lines)] if lines else []
    parts += ["### Signatures", "\n".join(f"    {grids.one_line(line)}" for line in signatures)] if signatures else []
    return "\n\n".join(parts) + "\n"


def _write_rows(path: Path, rows: Iterable[Mapping[str, Cell]]) -> None:
    rows = list(rows)
    columns = list(dict.fromkeys(name for row in rows for name in row))
    write_table(path, columns, (list(map(row.get, columns)) for row in rows))
