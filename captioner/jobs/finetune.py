"""Fine-tunes a recogniser on a corpus."""

import hashlib
import math
import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from captioner.corpus.clips import UNUSED, Clip, total_ms
from captioner.corpus.durations import measured
from captioner.corpus.manifest import Manifest, Problem, inspect_manifest, report
from captioner.corpus.stats import format_hours
from captioner.corpus.training.curves import Judge, Tuned
from captioner.corpus.training.data import Data, choose_data
from captioner.corpus.training.folder import RunFolder
from captioner.corpus.training.recipe import Recipe, Wishes, make_recipe
from captioner.domain.choices import Choices
from captioner.domain.errors import UsageError, require_extra
from captioner.domain.events import Notice, Progress, emit, listening
from captioner.extension import RecogniserSpec
from captioner.extension.registry import registry
from captioner.extension.training import Label, Trainee
from captioner.models import catalogue, hub
from captioner.storage.locks import exclusively


def finetune(
    manifest: str | Path,
    model: str | Path,
    output: str | Path,
    *,
    language: str | None = None,
    translate_to: str | None = None,
    dev: str | Path | None = None,
    preset: str | None = None,
    lora: bool = False,
    epochs: int | None = None,
    learning_rate: float | None = None,
    batch_size: int | None = None,
    unverified: float | None = None,
    augment: bool = True,
    seed: int = 0,
    force: bool = False,
    device: str = "auto",
    threads: int | None = None,
) -> Tuned:
    """Train `model` on a manifest, write the best checkpoint to the folder `output` and list it among the models.

    The same call resumes an interrupted run. Emits Trained and Evaluated, the points of the curves.
    """
    choices = Choices(str(model), language, translate_to, device=device, threads=threads)
    wishes = Wishes(preset, lora, epochs, learning_rate, batch_size, unverified, augment, seed)
    require_extra("accelerate", "train")
    require_extra("peft", "train")
    folder = RunFolder(Path(output))
    if is_first_process():
        folder.check()
    with listening(emit if is_first_process() else lambda _: None):
        manifests = _read(manifest, dev, choices)
        trainee, base = _trainee(choices, folder.path)

        def label_of(clip: Clip) -> Label:
            return Label(clip.text(bool(choices.translate_to)), clip.language or "", choices.translate_to)

        for each in manifests:
            report(each.path, _misfits(each, trainee, label_of))
        data = choose_data([clip for each in manifests for clip in each.clips], wishes.unverified, seed)
        recipe = make_recipe(wishes, data.train, trainee.learning_rate, trainee.max_ms, _processes())
        if not (translate_to or wishes.epochs or wishes.learning_rate) and data.suits_blending:
            recipe = replace(recipe, blend=trainee.blend)
        languages = {clip.language for clip in data.train}
        plan = {
            "base": base,
            "language": languages.pop() if len(languages) == 1 else None,
            "translate_to": choices.translate_to,
            "recipe": asdict(recipe),
            "data": _digest(data, label_of),
        }
        return _run(trainee, data, recipe, label_of, choices, folder, plan, force)


def _read(manifest: str | Path, dev: str | Path | None, choices: Choices) -> list[Manifest]:
    """The manifest, then the dev set's if it has its own. A train.tsv from a split brings the dev.tsv beside it."""

    def read(path: str | Path) -> Manifest:
        text = "translation" if choices.translate_to else "transcript"
        found, problems = inspect_manifest(path, text=text)
        idle = {clip.line for clip in found.clips if not _is_wanted(clip)}
        found, unreadable = measured(found, afresh=True)
        report(found.path, [problem for problem in (*problems, *unreadable) if problem[0] not in idle])
        return replace(found, clips=[clip._replace(language=choices.language or clip.language) for clip in found.clips])

    first = read(manifest)
    beside = first.path.with_stem("dev")
    if not dev and first.path.stem == "train" and beside.exists() and {clip.split for clip in first.clips} == {"train"}:
        dev = beside
    if not dev:
        return [first]
    second = read(dev)
    recordings = {clip.audio.resolve() for clip in second.kept}
    if not any(clip.verified for clip in second.kept):
        raise UsageError(f"{second.path} has no verified clips to judge the model by. Verify some first.")
    if heard := {clip.speaker for clip in first.clips if clip.speaker} & {clip.speaker for clip in second.kept}:
        emit(Notice(f"The dev set shares speakers with the training set, such as {min(heard)}, so it will flatter."))
    others = [clip for clip in first.clips if clip.split != "dev" and clip.audio.resolve() not in recordings]
    return [
        replace(first, clips=[clip._replace(split=clip.split or "train") for clip in others]),
        replace(second, clips=[clip._replace(split="dev") for clip in second.clips]),
    ]


def _is_wanted(clip: Clip) -> bool:
    return clip.usable and clip.split != UNUSED


def _trainee(choices: Choices, output: Path) -> tuple[Trainee, str]:
    """With a name for the model that works from any folder."""
    name = str(choices.model)
    able = {spec.name: spec.trainee for spec in registry().specs(RecogniserSpec).values() if spec.trainee}
    listed = catalogue.find_card(RecogniserSpec, name)  # refused before it is downloaded
    model = None if listed and listed[0].name not in able else catalogue.resolve(RecogniserSpec, name)
    if not (model and model.checkpoint and model.spec.name in able):
        raise UsageError(f"{name} cannot be fine-tuned. Choose a model of one of these kinds: {', '.join(able)}.")
    if model.checkpoint.folder.resolve() == output:
        raise UsageError(f"The output {output} is the model itself, which would be lost. Choose another folder.")
    emit(Progress(f"Loading {name}"))
    by_name = model.card or (hub.is_repo(name) and not Path(name).is_dir())
    return able[model.spec.name](model.checkpoint), name if by_name else str(model.checkpoint.folder)


def _misfits(manifest: Manifest, trainee: Trainee, label_of: Callable[[Clip], Label]) -> list[Problem]:
    clips = [clip for clip in manifest.clips if _is_wanted(clip) and clip.split != "test"]
    for language, target in {(label.language, label.translate_to) for label in map(label_of, clips)}:
        trainee.check_task(language, target)
    problems = []
    for clip in clips:
        if (duration_ms := clip.duration_ms or 0) > trainee.max_ms:
            limit = f"this model takes {trainee.max_ms / 1000:g} s ('captioner corpus build' cuts recordings)"
            problems.append((clip.line, f"the clip is too long: {duration_ms / 1000:.1f} s, and {limit}"))
        elif problem := trainee.problem(label_of(clip), duration_ms):
            problems.append((clip.line, problem))
    return problems


def _digest(data: Data, label_of: Callable[[Clip], Label]) -> str:
    parts = [[(clip.id, clip.duration_ms, label_of(clip)) for clip in part] for part in (data.train, data.dev)]
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def _run(
    trainee: Trainee,
    data: Data,
    recipe: Recipe,
    label_of: Callable[[Clip], Label],
    choices: Choices,
    folder: RunFolder,
    plan: dict[str, Any],
    force: bool,
) -> Tuned:
    from captioner.corpus.training import machine
    from captioner.corpus.training.learner import Learner
    from captioner.corpus.training.loop import Run

    accelerator = machine.start(choices.device, choices.threads)
    first = accelerator.is_main_process
    weights = machine.count_weights(trainee)
    longest_ms = max(clip.duration_ms or 0 for clip in (*data.train, *data.dev))
    with ExitStack() as held:
        if first:
            held.enter_context(exclusively(folder.path, "Waiting for another run in the same folder"))
        if folder.is_done(plan, force):
            emit(Notice(f"{folder.path} already holds this model. Add --force to train it again."))
        else:
            machine.check_memory(trainee, weights, longest_ms, recipe.lora, accelerator.device)
            accelerator.wait_for_everyone()
            if first:
                folder.begin(plan, force, machine.disk_bytes(weights, recipe.lora))
            accelerator.wait_for_everyone()
            emit(Notice(_summary(data, recipe)))
            learner = Learner(trainee, recipe, label_of, data.train, accelerator)
            run = Run(learner, recipe, data, _judge(data.dev, label_of), folder.work, writes=first)
            run.train()
            if first:
                emit(Progress("Saving the model"))
                folder.finish(learner.save, data, run.losses, run.evaluations)
            accelerator.wait_for_everyone()
    if first:
        catalogue.remember(folder.path)
    result = folder.result()
    assert result
    return result


def _summary(data: Data, recipe: Recipe) -> str:
    drafts = sum(not clip.verified for clip in data.train)
    return (
        f"Training {'with LoRA' if recipe.lora else 'in full'} on {len(data.train):,} clips "
        f"({format_hours(total_ms(data.train) / 3_600_000)}{f', {drafts:,} unverified' if drafts else ''}) "
        f"with {len(data.dev):,} for dev: {recipe.epochs} epochs, {recipe.steps:,} steps, "
        f"learning rate {recipe.learning_rate:.2g}."
    )


def _judge(dev: Sequence[Clip], label_of: Callable[[Clip], Label]) -> Judge:
    """WER for transcripts. For translations chrF++, which unlike BLEU is steady on a small set."""
    from captioner.evaluation.texts import Text
    from captioner.jobs.score import score

    labels = list(map(label_of, dev))
    metric, title = ("chrf++", "chrF++") if labels[0].translate_to else ("wer", "WER")
    reference = Text.of([" ".join(label.text.split()) for label in labels])

    def rate(texts: Sequence[str]) -> float:
        with listening(lambda _: None):  # its notices are for those who score files
            outputs = Text.of([" ".join(text.split()) for text in texts])
            found = score(reference, outputs, metrics=metric, pair="line", samples=0, details=False)
        return found.systems[0].scores[metric].value or 0.0

    words = sum(len(label.text.split()) for label in labels)
    return Judge(title, metric == "wer", rate, noise=50 / math.sqrt(words))


def is_first_process() -> bool:
    return os.environ.get("RANK", "0") == "0"


def _processes() -> int:
    return int(os.environ.get("WORLD_SIZE", 1))
