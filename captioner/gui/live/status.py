"""What the session is doing, how loud each source is, and any trouble."""

from PySide6.QtWidgets import QProgressBar, QWidget

from captioner.domain.events import Event
from captioner.domain.live import THEM, YOU, Level, Listening, Trouble
from captioner.gui import kit

_RANGE_DB, _FALL_DB = 60, 6


class Meters(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bars: dict[str | None, QProgressBar] = {}
        self._row = kit.row()
        self.setLayout(self._row)

    def hear(self, event: Event) -> None:
        if isinstance(event, Listening):
            self.clear()
            for source, name in zip((YOU, THEM) if len(event.sources) == 2 else (None,), event.sources, strict=False):
                bar = kit.named(QProgressBar(maximum=_RANGE_DB, value=0, textVisible=False), f"Level of {name}", name)
                bar.setFixedWidth(84)
                self.bars[source] = bar
                self._row.addWidget(kit.label(source or "Level", "muted"))
                self._row.addWidget(bar)
        elif isinstance(event, Level) and event.source in self.bars:
            bar = self.bars[event.source]
            bar.setValue(min(max(round(event.decibels) + _RANGE_DB, bar.value() - _FALL_DB, 0), _RANGE_DB))

    def clear(self) -> None:
        kit.clear(self._row)
        self.bars.clear()


class Troubles(kit.Banner):
    """Each stays until it is over. The newest comes first, unless it is mere silence."""

    def __init__(self) -> None:
        super().__init__(closable=False)
        self._open: dict[tuple[str, str | None], str] = {}

    def hear(self, trouble: Trouble) -> None:
        self._open.pop((trouble.kind, trouble.source), None)
        if not trouble.over:
            new = {(trouble.kind, trouble.source): trouble.text}
            self._open = self._open | new if trouble.kind == "silent" else new | self._open
        if self._open:
            self.say("\n".join(dict.fromkeys(self._open.values())), "warning")
        else:
            self.clear()

    def clear(self) -> None:
        self._open.clear()
        super().clear()
