"""Fine-tunes a model on the open corpus, and compares the result with its base."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit, QSpinBox, QWidget

from captioner.corpus.training.curves import Evaluated, Trained, Tuned
from captioner.corpus.training.folder import RunFolder
from captioner.corpus.training.presets import presets
from captioner.corpus.training.recipe import MAX_EPOCHS
from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.events import Event
from captioner.gui import kit
from captioner.gui.corpus.clip_list import ClipList
from captioner.gui.corpus.curve import Curve
from captioner.storage.tables import parse_number

_FIRST_MODEL = "whisper-tiny"


class Tuning(QWidget):
    def __init__(self, page: kit.Page, clips: ClipList) -> None:
        super().__init__()
        self._page, self._clips = page, clips
        self._suggested: Path | None = None
        self.tuned: Tuned | None = None
        self.runner = page.job_runner("training")
        self._lay_out()
        self.model.set_value(_FIRST_MODEL)
        clips.opened.connect(self._suggest_folder)
        self.model.changed.connect(self._suggest_folder)
        self.folder.changed.connect(self._look_in_folder)
        self.preset.currentIndexChanged.connect(self._explain)
        self.runner.heard.connect(self._hear)
        self.runner.finished.connect(self._done)
        self.runner.cancelled.connect(lambda: self.summary.setText("Stopped. Fine-tune again to carry on."))
        self.runner.busy_changed.connect(self._busy)
        self._show(None)

    def start(self) -> None:
        with self._page.reporting():
            rate = self.rate.text().strip()
            if not (self.folder.path and self.model.value):
                raise UsageError("Fine-tuning needs a model to start from and a folder for the result. Choose both.")
            if rate and parse_number(rate) is None:
                raise UsageError(f"'{rate}' is not a learning rate. Write a number such as 1e-5.")
            self._show(None)
            self.runner.start(
                "captioner.jobs.finetune:finetune",
                self._clips.path,
                self.model.value,
                self.folder.path.absolute(),
                language=self.language.value,
                translate_to=self.translate_to.value,
                preset=self.preset.currentData(),
                lora=self.method.currentData(),
                epochs=self.epochs.value() or None,
                batch_size=self.batch.value() or None,
                learning_rate=parse_number(rate),
                force=self.force.isChecked(),
                **kit.machine_choices(),
            )

    def compare(self) -> None:
        if tuned := self.tuned:
            self._page.go("compare").compare_systems(
                tuned.held_out,
                [tuned.base, str(tuned.folder)],
                language=tuned.language,
                translate_to=tuned.translate_to,
            )

    def _hear(self, event: Event) -> None:
        if isinstance(event, Trained):
            self.loss.steps = self.score.steps = event.steps
            self.loss.add(event.step, event.loss)
        elif isinstance(event, Evaluated):
            self.score.best = event.step if event.kept else self.score.best
            self.score.add(event.step, event.score)
            self._score_title.setText(
                f"Dev {event.metric} ({'lower' if event.metric == 'WER' else 'higher'} is better)"
            )
            self.summary.setText(f"Dev {event.metric} is {event.score:.1f} at step {event.step:,}.")

    def _done(self, tuned: Tuned) -> None:
        self.force.setChecked(False)
        self._show(tuned)
        kit.catalogue().refresh()
        self._page.banner.clear()
        self._page.say(f"{tuned.folder.name} is ready, and is listed under Models.", "success")

    def _show(self, tuned: Tuned | None) -> None:
        self.tuned = tuned
        self.loss.clear()
        self.score.clear()
        self._compare.setEnabled(tuned is not None)
        if tuned:
            for step, loss in enumerate(tuned.losses, 1):
                self._hear(Trained(step, len(tuned.losses), loss))
            for point in tuned.evaluations:
                self._hear(point)
            self.summary.setText(str(tuned))
        else:
            self._explain()

    def _explain(self) -> None:
        preset = presets().get(self.preset.currentData())
        self.summary.setText(str(preset or "The defaults suit the amount of data."))

    def _busy(self, busy: bool) -> None:
        self._settings.setDisabled(busy)
        self._start.setDisabled(busy)

    def _suggest_folder(self) -> None:
        if self._clips.path and self.model.value and self.folder.path == self._suggested and not self.runner.busy:
            corpus = self._clips.path.parent
            self._suggested = corpus / "models" / f"{Path(self.model.value).name}-{corpus.name}"
            self.folder.set_path(self._suggested)

    def _look_in_folder(self) -> None:
        """A model that was tuned earlier comes back with its curves."""
        tuned = None
        with suppress(CaptionerError, OSError, ValueError, RuntimeError):  # the path may be half typed
            tuned = RunFolder(self.folder.path).result() if self.folder.path else None
        self._show(tuned)

    def _lay_out(self) -> None:
        self.model = kit.ModelBox(blank=None)
        self.language, self.translate_to = kit.LanguageBox("As in the corpus"), kit.LanguageBox("No translation")
        self.method = kit.combo({"In full": False, "LoRA": True})
        self.preset = kit.combo({"None": None} | {f"TeluguST-46 no. {name}": name for name in presets()})
        self.epochs, self.batch = QSpinBox(maximum=MAX_EPOCHS), QSpinBox(maximum=4096)
        for box in (self.epochs, self.batch):
            box.setSpecialValueText("Automatic")
        self.rate = QLineEdit(placeholderText="Automatic")
        self.folder = kit.PathPicker("Folder for the tuned model", mode="folder")
        self.force = QCheckBox("Replace an earlier run")
        rows = (
            {
                "Start from": self.model,
                "Spoken language": self.language,
                "Translate into": self.translate_to,
                "Method": self.method,
            },
            {"Preset": self.preset, "Epochs": self.epochs, "Batch": self.batch, "Learning rate": self.rate},
        )
        settings = kit.column()
        for fields in rows:
            settings.addLayout(row := kit.row(spacing=10))
            for name, control in fields.items():
                row.addWidget(kit.field(name, control), 1)
        settings.addLayout(kit.row(kit.label("Save in"), self.folder, self.force, spacing=10))
        self._settings = kit.boxed(settings)
        self.loss, self.score = Curve("Loss curve"), Curve("Dev score curve")
        self._score_title = kit.label("Dev score", "strong")
        charts = kit.row(spacing=10)
        for title, curve in ((kit.label("Loss", "strong"), self.loss), (self._score_title, self.score)):
            (card := kit.Card()).body.addWidget(title)
            card.body.addWidget(curve, 1)
            charts.addWidget(card, 1)
        self.summary = kit.label(wrap=True)
        self._compare = kit.button("Compare with its base", self.compare, icon="compare")
        self._start = kit.button("Fine-tune", self.start, primary=True)
        foot = kit.row(self.summary, self._compare, self._start)
        foot.setStretch(0, 1)
        self.setLayout(layout := kit.column(self._settings, charts, foot, spacing=10))
        layout.setStretch(1, 1)
