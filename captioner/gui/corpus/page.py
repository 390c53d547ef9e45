"""From recordings to a verified corpus to a better model."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import ClassVar

from PySide6.QtWidgets import QTabWidget

from captioner.corpus.manifest import SUFFIXES, Manifest, manifest_path, reviews_of
from captioner.corpus.review import settle
from captioner.domain.errors import CaptionerError
from captioner.gui import kit
from captioner.gui.corpus.building import Building
from captioner.gui.corpus.clip_list import ClipList
from captioner.gui.corpus.overview import Overview
from captioner.gui.corpus.tuning import Tuning
from captioner.gui.corpus.verifying import Verifying
from captioner.storage.folders import data_folder
from captioner.storage.settings import Settings

_MANIFESTS = f"Manifests ({' '.join(f'*{suffix}' for suffix in SUFFIXES)});;All files (*)"


class _Recent(Settings):
    section: ClassVar[str] = "corpus"
    manifest: Path | None = None


class CorpusPage(kit.Page):
    def __init__(self) -> None:
        super().__init__("Corpus", "Verify clips, and teach a model your speakers.")
        self.clips = ClipList(self)
        self.opener = self.job_runner("quick")
        self._settler = self.job_runner("quick", shown=False)
        self.building, self.verifying = Building(self), Verifying(self, self.clips)
        self.overview, self.tuning = Overview(self, self.clips), Tuning(self, self.clips)
        self.tabs = kit.named(QTabWidget(), "Steps")
        for title, step in (
            ("Build", self.building),
            ("Verify", self.verifying),
            ("Statistics and split", self.overview),
            ("Fine-tune", self.tuning),
        ):
            self.tabs.addTab(step, title)
        self.empty = kit.EmptyState(
            "corpus",
            "Make a model better at your accent or language",
            "Captioner cuts recordings into clips and drafts their text. You check them, and a model learns from them.",
            [("New corpus", self.start_new), ("Open a corpus…", self.browse), ("Try a sample", self.try_sample)],
        )
        self._stack = kit.Stack()
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self.tabs)
        self.body.addWidget(self._stack, 1)
        self.header.addWidget(kit.button("New corpus", self.start_new, icon="plus"))
        self.header.addWidget(kit.button("Open…", self.browse, icon="folder", name="Open a corpus"))
        self.opener.finished.connect(self._opened)
        for runner in (self.opener, self.overview.runner):  # a review made meanwhile would wait, or not be shown
            runner.busy_changed.connect(self.verifying.setDisabled)
        self.building.built.connect(self.open_corpus)
        self.overview.was_split.connect(partial(self.open_corpus, stay=True))
        self.tabs.currentChanged.connect(self.verifying.rest)
        self._stay = False
        if (recent := _Recent.load().manifest) and recent.exists():
            self.open_corpus(recent)

    def accepts(self, paths: Sequence[Path]) -> bool:
        return True

    def open_files(self, paths: Sequence[Path]) -> None:
        """A manifest is opened, unless sources are being gathered. Anything else is a source to build from."""
        found = manifest_path(paths[0]) if len(paths) == 1 else None
        if found and found.suffix.lower() in SUFFIXES and found.exists() and not self.building.isVisible():
            self.open_corpus(found)
        elif paths:
            if self.clips.path is None:
                self.start_new()
            self.tabs.setCurrentWidget(self.building)
            self.building.add(paths)

    def browse(self) -> None:
        if path := kit.choose_file(self, "Open a corpus", _MANIFESTS):
            self.open_corpus(path)

    def open_corpus(self, manifest: Path, stay: bool = False) -> None:
        self.verifying.save_edits()
        self._stay = stay
        self.opener.start("captioner.jobs.corpus:open_corpus", manifest.absolute())

    def start_new(self) -> None:
        self.opener.cancel()
        self._show(None)
        self.tabs.setCurrentWidget(self.building)

    def try_sample(self) -> None:
        with self.reporting():
            self.start_new()
            self.building.folder.set_path(data_folder("sample") / "corpus")
            self.building.add([kit.sample_copy()])
            self.building.start()

    def left(self) -> None:
        self._settle()

    def shut_down(self) -> None:
        self.verifying.rest()
        if self.clips.path:
            with suppress(OSError, CaptionerError):  # the reviews stay in their journal
                settle(self.clips.path)

    def _opened(self, manifest: Manifest) -> None:
        self._show(manifest)
        with suppress(OSError):
            _Recent.change(manifest=manifest.path)
        if not self._stay:
            self.tabs.setCurrentWidget(self.verifying)
            if self.isVisible():
                self.verifying.table.setFocus()

    def _show(self, manifest: Manifest | None) -> None:
        self._settle()
        path = manifest.path if manifest else None
        if path != self.clips.path:
            self.building.folder.set_path(path.parent if path and manifest_path(path.parent) == path else path)
        self.clips.open(manifest)
        self.subtitle.setText(str(path or "A new corpus"))
        for index in range(1, self.tabs.count()):
            self.tabs.setTabEnabled(index, manifest is not None)
        self._stack.setCurrentWidget(self.tabs)

    def _settle(self) -> None:
        self.verifying.rest()
        if (path := self.clips.path) and reviews_of(path).path.exists() and not self._settler.busy:
            self._settler.start("captioner.corpus.review:settle", path)
