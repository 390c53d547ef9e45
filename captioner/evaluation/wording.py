"""Figures and findings in plain words, the same in the terminal, the window and every export."""

from captioner.evaluation.alignment import Step
from captioner.evaluation.report import Measure, Report, System
from captioner.evaluation.significance import SEED, Difference

UNDEFINED = "undefined"


def number(value: float | None, places: int = 2) -> str:
    return UNDEFINED if value is None or value != value else f"{value:z.{places}f}"


def span(interval: tuple[float, float] | None) -> str:
    return f"{interval[0]:z.2f} to {interval[1]:z.2f}" if interval else ""


def heading(measure: Measure) -> str:
    return f"{measure.title} {'↓' if measure.lower_is_better else '↑'}"


def p_value(p: float | None) -> str:
    return "" if p is None else "p = 1" if p == 1 else "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def finding(report: Report, system: System, measure: Measure) -> str:
    """What the paired test says; empty if there is nothing to test."""
    difference = report.difference(system, measure)
    if difference is None:
        return ""
    baseline = report.systems[report.baseline].name
    if difference.verdict == "same":
        return f"{system.name} and {baseline} have the same {measure.title} (p = 1)."
    side = "better" if (difference.value < 0) == measure.lower_is_better else "worse"
    lead = f"{system.name} is {abs(difference.value):.2f} {measure.title} points {side} than {baseline}"
    if difference.interval is None:
        return f"{lead}. Telling that from chance takes {'more' if len(report.items) == 1 else 'resampled'} segments."
    low, high = sorted(end if difference.value > 0 else -end for end in difference.interval)
    return f"{lead}{_reading(difference)} ({p_value(difference.p)}; 95% interval {span((low, high))})."


def findings(report: Report) -> list[str]:
    sentences = (finding(report, system, measure) for system in report.ranked() for measure in report.measures)
    return list(filter(None, sentences))


def method(report: Report) -> str:
    """A caption for the leaderboard."""
    text = f"{len(report.items):,} segment{'s' * (len(report.items) != 1)}."
    if report.samples:
        text += f" 95% intervals from {report.samples:,} bootstrap resamples (seed {SEED})."
    if report.samples and len(report.systems) > 1:
        baseline = report.systems[report.baseline].name
        text += f" * differs from the baseline, {baseline} (paired bootstrap, p < 0.05)."
    return text


def remarks(report: Report, most: int = 10) -> list[str]:
    """The notes, then the segments that have no output."""
    lines = list(report.notes)
    for system in report.systems:
        failures = [f"{system.name} failed on {report.items[at].id}: {why}" for at, why in system.failures.items()]
        lines += failures[:most]
        if len(failures) > most:
            lines.append(f"{system.name} failed on {len(failures) - most:,} more.")
    return lines


def signatures(report: Report) -> list[str]:
    return [f"{measure.title}: {report.systems[0].scores[measure.name].signature}" for measure in report.measures]


def tallies(report: Report) -> list[str]:
    """Each system's counts, once for the metrics that share them."""
    lines = []
    for system in report.ranked():
        sharing: dict[str, list[str]] = {}
        for measure in report.measures:
            if counts := system.scores[measure.name].counts:
                text = ", ".join(f"{name} {count:,}" for name, count in counts.items())
                sharing.setdefault(text, []).append(measure.title)
        lines += [f"{system.name}, {' and '.join(titles)}: {text}" for text, titles in sharing.items()]
    return lines


def _reading(difference: Difference) -> str:
    if difference.significant:
        return ", and that is unlikely to be chance"
    return {
        "borderline": ", but the evidence is borderline",
        "too few": ", but too few segments differ to rule out chance",
    }.get(difference.verdict, ", but that could well be chance")


def error(step: Step) -> str:
    if step.kind == "substitution":
        return f"{step.reference} → {step.output}"
    return f"{step.reference} missed" if step.kind == "deletion" else f"{step.output} added"
