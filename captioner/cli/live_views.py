"""The three ways in which `captioner live` shows a session: JSON lines, plain lines and a terminal view."""

import json
from typing import TYPE_CHECKING, Any

from captioner.cli.terminal import complain, printable
from captioner.domain.events import Event
from captioner.domain.live import FLOOR_DB, Controls, Ended, Final, Gap, Kept, Level, Listening, Partial, Trouble
from captioner.domain.live_log import Line, LiveLog
from captioner.domain.text import join_words

if TYPE_CHECKING:
    from rich.console import Group
    from rich.live import Live
    from rich.text import Text

_METER_CELLS = 12


class View:
    def __init__(self, timings: bool) -> None:
        self._timings = timings
        self._log = LiveLog()

    def __call__(self, event: Event) -> None:
        if isinstance(event, Trouble) and event.text:
            self.tell(event.text)
        elif isinstance(event, Ended):
            self.close()
        elif isinstance(event, Kept):
            self.tell(f"The session is kept in the history as {event.entry.parent.name}.")
        self.show(event, self._log.add(event))

    def show(self, event: Event, line: Line | None) -> None:
        raise NotImplementedError

    def tell(self, text: str) -> None:
        complain(text)

    def close(self) -> None:
        pass


class JsonLines(View):
    def show(self, event: Event, line: Line | None) -> None:
        source = getattr(event, "source", None)
        match event:
            case Listening():
                _print("listening")
            case Partial():
                _print("partial", text=event.text, speaker=source)
            case Final(segment):
                _print("final", segment.start_ms, segment.end_ms, text=segment.text, speaker=source)
            case Gap():
                _print("gap", event.start_ms, event.end_ms, reason=event.reason, speaker=source)
            case _ if line and not line.pending and (line.enriched or self._timings):
                inference = (line.inference_ms or 0) / 1000 if self._timings else None
                for each in line.segments:
                    more = {"speaker": each.speaker, "translation": each.translation, "inference": inference}
                    _print("utterance", each.start_ms, each.end_ms, text=each.text, **more)


def _print(kind: str, start_ms: int | None = None, end_ms: int = 0, **fields: Any) -> None:
    times = {} if start_ms is None else {"start": start_ms / 1000, "end": end_ms / 1000}
    given = {key: value for key, value in fields.items() if value is not None}
    print(json.dumps({"type": kind, **given, **times}), flush=True)


class PlainLines(View):
    """An utterance a line, for a pipe or a log. Its translation follows on a line of its own."""

    def __init__(self, timings: bool, wait_for_speakers: bool) -> None:
        super().__init__(timings)
        self._wait = wait_for_speakers

    def show(self, event: Event, line: Line | None) -> None:
        if isinstance(event, Listening):
            self.tell(f"Listening to {' and '.join(event.sources)}.")
        if line is None or not line.closed:
            return
        if (self._wait and not line.pending) or (not self._wait and not line.enriched):
            print(printable(join_words([line.text, line.timing if self._timings else ""])), flush=True)
        if line.translation:
            print(printable(f"→ {line.translation}"), flush=True)


class TerminalView(View):
    """Finished lines scroll away as in any terminal. Below them are the words under way and a level meter."""

    def __init__(self, timings: bool, controls: Controls, keys: bool) -> None:
        super().__init__(timings)
        self._controls, self._keys = controls, keys
        self._live: Live | None = None
        self._printed = 0
        self._partials: dict[str | None, str] = {}
        self._levels: dict[str | None, float] = {}

    def show(self, event: Event, line: Line | None) -> None:
        from rich.live import Live

        match event:
            case Listening():
                self._live = Live(auto_refresh=False, transient=True)
                self._live.start()
                self.tell(f"Listening to {' and '.join(event.sources)}.")
            case Partial():
                self._partials[event.source] = event.text
            case Final():
                self._partials[event.source] = ""
            case Level():
                self._levels[event.source] = event.decibels
        if self._live:
            lines = self._log.lines
            while unprinted := lines[self._printed :]:
                crowded = len(unprinted) > self._live.console.height // 4
                if not unprinted[0].closed or (unprinted[0].pending and not crowded):
                    break
                self._live.console.print(self._laid_out(unprinted[:1]))
                self._printed += 1
            self._live.update(self._laid_out(lines[self._printed :], under_way=True), refresh=True)

    def tell(self, text: str) -> None:
        if self._live:
            self._live.console.print(_text(text, "bold yellow"))
        else:
            complain(text)

    def close(self) -> None:
        if live := self._live:
            self._live = None
            live.stop()
            if rest := self._log.lines[self._printed :]:
                live.console.print(self._laid_out(rest))

    def _laid_out(self, lines: list[Line], under_way: bool = False) -> "Group":
        from rich.console import Group
        from rich.table import Table

        table, partials = Table.grid(padding=(0, 2)), dict(self._partials) if under_way else {}
        table.add_column(style="dim", justify="right", width=7)
        table.add_column(overflow="fold")
        for line in lines:
            text = _text(line.text, "yellow" if line.gap else "")
            if not line.closed:
                text += _text(f" {partials.pop(line.source, '')}", "dim italic")
            elif self._timings:
                text += _text(f" {line.timing}", "dim")
            table.add_row(line.clock, text)
            if line.translation:
                table.add_row("→", _text(line.translation, "cyan"))
        for source, partial in partials.items():
            if partial:
                table.add_row("", _text(f"{source}: {partial}" if source else partial, "dim italic"))
        return Group(table, _text(self._status(), "dim")) if under_way else Group(table)

    def _status(self) -> str:
        meters = []
        for source, decibels in self._levels.items():
            cells = round(_METER_CELLS * max(1 - 1.5 * decibels / FLOOR_DB, 0))
            meters.append(f"{source or 'Level'} {'█' * min(cells, _METER_CELLS):·<{_METER_CELLS}}")
        paused = self._controls.paused
        state = "Finishing" if self._controls.stopped else "Paused" if paused else "Listening"
        keys = f"Enter {'resumes' if paused else 'pauses'}, " if self._keys else ""
        return "\n" + "   ".join([state, *meters, f"{keys}Ctrl+C stops"])


def _text(text: str, style: str) -> "Text":
    from rich.text import Text

    return Text.assemble((printable(text), style))
