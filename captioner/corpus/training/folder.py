"""A tuned model's folder: the record of its training, and the working files while that lasts."""

import hashlib
import json
import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from captioner.corpus.clips import Clip
from captioner.corpus.manifest import write_manifest
from captioner.corpus.training.curves import Evaluated, Tuned
from captioner.corpus.training.data import Data
from captioner.domain.errors import CaptionerError, UsageError
from captioner.models.download import check_space
from captioner.storage.files import check_output, read_bytes, write_atomically
from captioner.storage.tables import write_table

FORMAT = 1


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self.work = self.path / ".training"
        self.held_out = self.path / "held-out.tsv"
        self._record = self.path / "training.json"
        self._plan = self.work / "plan.json"

    def check(self) -> None:
        """Refuse a folder that cannot be written, or that holds anything but a run."""
        if self.path.exists() and not self.path.is_dir():
            raise UsageError(f"The output {self.path} is a file. Give a folder for the model.")
        if self.path.exists() and not (self._record.exists() or self.work.exists()) and any(self.path.iterdir()):
            raise UsageError(f"{self.path} already holds other files. Give a new or empty folder for the model.")
        check_output(self._nearest / self._record.name)

    @property
    def _nearest(self) -> Path:
        return next(folder for folder in (self.path, *self.path.parents) if folder.exists())

    def is_done(self, plan: Mapping[str, Any], force: bool) -> bool:
        """Whether it holds the model that `plan` gives. Without `force`, refuses to lose another run."""
        if force:
            return False
        begun = _read(self._plan)
        held = begun or _read(self._record)
        if held and not plan.items() <= held.items():
            raise UsageError(
                f"{self.path} holds {'an unfinished run' if begun else 'a model trained'} with other data or settings. "
                "Choose another folder, or add --force to replace it."
            )
        return bool(held and not begun)

    def begin(self, plan: Mapping[str, Any], force: bool, disk_bytes: int) -> None:
        """Or carry on. A finished model stays until its successor is ready."""
        if not self._plan.exists() or (force and not plan.items() <= _read(self._plan).items()):
            check_space(self._nearest, disk_bytes, self.path.name)
            shutil.rmtree(self.work, ignore_errors=True)
            self.work.mkdir(parents=True)
            write_atomically(self._plan, json.dumps({"format": FORMAT, **plan}))

    def finish(
        self,
        save: Callable[[Path], None],
        data: Data,
        losses: Sequence[float],
        evaluations: Sequence[Evaluated],
    ) -> None:
        """`save` writes the model's files. The config goes in last: without one, the folder is not a model."""
        draft = self.work / "model" / "files"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        save(draft)
        points = {point.step: (point.loss, point.score) for point in evaluations}
        write_table(
            draft / "curves.tsv",
            ("step", "loss", "dev_loss", f"dev_{evaluations[0].metric.lower()}"),
            [(step, loss, *points.get(step, (None, None))) for step, loss in enumerate((None, *losses))],
        )
        files = sorted(draft.iterdir(), key=lambda file: file.name == "config.json")
        for name in ("config.json", *_read(self._record).get("files", ())):
            (self.path / Path(name).name).unlink(missing_ok=True)
        for file in files:
            file.replace(self.path / file.name)
        write_manifest(self.held_out, data.held_out)
        curves = {"losses": losses, "evaluations": list(map(asdict, evaluations))}
        contents = {"files": [file.name for file in files], "learnt": sorted(map(_fingerprint, data.train))}
        write_atomically(self._record, json.dumps(_read(self._plan) | curves | contents))
        shutil.rmtree(self.work)

    def count_learnt(self, clips: Sequence[Clip]) -> int:
        """How many of them the model here was trained on, if Captioner trained it."""
        learnt = set()
        with suppress(CaptionerError):  # another program's training.json
            learnt = set(_read(self._record).get("learnt", ()))
        return sum(_fingerprint(clip) in learnt for clip in clips) if learnt else 0

    def result(self) -> Tuned | None:
        if not (record := _read(self._record)):
            return None
        return Tuned(
            self.path,
            record["base"],
            record["language"],
            record["translate_to"],
            self.held_out,
            record["losses"],
            [Evaluated(**point) for point in record["evaluations"]],
        )


def _fingerprint(clip: Clip) -> str:
    """It outlives a move of the corpus and a correction of the text, and gives neither away."""
    size = 0
    with suppress(OSError, ValueError):
        size = clip.audio.stat().st_size
    return hashlib.sha256(ascii((clip.audio.name, size, clip.speaker)).encode()).hexdigest()[:12]


def _read(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    try:
        record = dict(json.loads(read_bytes(path)))
        newer = record["format"] > FORMAT
    except (ValueError, TypeError, KeyError):
        raise CaptionerError(f"{path} is damaged or is not Captioner's. Choose another folder.") from None
    if newer:
        raise CaptionerError(f"{path} was written by a newer Captioner. Update Captioner to open it.")
    return record
