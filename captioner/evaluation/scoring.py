"""Scores paired outputs with metric plugins."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from captioner import __version__
from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.events import Notice, Progress, emit
from captioner.evaluation.alignment import confusions
from captioner.evaluation.normalisers import normaliser
from captioner.evaluation.report import Group, Item, Measure, Report, Score, System
from captioner.evaluation.significance import MAX_SAMPLES, SAMPLES, Numbers, resampled_totals
from captioner.extension.metrics import Metric, MetricSpec, Row, Task
from captioner.extension.registry import check_options, registry
from captioner.models.catalogue import load_spec

MAX_SEGMENT_CHARACTERS = 1_000_000
_BATCH_CHARACTERS = 150_000
_MOST_GROUPS = 2_000
_SAMPLED_LINES = 100


def metric_specs(names: str | Iterable[str] | None) -> list[MetricSpec]:
    """By names, which may be joined by commas; the usual ones if there are none."""
    known = registry().specs(MetricSpec)
    keys = [key.strip() for key in (names if isinstance(names, str) else ",".join(names or ())).lower().split(",")]
    by_key = {name.lower(): spec for name, spec in known.items()}
    for key in filter(None, keys):
        if key not in by_key:
            raise UsageError(f"There is no metric '{key}'. Choose from {', '.join(known)}.")
    specs = [by_key[key] for key in dict.fromkeys(keys) if key] or [spec for spec in known.values() if spec.default]
    if not specs:
        raise CaptionerError("No metric is installed. Run 'captioner plugins' to see what is wrong.")
    return specs


class Scorer:
    """Checks the request at once, so that a mistake shows before any long work. Serves one job."""

    def __init__(
        self,
        metrics: str | Iterable[str] | None = None,
        normalize: str | None = None,
        samples: int = SAMPLES,
        options: Mapping[str, object] | None = None,
        device: str = "auto",
        threads: int | None = None,
    ) -> None:
        if samples != 0 and not 100 <= samples <= MAX_SAMPLES:
            raise UsageError(f"The bootstrap takes 100 to {MAX_SAMPLES:,} samples, or 0 for none, not {samples}.")
        self.specs = metric_specs(metrics)
        check_options(options or {}, self.specs)
        self.normaliser = normaliser(normalize).name if normalize else None
        self._samples = samples
        self._metrics = {spec.name: load_spec(spec, options or {}, device, threads) for spec in self.specs}
        self._normalised = cache(lambda name: cache(normaliser(name).apply))

    def prepare(self, items: Sequence[Item], language: str | None = None) -> None:
        self._items = items
        several = any(len(item.references) > 1 for item in items)
        if several and (limited := [spec.title for spec in self.specs if not spec.several_references]):
            emit(Notice(f"Only the first reference is used for {', '.join(limited)}."))
        _check_length(reference for item in items for reference in item.references)

        @cache
        def task(name: str, every: bool) -> Task:
            apply = self._normalised(name)
            return Task([tuple(map(apply, item.references[: None if every else 1])) for item in items], language, name)

        self._tasks = {
            spec.name: task(self.normaliser or spec.normaliser, several and spec.several_references)
            for spec in self.specs
        }
        for name, metric in self._metrics.items():
            metric.prepare(self._tasks[name])

    def report(self, systems: Sequence[System], *, details: bool = True) -> Report:
        """`details` adds the scores of segments and groups, and the confusions."""
        _check_length(output for system in systems for output in system.outputs)
        self._remark_on_case(systems)
        rows = {spec.name: self._statistics(spec, systems) for spec in self.specs}
        blocks = [block for name in rows for block in rows[name]]
        samples = self._samples if len(self._items) > 1 else 0
        edges = np.cumsum([block.shape[1] for block in blocks])[:-1]
        totals = iter(np.hsplit(resampled_totals(np.hstack(blocks), samples), edges))
        scores = {name: [self._score(name, block, next(totals), details) for block in rows[name]] for name in rows}
        aligned = self.normaliser or "basic"
        members = _members(self._items) if details else {}
        scored = []
        for index, system in enumerate(systems):
            system = replace(system, scores={name: scores[name][index] for name in rows})
            for spec in self.specs:
                if unrated := system.scores[spec.name].counts.get("unrated"):
                    share = f"{unrated:,} of the {len(self._items):,} segments of {system.name}"
                    emit(Notice(f"{spec.title} gave no readable rating for {share}. Its mean leaves them out."))
            if details:
                emit(Progress("Aligning words", index, len(systems)))
                pairs = zip((item.references[0] for item in self._items), system.outputs, strict=True)
                groups = [
                    Group(*key, len(chosen), {name: self._value(name, rows[name][index][chosen]) for name in rows})
                    for key, chosen in members.items()
                ]
                system = replace(system, confusions=confusions(pairs, aligned), groups=groups)
            scored.append(system)
        emit(Progress("Scoring", 1, 1))
        measures = [Measure(spec.name, spec.title, spec.lower_is_better) for spec in self.specs]
        return Report(measures, scored, self._items, aligned, samples)

    def _remark_on_case(self, systems: Sequence[System]) -> None:
        """Many speech corpora are written in capitals."""
        sides = [[item.references[0] for item in self._items], *(system.outputs for system in systems)]
        capitals = {" ".join(side[:_SAMPLED_LINES]).isupper() for side in sides if any(side)}
        if len(capitals) > 1 and not self.normaliser and any(spec.normaliser == "none" for spec in self.specs):
            emit(
                Notice(
                    "Only some of the texts are all in capitals, which BLEU and chrF++ count as errors. "
                    "Choose the normaliser 'basic' to ignore case and punctuation in every metric."
                )
            )

    def _statistics(self, spec: MetricSpec, systems: Sequence[System]) -> list[Numbers]:
        """A block of rows for each system. A line on which systems agree is scored once."""
        metric, task = self._metrics[spec.name], self._tasks[spec.name]
        apply = self._normalised(task.normaliser)
        distinct: dict[tuple[int, str], int] = {}
        places = [
            [distinct.setdefault((line, apply(output)), len(distinct)) for output in outputs]
            for line, outputs in enumerate(zip(*(system.outputs for system in systems), strict=True))
        ]
        work = list(distinct)
        typical = sum(len(output) + len(task.references[line][0]) for line, output in work) // len(work)
        size = max(min(metric.batch_size, _BATCH_CHARACTERS // (typical + 1)), 1)
        rows: list[Row] = []
        for start in range(0, len(work), size):
            emit(Progress(f"Scoring {spec.title}", start, len(work)))
            batch = work[start : start + size]
            rows += metric.statistics([output for _, output in batch], [task.references[line] for line, _ in batch])
        table = np.array(rows, float)
        if table.ndim != 2 or len(table) != len(work) or not np.isfinite(table).all():
            raise CaptionerError(f"{spec.title} did not give a row of numbers for each line. Tell the plugin's author.")
        return [table[column] for column in np.array(places).T]

    def _value(self, name: str, rows: Numbers) -> float | None:
        value = self._metrics[name].score(rows.sum(axis=0).tolist())
        return float(value) if value is not None and math.isfinite(value) else None

    def _score(self, name: str, rows: Numbers, resampled: Numbers, details: bool) -> Score:
        metric = self._metrics[name]
        return Score(
            self._value(name, rows),
            _signature(metric, self._tasks[name]),
            dict(metric.counts(rows.sum(axis=0).tolist())),
            _each(metric.score, resampled),
            _each(metric.line_score, rows if details else rows[:0]),
            (rows * np.sqrt(np.arange(rows.shape[1]) + math.pi)).sum(axis=1),
        )


def _each(score: Callable[[Row], float | None], rows: Numbers) -> Numbers:
    return np.array([score(row) for row in rows.tolist()], float)


def _signature(metric: Metric, task: Task) -> str:
    own, sizes = metric.signature(), set(map(len, task.references))
    count = "" if "nrefs:" in own else f"nrefs:{sizes.pop() if len(sizes) == 1 else 'var'}"
    return "|".join(filter(None, (count, own, f"normaliser:{task.normaliser}", f"captioner:{__version__}")))


def _members(items: Sequence[Item]) -> dict[tuple[str, str], list[int]]:
    """The segments of each group, for the kinds that tell segments apart."""
    members: dict[tuple[str, str], list[int]] = {}
    for kind in dict.fromkeys(kind for item in items for kind in item.groups):
        found = defaultdict(list)
        for index, item in enumerate(items):
            found[kind, item.groups.get(kind, "(none)")].append(index)
        if len(found) > _MOST_GROUPS:
            emit(Notice(f"There are no scores by {kind}, which has more than {_MOST_GROUPS:,} values."))
        elif len(found) > 1:
            members |= sorted(found.items())
    return members


def _check_length(texts: Iterable[str]) -> None:
    if (longest := max(map(len, texts), default=0)) > MAX_SEGMENT_CHARACTERS:
        raise CaptionerError(
            f"A segment has {longest:,} characters, and the limit is {MAX_SEGMENT_CHARACTERS:,}. "
            "Split the reference into lines."
        )
