"""Results as JSON and as rows for a spreadsheet, unrounded."""

from collections.abc import Iterator
from typing import Any

from captioner.evaluation.correlation import Correlations
from captioner.evaluation.report import Measure, Report, System
from captioner.evaluation.significance import SEED
from captioner.storage.tables import Cell

FORMAT = 1
Record = dict[str, Any]
Rows = list[dict[str, Cell]]


def report_record(report: Report) -> Record:
    several = len(report.systems) > 1
    return _present(
        format=FORMAT,
        systems=[_system(report, system) for system in report.systems],
        segments=len(report.items),
        baseline=report.systems[report.baseline].name if several else None,
        bootstrap={"samples": report.samples, "seed": SEED} if report.samples else None,
        notes=list(report.notes),
    )


def correlations_record(correlations: Correlations) -> Record:
    metrics = {
        name: {"pearson": each.pearson, "spearman": each.spearman, "kendall": each.kendall, "n": each.n}
        for name, each in correlations.metrics.items()
    }
    return {"format": FORMAT, "against": correlations.against, "metrics": metrics}


def system_rows(report: Report) -> Rows:
    rows: Rows = []
    for system in report.systems:
        row: dict[str, Cell] = {"system": system.name}
        row |= {measure.name: system.scores[measure.name].value for measure in report.measures}
        row |= _cost(system) | {"failed": len(system.failures), "resegmented": system.recut}
        for measure in report.measures:
            score, difference = system.scores[measure.name], report.difference(system, measure)
            low, high = score.interval or (None, None)
            more = {"low": low, "high": high, "p": difference.p if difference else None, **score.counts}
            row |= {f"{measure.name} {key}": cell for key, cell in more.items()}
            row[f"{measure.name} signature"] = score.signature
        rows.append(row)
    return rows


def segment_rows(report: Report) -> Iterator[dict[str, Cell]]:
    for system in report.systems:
        lines = {name: score.lines.tolist() for name, score in system.scores.items()}
        for index, item in enumerate(report.items):
            row: dict[str, Cell] = {"id": item.id, "system": system.name, **item.groups}
            row |= {"reference": item.references[0], "output": system.outputs[index]}
            row |= {name: value if (value := values[index]) == value else None for name, values in lines.items()}
            if system.ratings:
                row["rating"] = system.ratings[index]
            if system.failures:
                row["failure"] = system.failures.get(index)
            yield row


def _system(report: Report, system: System) -> Record:
    groups: Record = {}
    for group in system.groups:
        groups.setdefault(group.kind, {})[group.name] = {"segments": group.segments, "scores": dict(group.scores)}
    return _present(
        name=system.name,
        scores={measure.name: _score(report, system, measure) for measure in report.measures},
        **_cost(system),
        resegmented=system.recut or None,
        failed=[{"id": report.items[index].id, "error": error} for index, error in system.failures.items()],
        groups=groups,
        confusions=[_present(**step._asdict(), count=count) for step, count in system.confusions[:20]],
    )


def _score(report: Report, system: System, measure: Measure) -> Record:
    score = system.scores[measure.name]
    record = {"value": score.value} | _present(signature=score.signature, interval=score.interval, counts=score.counts)
    if difference := report.difference(system, measure):
        record["difference"] = _present(
            value=difference.value, interval=difference.interval, verdict=difference.verdict
        )
        record |= _present(p=difference.p)
    return record


def _cost(system: System) -> dict[str, Cell]:
    return {"speed": system.cost.speed, **vars(system.cost)} if system.cost else {}


def _present(**values: Any) -> Record:
    return {key: value for key, value in values.items() if value not in (None, "", [], {})}
