"""Every command of the editor, with its menu and its keys."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from captioner.gui.editor import dialogs
from captioner.gui.editor.actions import Actions
from captioner.gui.editor.exporting import EXPORTS, Exporter

if TYPE_CHECKING:
    from captioner.gui.editor.page import EditorPage


class Command(NamedTuple):
    name: str
    keys: str
    act: Callable[[], object]


def menus(page: "EditorPage") -> dict[str, list[Command | None]]:
    """None stands for a dividing line. All keys work while typing."""
    space, form, review, tasks, keeper = page.space, page.form, page.review, page.tasks, page.keeper
    do, playback, find = Actions(space, form), space.playback, page.find_bar
    exporter = Exporter(page, space)

    def selected() -> str:
        start, end = form.text.selection
        return space.cue.text[start:end] if space.cue and form.text.hasFocus() else ""

    return {
        "&Edit": [
            Command("Undo", "Ctrl+Z", do.undo),
            Command("Redo", "Ctrl+Shift+Z;Ctrl+Y", do.redo),
            None,
            Command("Split at the cursor", "Ctrl+Return;Ctrl+Enter", do.split),
            Command("Merge with the next", "Ctrl+M", do.merge),
            Command("Insert a cue", "F9", do.insert),
            Command("Delete the selected cues", "Ctrl+Shift+Del", do.delete),
            Command("Move the first word back", "Ctrl+Up", lambda: space.editor.pass_word(space.row, False)),
            Command("Move the last word on", "Ctrl+Down", lambda: space.editor.pass_word(space.row, True)),
            None,
            Command("Break the lines again", "Ctrl+B", lambda: space.editor.rewrap(space.rows)),
            Command("Italic", "Ctrl+I", do.italic),
            Command("Top or bottom of the picture", "Ctrl+T", lambda: space.editor.toggle_top(space.rows)),
            Command("Copy the selected cues' text", "Ctrl+Shift+C", do.copy),
            None,
            Command("Find…", "Ctrl+F", lambda: find.present(selected())),
            Command("Replace…", "Ctrl+H", lambda: find.present(selected(), replacing=True)),
            Command("Find the next", "F3", find.find_next),
            Command("Find the previous", "Shift+F3", partial(find.find_next, -1)),
        ],
        "&Timing": [
            Command("Start at the playhead", "F11", partial(do.edge_to_playhead, False)),
            Command("End at the playhead", "F12", partial(do.edge_to_playhead, True)),
            Command("Start a frame earlier", "Alt+Q", partial(do.nudge, False, -1)),
            Command("Start a frame later", "Alt+W", partial(do.nudge, False, 1)),
            Command("End a frame earlier", "Alt+A", partial(do.nudge, True, -1)),
            Command("End a frame later", "Alt+S", partial(do.nudge, True, 1)),
            Command("Snap to the words", "Alt+D", do.fit_to_words),
            None,
            Command("Shift…", "Ctrl+Shift+A", partial(dialogs.shift, page, space)),
            Command("Sync by two points…", "", partial(dialogs.sync, page, space)),
            Command("Change the frame rate…", "", partial(dialogs.change_frame_rate, page, space)),
        ],
        "&Play": [
            Command("Play or pause", "Ctrl+Space;Ctrl+P", playback.toggle),
            Command("Play the cue", "F5", space.play_cue),
            Command("Play the word at the cursor", "F4", form.play_word),
            Command("Loop the cue", "Ctrl+L", page.transport.toggle_loop),
            Command("Slower", "Ctrl+[", partial(page.transport.change_speed, -1)),
            Command("Faster", "Ctrl+]", partial(page.transport.change_speed, 1)),
            None,
            Command("Previous cue", "Alt+Up", lambda: space.select(space.row - 1)),
            Command("Next cue", "Alt+Down", lambda: space.select(space.row + 1)),
            Command("Back a second", "Alt+Left", partial(do.skip, -1000)),
            Command("On a second", "Alt+Right", partial(do.skip, 1000)),
            Command("Back a frame", "Alt+,", partial(do.step_frames, -1)),
            Command("On a frame", "Alt+.", partial(do.step_frames, 1)),
            Command("Go to…", "Ctrl+G", partial(dialogs.go_to, page, space)),
            None,
            Command("Zoom in", "Ctrl+=;Ctrl++", partial(page.waveform.zoom, 1.5)),
            Command("Zoom out", "Ctrl+-", partial(page.waveform.zoom, 1 / 1.5)),
        ],
        "&Check": [
            Command("Next doubtful word", "F8", review.next_doubt),
            Command("Previous doubtful word", "Shift+F8", partial(review.next_doubt, -1)),
            Command("This word is right; go on", "Ctrl+K", review.confirm_word),
            None,
            Command("Next problem", "F7", review.next_problem),
            Command("Previous problem", "Shift+F7", partial(review.next_problem, -1)),
            Command("Fix this problem", "Ctrl+.", review.fix_first),
            Command("Fix all that can be fixed", "Ctrl+F7", tasks.fix_all),
            Command("List the problems…", "", partial(dialogs.list_problems, page, space, page.tally)),
            None,
            Command("Rules and re-flow…", "", tasks.choose_rules),
        ],
        "T&ools": [
            Command("Recognise the selection again…", "Ctrl+R", tasks.recognise_again),
            Command("Translate…", "", tasks.translate),
            Command("Speakers…", "F2", partial(dialogs.speakers, page, space)),
            None,
            Command("Locate the recording…", "", keeper.locate),
            Command("Time a script…", "", tasks.align),
            Command("Open…", "", page.browse),
            Command("Close the document", "Ctrl+W", lambda: keeper.close() if keeper.may_leave() else None),
        ],
        "E&xport": [
            Command("Export again", "Ctrl+S", exporter.export_again),
            None,
            *(
                Command(f"{name}…", "Ctrl+E" * (end == "srt"), partial(exporter.export, end))
                for end, name in EXPORTS.items()
            ),
            None,
            Command("Video with a subtitle track…", "", partial(tasks.embed, False)),
            Command("Video with the subtitles burnt in…", "", partial(tasks.embed, True)),
        ],
    }
