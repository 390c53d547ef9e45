import random
from contextlib import suppress

import pytest

from captioner.domain.cues import Cue, Run, Style
from captioner.domain.errors import UsageError
from captioner.editing.editor import Editor
from captioner.storage.documents import load_document
from tests.support.editor import editor_of, many_cues

PIECES = [
    "word",
    "స్త్రీ",
    "今天天气",
    "😀",
    "<i>",
    "-->",
    "{\\an8}",
    "\n",
    "  ",
    "-Yes",
    "é",
    "a" * 50,
    "\x00",
    "…",
    "\ud800",
]


def random_edit(editor, chance):
    def text():
        return " ".join(chance.choices(PIECES, k=chance.randrange(6)))

    def fix():
        for problem in editor.problems(at)[:1]:
            if problem.fix:
                editor.fix(problem.fix)

    at, time = chance.randrange(len(editor.cues) or 1), chance.randrange(40_000)
    old = editor.cues[at].text if editor.cues else ""
    edits = [
        lambda: editor.set_text(at, text()),
        lambda: [editor.set_text(at, old[: chance.randrange(30)] + text(), typing=True) for _ in range(3)],
        lambda: editor.set_translation(at, text(), typing=True),
        lambda: editor.split(at, chance.randrange(5)),
        lambda: editor.merge(at, at + chance.randint(1, 2)),
        lambda: editor.pass_word(at, chance.random() < 0.5),
        lambda: editor.insert(time, time + chance.choice((1, 50, 3000)), text()),
        lambda: editor.delete([at]),
        lambda: editor.retime(at, time, time + chance.choice((1, 900, 9000))),
        lambda: editor.fit_to_words([at]),
        lambda: editor.shift(chance.randint(-2000, 2000), chance.choice((None, [at]))),
        lambda: editor.sync((0, 100), (30_000, 20_000 + time)),
        lambda: editor.change_frame_rate(*chance.sample((23.976, 25, 30), 2)),
        lambda: editor.replace_text(chance.choice(("ba", "a ", "天")), text()),
        lambda: editor.set_speaker([at], text()),
        lambda: editor.rename_speakers({"Speaker 1": text()}, chance.random() < 0.5),
        lambda: editor.toggle_italic_within(at, 2, 9),
        lambda: editor.toggle_italic([at]),
        lambda: editor.toggle_top([at]),
        lambda: editor.rewrap([at]),
        lambda: editor.reflow(chance.choice(("bbc", "dcmp", "netflix"))),
        lambda: editor.set_rules("bbc", chance.choice(("te", None)), 25),
        editor.fix_all,
        fix,
        editor.undo,
        editor.redo,
    ]
    with suppress(UsageError):
        chance.choice(edits)()


@pytest.mark.parametrize("seed", range(40))
def test_any_run_of_edits_undoes_to_the_start_and_survives_save_and_reopen(seed, tmp_path):
    styled = Cue(40_000, 43_000, "No word times", runs=(Run("No "), Run("word times", Style(bold=True))))
    editor, chance = editor_of(*many_cues(8), styled), random.Random(seed)
    start = editor.document

    for _ in range(40):
        random_edit(editor, chance)
        assert [cue.start_ms for cue in editor.cues] == sorted(cue.start_ms for cue in editor.cues)
        assert all(0 <= cue.start_ms < cue.end_ms for cue in editor.cues)
    end = editor.document

    assert Editor.open(editor.save()).document == end
    editor.display.export(tmp_path / "any.srt")
    steps = len(list(iter(editor.undo, None)))
    assert editor.document == start == load_document(editor.save())
    for _ in range(steps):
        editor.redo()
    assert editor.document == end
