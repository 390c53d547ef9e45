"""`captioner finetune`."""

import shlex
from pathlib import Path
from statistics import fmean
from typing import Annotated

from typer import Argument, Option

from captioner.cli.choices import with_choices
from captioner.cli.terminal import printable
from captioner.corpus.training.curves import Evaluated, Trained, Tuned
from captioner.corpus.training.presets import presets
from captioner.domain.choices import Choices
from captioner.domain.events import Event, Notice, emit, listening

_BARS = "▁▂▃▄▅▆▇█"
_WIDTH = 50


@with_choices("language", "translate_to", "device", "threads")
def command(
    manifest: Annotated[Path, Argument(help="A manifest, or a corpus's folder.")],
    *,
    model: Annotated[str, Option(metavar="NAME", help="A Whisper, Wav2Vec2 or SeamlessM4T model to start from.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="Where the tuned model goes.")],
    choices: Choices,
    preset: Annotated[str | None, Option(metavar="NAME", help="One of the TeluguST-46 configurations above.")] = None,
    lora: Annotated[bool, Option("--lora", help="Train small adapters and merge them in; needs less memory.")] = False,
    dev: Annotated[Path | None, Option(metavar="MANIFEST", help="Judge the model on these clips.")] = None,
    epochs: Annotated[int | None, Option(metavar="N", help="Passes over the data.")] = None,
    learning_rate: Annotated[float | None, Option(metavar="RATE", help="The peak learning rate.")] = None,
    batch_size: Annotated[int | None, Option(metavar="N", help="Clips in a step.")] = None,
    unverified: Annotated[
        float | None,
        Option(metavar="TIMES", help="Unverified audio to add, times the verified: 1 by default, inf for all."),
    ] = None,
    augment: Annotated[bool, Option(help="Vary the clips' speed and mask parts of them.")] = True,
    seed: Annotated[int, Option(metavar="N")] = 0,
    force: Annotated[bool, Option("--force", help="Replace another run in the folder.")] = False,
) -> None:
    from captioner.jobs.finetune import finetune, is_first_process

    with listening(_Log()):
        tuned = finetune(
            manifest,
            model,
            output,
            language=choices.language,
            translate_to=choices.translate_to,
            dev=dev,
            preset=preset,
            lora=lora,
            epochs=epochs,
            learning_rate=learning_rate,
            batch_size=batch_size,
            unverified=unverified,
            augment=augment,
            seed=seed,
            force=force,
            device=choices.device,
            threads=choices.threads,
        )
    if is_first_process():
        print(printable(_report(tuned)))


command.__doc__ = (
    "Fine-tune a model on a corpus.\n\nThe defaults suit the amount of data. Run it again to resume after a stop."
    "\n\n\b\nPresets ('ours' marks a value that the paper leaves open):\n"
) + "\n".join(f"{name}  {preset}" for name, preset in presets().items())


class _Log:
    """A line for each point of the dev curve."""

    def __init__(self) -> None:
        self._losses: dict[int, float] = {}
        self._last = 0

    def __call__(self, event: Event) -> None:
        if isinstance(event, Trained):
            self._losses[event.step] = event.loss
        elif isinstance(event, Evaluated):
            recent = [self._losses[step + 1] for step in range(self._last, event.step)]
            loss = f"loss {sum(recent) / len(recent):.3f}, " if recent else ""
            self._last = event.step
            emit(Notice(f"Step {event.step}: {loss}dev loss {event.loss:.3f}, dev {event.metric} {event.score:.1f}"))
        else:
            emit(event)


def _report(tuned: Tuned) -> str:
    task = ["--translate-to", tuned.translate_to] if tuned.translate_to else []
    arguments = [str(tuned.held_out), "--system", tuned.base, "--system", str(tuned.folder), *task]
    scores = " → ".join(f"{point.score:.1f}" for point in tuned.evaluations)
    return "\n".join(
        [
            f"Loss: {_sparkline(list(tuned.losses))}",
            f"Dev {tuned.best.metric}: {scores}",
            str(tuned),
            f"The model is in {tuned.folder}. To compare it with its base:",
            f"  captioner compare {shlex.join(arguments)}",
        ]
    )


def _sparkline(values: list[float]) -> str:
    if not values:
        return "none"
    size = -(-len(values) // _WIDTH)
    means = [fmean(values[at : at + size]) for at in range(0, len(values), size)]
    bars = "".join(_BARS[round((len(_BARS) - 1) * max(mean, 0) / max(*means, 1e-9))] for mean in means)
    return f"{means[0]:.2f} {bars} {means[-1]:.2f}"
