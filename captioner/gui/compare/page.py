"""Which system is better, by how much, and is that real?"""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from captioner.evaluation.exports import FORMATS
from captioner.evaluation.reading import TABLES, TIMED
from captioner.evaluation.report import Report
from captioner.gui import kit
from captioner.gui.compare.results import Results
from captioner.gui.compare.sample import sample_texts
from captioner.gui.compare.setup import Request, Setup
from captioner.gui.compare.sources import TABLE_FILTER

_REFERENCE_NAME = re.compile(r"(?<![a-z])(refs?|references?|gold|truth|manifest)(?![a-z])", re.IGNORECASE)
_SHOWN_NOTES = 2


class ComparePage(kit.Page):
    def __init__(self) -> None:
        super().__init__("Compare", "Which system is better, by how much, and is that real?")
        self.scorer, self.runner, self.exporter = self.job_runner("quick"), self.job_runner(), self.job_runner("quick")
        self.setup, self.results = Setup(), Results(self.job_runner("quick"))
        self.empty = kit.EmptyState(
            "compare",
            "Score outputs against a reference",
            "Drop in the correct text and what each system wrote, paste them, or run models on your own clips.",
            [
                ("Choose files", partial(self.edit, 0)),
                ("Paste text", partial(self.edit, 1)),
                ("Run models", partial(self.edit, 2)),
                ("Try a sample", self.try_sample),
            ],
        )
        self.correlate = kit.button("Correlate a table…", self._choose_table)
        self.back = kit.button("Change inputs", self.edit, icon="left")
        self.forward = kit.button("Results", lambda: self._show(self.results), icon="right")
        self.export = kit.button("Export", icon="export", primary=True)
        self.export.setMenu(self._export_menu())
        for button in (self.correlate, self.forward, self.back, self.export):
            self.header.addWidget(button)
        for view in (self.empty, self.setup, self.results):
            self.body.addWidget(view, 1)
        self._show(self.empty)

        self.setup.start.clicked.connect(self.start)
        for runner in (self.scorer, self.runner):
            runner.finished.connect(self.show_report)
            runner.busy_changed.connect(lambda busy: self.setup.start.setEnabled(not self._busy))
        self.exporter.finished.connect(self._exported)
        self.results.segments.alignment.player.failed.connect(partial(self.say, kind="error"))
        self.shortcut("Ctrl+Return", "Compare", self.start)
        self.shortcut("Ctrl+E", "Export the report", partial(self._choose_export, ".html"))

    def accepts(self, paths: Sequence[Path]) -> bool:
        return all(path.is_dir() or path.suffix.lower() in (*TIMED, *TABLES, ".txt", ".ref", ".hyp") for path in paths)

    def open_files(self, paths: Sequence[Path]) -> None:
        """Those named like a reference, or else the first, are references. A manifest alone is for running models."""
        files = self.setup.files
        references = [path for path in paths if _REFERENCE_NAME.search(path.name)]
        if not references and not files.references.count():
            references = list(paths[:1])
        files.references.add_paths(references)
        files.outputs.add_paths(path for path in paths if path not in references)
        if tables := [path for path in references if path.suffix.lower() in TABLES]:
            self.setup.models.manifest.set_path(tables[0])
        on_models = self.setup.isVisible() and self.setup.tabs.currentWidget() is self.setup.models
        alone = (
            not self.setup.isVisible() and not files.outputs.count() and any("manifest" in path.stem for path in tables)
        )
        self.edit(2 if tables and (on_models or alone) else 0)

    def left(self) -> None:
        self.results.segments.alignment.player.stop()

    def edit(self, tab: int | None = None) -> None:
        if tab is not None:
            self.setup.tabs.setCurrentIndex(tab)
        if self.results.isVisible():
            self.banner.clear()
        self._show(self.setup)

    def start(self) -> None:
        if self._busy:
            return
        self.edit()
        with self.reporting():
            self._run(self.setup.request())

    def try_sample(self) -> None:
        self._run(Request("captioner.jobs.score:score", sample_texts(), {}))

    def compare_systems(
        self,
        manifest: Path,
        systems: Sequence[str],
        language: str | None = None,
        translate_to: str | None = None,
        split: str | None = None,
    ) -> None:
        """Run these systems at once. The first is the baseline."""
        if self._busy:
            self.say("A comparison is still running. Wait for it or cancel it, then try again.", "warning")
            return
        models = self.setup.models
        models.manifest.set_path(manifest)
        models.systems.clear()
        for system in systems:
            models.systems.add(str(system))
        models.language.set_value(language)
        models.translate_to.set_value(translate_to)
        models.split.setText(split or "")
        self.edit(2)
        self.start()

    def export_to(self, path: Path, segments: bool = False) -> None:
        """What is in view: the correlations on their tab, and otherwise the report."""
        correlations = self.results.correlations
        in_view = correlations.result if self.results.tabs.currentWidget() is correlations and not segments else None
        if result := in_view or self.results.report:
            self.exporter.start("captioner.evaluation.exports:export", result, path, segments=segments)

    @property
    def _busy(self) -> bool:
        return self.scorer.busy or self.runner.busy

    def _run(self, request: Request) -> None:
        self.banner.clear()
        runner = self.runner if request.job.endswith(":compare") else self.scorer
        runner.start(request.job, *request.arguments, **request.keywords)

    def show_report(self, report: Report) -> None:
        self._show(self.results)
        self.results.show_report(report)
        self.banner.clear()
        if report.notes:
            more = [f"({len(report.notes) - _SHOWN_NOTES} more)"] * (len(report.notes) > _SHOWN_NOTES)
            kind: kit.Kind = "warning" if any(system.failures for system in report.systems) else "info"
            notes = partial(self.results.tabs.setCurrentWidget, self.results.method)
            self.say(" ".join([*report.notes[:_SHOWN_NOTES], *more]), kind, ("Notes", notes))
        else:
            kit.announce(self, f"The comparison is ready. {report.ranked()[0].name} leads.")

    def _show(self, view: object) -> None:
        self.left()
        shown = view is self.results
        for each in (self.empty, self.setup, self.results):
            each.setVisible(each is view)
        self.back.setVisible(shown)
        self.export.setVisible(shown)
        self.correlate.setVisible(not shown)
        self.forward.setVisible(not shown and self.results.report is not None)

    def _choose_table(self) -> None:
        if path := kit.choose_file(self, "A table of scores and ratings", TABLE_FILTER):
            self._show(self.results)
            self.results.show_table(path)

    def _export_menu(self) -> QMenu:
        menu = QMenu(self)
        for suffix, name in FORMATS.items():
            menu.addAction(f"{name}…", partial(self._choose_export, suffix))
        menu.addSeparator()
        segments = menu.addAction("Every segment as CSV…", partial(self._choose_export, ".csv", True))
        menu.aboutToShow.connect(lambda: segments.setEnabled(self.results.report is not None))
        return menu

    def _choose_export(self, suffix: str, segments: bool = False) -> None:
        if not (self.results.report or self.results.correlations.result):
            return
        suggested = Path(("segments" if segments else "comparison") + suffix)
        if not (path := kit.choose_save(self, "Export", suggested, f"{FORMATS[suffix]} (*{suffix})")):
            return
        if path.suffix.lower() not in FORMATS:
            path = path.with_name(path.name + suffix)
            if path.exists() and not kit.confirm(self, "Replace the file?", f"{path.name} exists already.", "Replace"):
                return
        self.export_to(path, segments)

    def _exported(self, path: Path) -> None:
        self.banner.clear()
        self.say(f"Exported {path.name}.", "success", ("Show in folder", partial(kit.reveal, path)))
