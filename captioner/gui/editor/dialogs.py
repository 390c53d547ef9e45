"""Edits that need a value or two."""

from PySide6.QtWidgets import QCheckBox, QHeaderView, QLineEdit, QTableWidgetItem, QWidget

from captioner.domain.errors import UsageError
from captioner.editing.retiming import FRAME_RATES, parse_time, short_clock
from captioner.gui import kit
from captioner.gui.editor.asking import ask
from captioner.gui.editor.review import counted
from captioner.gui.editor.tally import Tally
from captioner.gui.editor.workspace import Workspace

_MOST_LISTED = 2000


def frame_rates(*more: float | None) -> dict[str, float]:
    return {f"{round(rate, 3):g}": rate for rate in (*FRAME_RATES, *filter(None, more))}


def shift(parent: QWidget, space: Workspace) -> None:
    offset = space.playback.position_ms - space.current().start_ms
    amount = QLineEdit(f"{offset / 1000:+.3f}")
    scopes = {
        "All cues": None,
        "The selected cues": space.rows,
        "This cue and the later ones": range(space.row, len(space.cues)),
    }
    scope = kit.combo(dict.fromkeys(scopes))
    scope.setCurrentIndex(len(space.rows) > 1)
    amount.selectAll()
    ask(
        parent,
        "Shift",
        "A negative time makes cues earlier. The time offered puts the selected cue at the playhead.",
        {"Seconds": amount, "Move": scope},
        "Shift",
        lambda: space.editor.shift(parse_time(amount.text()), scopes[scope.currentText()]),
    )


def sync(parent: QWidget, space: Workspace) -> None:
    space.current()
    rows = (space.rows[0], space.rows[-1]) if len(space.rows) > 1 else (0, len(space.cues) - 1)
    fields = {
        f"{place} point {state}": QLineEdit(short_clock(space.cues[row].start_ms))
        for place, row in zip(("Early", "Late"), rows, strict=True)
        for state in ("is at", "should be at")
    }

    def apply() -> None:
        a, b, c, d = (parse_time(box.text()) for box in fields.values())
        space.editor.sync((a, b), (c, d))

    note = f"For cues that drift. The times offered are the starts of cues {rows[0] + 1} and {rows[1] + 1}."
    ask(parent, "Sync by two points", note, fields, "Sync", apply)


def change_frame_rate(parent: QWidget, space: Workspace) -> None:
    rate = space.editor.document.frame_rate
    old, new = kit.combo(frame_rates(rate), rate or FRAME_RATES[0]), kit.combo(frame_rates(rate), rate or 25.0)
    ask(
        parent,
        "Change the frame rate",
        "For a video that has the same frames but plays them faster or slower.",
        {"The cues were made for": old, "The video plays at": new},
        "Change",
        lambda: space.editor.change_frame_rate(old.currentData(), new.currentData()),
    )


def speakers(parent: QWidget, space: Workspace) -> None:
    editor = space.editor
    if not editor.display.speakers:
        raise UsageError("No cue has a speaker yet. Select cues and type a name in the Speaker box.")
    boxes = {name: QLineEdit(name) for name in editor.display.speakers}
    labels = QCheckBox("Show the name when the speaker changes")
    labels.setChecked(editor.document.labels)
    next(iter(boxes.values())).selectAll()

    def apply() -> None:
        editor.rename_speakers({name: box.text() for name, box in boxes.items()}, labels.isChecked())

    ask(parent, "Speakers", "Give two speakers the same name to merge them.", {**boxes, "": labels}, "Rename", apply)


def go_to(parent: QWidget, space: Workspace) -> None:
    place = QLineEdit(placeholderText="128, or 12:30")

    def apply() -> None:
        if place.text().strip().isdecimal():
            space.select(int(place.text()) - 1)
        else:
            space.go_to(parse_time(place.text()))

    ask(parent, "Go to", "", {"Cue number or time": place}, "Go", apply)


def list_problems(parent: QWidget, space: Workspace, tally: Tally) -> None:
    display = space.editor.display
    found = [(row, text) for row in range(len(space.cues)) for text in tally.of(row).broken.values()]
    note = f"Against the rules of {display.rules.profile.title}."
    note += f" The first {_MOST_LISTED:,} are listed." if len(found) > _MOST_LISTED else ""
    dialog, table = (
        kit.Dialog(parent, counted(len(found), "problem"), note),
        kit.table(["Cue", "Start", "Problem"], "Problems"),
    )
    table.setRowCount(min(len(found), _MOST_LISTED))
    for line, (row, message) in enumerate(found[:_MOST_LISTED]):
        for column, text in enumerate((str(row + 1), short_clock(space.cues[row].start_ms), message)):
            table.setItem(line, column, QTableWidgetItem(text))
    table.horizontalHeader().resizeSections(QHeaderView.ResizeMode.ResizeToContents)
    table.selectRow(0)

    def go() -> None:
        if found:
            space.select(found[max(table.currentRow(), 0)][0])
        dialog.accept()

    table.doubleClicked.connect(go)
    dialog.body.addWidget(table)
    dialog.add_button("Close", dialog.reject)
    dialog.add_button("Go to the cue", go, primary=True)
    dialog.resize(700, 460)
    dialog.present()
