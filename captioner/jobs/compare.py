"""Runs several systems over a manifest and scores them."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from captioner.corpus.clips import Clip
from captioner.corpus.manifest import Manifest, part_name, read_manifest
from captioner.corpus.training.folder import RunFolder
from captioner.domain.choices import Choices
from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.events import Notice, emit
from captioner.domain.languages import language_name
from captioner.evaluation.columns import GROUPS
from captioner.evaluation.report import Cost, Item, Report, System, find_system, usual_metrics
from captioner.evaluation.scoring import Scorer, metric_specs
from captioner.evaluation.significance import SAMPLES
from captioner.extension import MetricSpec
from captioner.extension.registry import check_options, registry
from captioner.jobs.cluster import check_scheduler
from captioner.jobs.compare_runs import Outcome, Run
from captioner.jobs.score import distinct, noting

EVERY_SPLIT = "all"
_MOST_NOTICES = 5
_MOST_ROWS = 10


def compare(
    manifest: str | Path,
    systems: str | Path | Sequence[str | Path],
    *,
    metrics: str | Iterable[str] | None = None,
    normalize: str | None = None,
    split: str | None = None,
    baseline: str | None = None,
    samples: int = SAMPLES,
    fresh: bool = False,
    scheduler: str | None = None,
    details: bool = True,
    **choices: Any,
) -> Report:
    """A system is a model's name, id or folder, or RECOGNISER+TRANSLATOR. The first is the baseline by default.

    Of a corpus that has been split, only the test part is scored, unless `split` names another or is 'all'.
    Finished outputs are reused unless `fresh`. A clip that fails is scored as an empty output.
    """
    chosen = Choices(**choices)
    models = [str(system) for system in ([systems] if isinstance(systems, str | Path) else systems)]
    if not models or not all(model.strip() for model in models) or chosen.model:
        raise UsageError("Name each model to compare as a system.")
    names = _names(models)
    first = models.index(baseline) if baseline in models else find_system(names, baseline) if baseline else 0
    if scheduler:
        check_scheduler(scheduler)
        models = [str(Path(model).resolve()) if Path(model).is_dir() else model for model in models]
    with noting() as notes:
        specs = metric_specs(metrics or usual_metrics(bool(chosen.translate_to)))
        others = [spec for plugin in registry().plugins for spec in plugin.specs if not isinstance(spec, MetricSpec)]
        check_options(chosen.options, [*specs, *others])
        for_metrics, for_models = (
            {key: value for key, value in chosen.options.items() if any(spec.option_name(key) for spec in kind)}
            for kind in (specs, others)
        )
        scorer = Scorer([spec.name for spec in specs], normalize, samples, for_metrics, chosen.device, chosen.threads)
        listed = read_manifest(manifest)
        translated = chosen.translate_to is not None
        clips = _scored_clips(listed, translated, split)
        runs = [
            Run(name, replace(chosen, model=model, options=for_models), clips)
            for name, model in zip(names, models, strict=True)
        ]
        for run in runs:
            _remark_on_learnt(run, clips)
        spoken = {chosen.language or clip.language for clip in clips}
        items = [Item(clip.id, (clip.text(translated),), clip.file, groups=_groups(clip)) for clip in clips]
        scorer.prepare(items, chosen.translate_to or (spoken.pop() if len(spoken) == 1 else None))
        results = [_system(run.name, run.outcomes(scheduler, fresh)) for run in runs]
        if all(len(result.failures) == len(clips) for result in results):
            raise CaptionerError(f"Every clip failed, so there is nothing to compare. {results[0].failures[0]}")
        report = scorer.report(results, details=details)
    return replace(report, baseline=first, notes=tuple(notes), sources=[listed.path.resolve()])


def _names(models: Sequence[str]) -> list[str]:
    """A folder goes by its last part, where that tells the systems apart."""
    short = [Path(model).resolve().name if Path(model).is_dir() else model for model in models]
    return distinct([name if short.count(name) == 1 else model for name, model in zip(short, models, strict=True)])


def _scored_clips(manifest: Manifest, translated: bool, split: str | None) -> list[Clip]:
    column = "translation" if translated else "transcript"
    if column not in manifest.columns:
        remedy = "Add --translate-to to score its translations." if "translation" in manifest.columns else "Add one."
        raise CaptionerError(f"{manifest.path} has no '{column}' column. {remedy}")
    clips = _of_split(manifest, split)
    verified = [clip for clip in clips if clip.verified]
    usable = [clip for clip in verified if clip.text(translated)]
    if not usable:
        raise CaptionerError(f"{manifest.path} has no verified clip with a {column}. Review some clips first.")
    if drafts := len(clips) - len(verified):
        emit(Notice(f"Left out for want of a reference: {drafts:,} of {len(clips):,} clips (not verified)."))
    if blank := [clip for clip in verified if not clip.text(translated)]:
        emit(Notice(f"Left out for want of a {column}: {_rows(blank)}."))
    if missing := [clip for clip in usable if not os.path.isfile(clip.file)]:  # noqa: PTH113 (never raises)
        emit(Notice(f"The audio is missing in {_rows(missing)}, which will count as failed."))
    return usable


def _of_split(manifest: Manifest, split: str | None) -> list[Clip]:
    """Unless told otherwise, a corpus that has a training part is scored on what was held out."""
    clips, wanted = manifest.kept, part_name(split or "")
    splits = sorted({clip.split for clip in clips} - {""})
    if not wanted and "train" in splits and (wanted := next((p for p in ("test", "dev") if p in splits), "")):
        emit(Notice(f"Only the {wanted} split is scored. Choose the split '{EVERY_SPLIT}' for every clip."))
    if wanted in ("", EVERY_SPLIT):
        return clips
    if wanted not in splits:
        raise UsageError(f"{manifest.path} has no split '{split}'. Its splits are: {', '.join(splits) or 'none'}.")
    return [clip for clip in clips if clip.split == wanted]


def _rows(clips: Sequence[Clip]) -> str:
    more = f" and {len(clips) - _MOST_ROWS:,} more" * (len(clips) > _MOST_ROWS)
    return f"row{'s' * (len(clips) > 1)} {', '.join(str(clip.line) for clip in clips[:_MOST_ROWS])}{more}"


def _remark_on_learnt(run: Run, clips: Sequence[Clip]) -> None:
    if run.folder and (count := (folder := RunFolder(run.folder)).count_learnt(clips)):
        emit(
            Notice(
                f"{run.name} was trained on {count:,} of these {len(clips):,} clips, so its score says little about "
                f"new speech. Compare on {folder.held_out} for that."
            )
        )


def _groups(clip: Clip) -> dict[str, str]:
    own = {"speaker": clip.speaker, "dialect": clip.dialect, "language": language_name(clip.language or "")}
    known = {name.casefold(): value for name, value in clip.others.items()} | own
    return {kind: known[kind] for kind in GROUPS if known.get(kind)}


def _system(name: str, outcomes: Sequence[Outcome]) -> System:
    failures = {index: outcome.failure for index, outcome in enumerate(outcomes) if outcome.failure}
    if failures:
        emit(Notice(f"{name} failed on {len(failures):,} of {len(outcomes):,} clips, which count as empty outputs."))
    notices = list(dict.fromkeys(notice for outcome in outcomes for notice in outcome.notices))
    for notice in notices[:_MOST_NOTICES]:
        emit(Notice(f"{name}: {notice}"))
    if len(notices) > _MOST_NOTICES:
        emit(Notice(f"{name} gave {len(notices) - _MOST_NOTICES:,} more notices."))
    cost = Cost(
        sum(outcome.audio_seconds for outcome in outcomes),
        sum(outcome.seconds for outcome in outcomes),
        max(outcome.memory_mb for outcome in outcomes),
    )
    return System(name, [outcome.text for outcome in outcomes], failures, cost=cost if cost.seconds else None)
