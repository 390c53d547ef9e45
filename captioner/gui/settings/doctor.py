"""Runs the doctor's checks and lists what they found."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication, QGridLayout

from captioner.gui import kit

if TYPE_CHECKING:
    from captioner.jobs.doctor import Finding

_BADGES: dict[str, tuple[str, kit.Kind]] = {
    "problem": ("Problem", "error"),
    "warning": ("Warning", "warning"),
    "ok": ("OK", "success"),
}


class DoctorCard(kit.Card):
    def __init__(self) -> None:
        super().__init__(
            "Check this computer", "Audio, models, acceleration, disk and plugins. Nothing is sent anywhere."
        )
        self.findings: Sequence[Finding] = ()
        self.runner = kit.JobRunner(self, "models")
        self.run_button = kit.button(
            "Run the checks", lambda: self.runner.start("captioner.jobs.doctor:doctor"), "refresh"
        )
        self.copy_button = kit.button("Copy the report", self._copy, "copy")
        self.copy_button.hide()
        self.summary = kit.ElidedLabel("", "muted")
        self._results = kit.column()
        buttons = kit.row(self.run_button, self.copy_button, self.summary)
        buttons.setStretch(2, 1)
        self.body.addLayout(buttons)
        self.body.addWidget(kit.JobBar(self.runner))
        self.body.addLayout(self._results)
        self.runner.finished.connect(self._show)
        self.runner.failed.connect(self.summary.setText)

    def _show(self, findings: Sequence["Finding"]) -> None:
        self.findings = sorted(findings, key=lambda finding: list(_BADGES).index(finding.status))
        grid = QGridLayout()
        grid.setContentsMargins(0, 4, 0, 0)
        grid.setColumnStretch(2, 1)
        grid.setHorizontalSpacing(12)
        for row, finding in enumerate(self.findings):
            grid.addWidget(kit.Badge(*_BADGES[finding.status]), row, 0)
            grid.addWidget(kit.label(finding.area, "strong"), row, 1)
            grid.addWidget(kit.label(f"{finding.text} {finding.remedy}".strip(), wrap=True), row, 2)
        kit.clear(self._results)
        self._results.addWidget(kit.boxed(grid))
        faults = sum(finding.status != "ok" for finding in findings)
        summary = f"{faults} to look at." if faults else "All is well."
        self.summary.setText(summary)
        kit.announce(self, summary)
        self.copy_button.show()

    def _copy(self) -> None:
        lines = (f"{each.status}: {each.area}: {each.text} {each.remedy}".strip() for each in self.findings)
        QApplication.clipboard().setText("\n".join(lines))
