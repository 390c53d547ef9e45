"""A training run: steps, evaluations, the best weights, and the state from which a killed run resumes."""

import math
import time
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

import torch

from captioner.corpus.training.curves import Evaluated, Judge, Trained
from captioner.corpus.training.data import Data
from captioner.corpus.training.learner import Learner
from captioner.corpus.training.recipe import Recipe
from captioner.domain.errors import Cancelled
from captioner.domain.events import Notice, Progress, emit
from captioner.storage.files import replacing

_SAVE_EVERY_S = 30
_SAVING_SHARE = 0.05  # of the time, at most


class Run:
    def __init__(self, learner: Learner, recipe: Recipe, data: Data, judge: Judge, work: Path, writes: bool) -> None:
        """Of several processes, only one `writes`."""
        self._learner, self._recipe, self._data, self._judge, self._writes = learner, recipe, data, judge, writes
        self._state_file, self._best_file = work / "state.pt", work / "best.pt"
        self._save_at = time.monotonic() + _SAVE_EVERY_S
        self.losses: list[float] = []
        self.evaluations: list[Evaluated] = []

    def train(self) -> None:
        """Leaves the best weights in the learner that writes."""
        if self._state_file.exists():
            self._resume()
        try:
            self._take_steps()
        except Cancelled:
            self._save_state()
            raise
        if self._writes:
            self._learner.set_weights(_load(self._best_file))

    def _take_steps(self) -> None:
        steps = self._recipe.steps
        count = 4 if steps < 400 else 10
        due = {steps * n // count for n in range(count + 1)}
        batches = islice(self._recipe.batches(self._data.train), len(self.losses), None)
        while True:
            step = len(self.losses)
            if step in due and not (self.evaluations and self.evaluations[-1].step == step):
                self._evaluate(step)
            elif time.monotonic() >= self._save_at:
                self._save_state()
            if step == steps:
                return
            emit(Progress("Training", step, steps))
            loss = self._learner.step(step + 1, next(batches))
            if not math.isfinite(loss):
                emit(Notice(f"Training broke down at step {step + 1} and was stopped. Try a lower learning rate."))
                return
            self.losses.append(round(loss, 5))
            emit(Trained(step + 1, steps, loss))

    def _evaluate(self, step: int) -> None:
        with self._learner.blended():
            loss, texts = self._learner.evaluate(self._data.dev)
            score = round(self._judge.score(texts), 3)
            point = Evaluated(step, self._judge.metric, score, round(loss, 5), self._is_best(score, loss))
            if point.kept:
                self._write(self._best_file, self._learner.weights)
        self.evaluations.append(point)
        self._save_state()
        emit(point)

    def _is_best(self, score: float, loss: float) -> bool:
        """The best score wins. Of scores that only chance sets apart, the later wins if it has learnt something."""
        if not self.evaluations:
            return True
        sign = 1 if self._judge.lower_is_better else -1
        gain = min(sign * (point.score - score) for point in self.evaluations)
        base = self.evaluations[0]
        learnt = loss < base.loss or sign * (base.score - score) > 0
        return gain > 0 or (learnt and gain >= -self._judge.noise)

    def _resume(self) -> None:
        state = _load(self._state_file)
        self._learner.set_weights(state["weights"])
        self._learner.optimiser.load_state_dict(state["optimiser"])
        self.losses, self.evaluations = state["losses"], [Evaluated(**point) for point in state["evaluations"]]
        emit(Notice(f"Resuming from step {len(self.losses)} of {self._recipe.steps}."))
        for step, loss in enumerate(self.losses, 1):
            emit(Trained(step, self._recipe.steps, loss))
        for point in self.evaluations:
            emit(point)

    def _save_state(self) -> None:
        began = time.monotonic()
        state = {
            "weights": self._learner.weights,
            "optimiser": self._learner.optimiser.state_dict(),
            "losses": self.losses,
            "evaluations": list(map(asdict, self.evaluations)),
        }
        self._write(self._state_file, state)
        self._save_at = time.monotonic() + max(_SAVE_EVERY_S, (time.monotonic() - began) / _SAVING_SHARE)

    def _write(self, path: Path, content: dict[str, Any]) -> None:
        if self._writes:
            for torn in path.parent.glob(".*.part.pt"):
                torn.unlink()
            with replacing(path) as draft, draft.open("wb") as file:
                torch.save(content, file)


def _load(path: Path) -> Any:
    return torch.load(path, map_location="cpu", weights_only=True)
