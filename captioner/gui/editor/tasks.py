"""The editor's long jobs. They run in a worker while the editing goes on."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from captioner.domain.cues import Cue, Subtitles
from captioner.domain.errors import UsageError
from captioner.domain.transcript import Transcript
from captioner.editing.retiming import short_clock
from captioner.gui import kit
from captioner.gui.editor.asking import ask
from captioner.gui.editor.dialogs import frame_rates
from captioner.gui.editor.keeping import Keeper
from captioner.gui.editor.review import counted
from captioner.gui.editor.workspace import Workspace
from captioner.storage import history
from captioner.storage.files import check_output
from captioner.subtitles.profiles import DEFAULT_PROFILE, profile_names

_CONTEXT = 4  # cues on each side, over which a sentence may run


class Tasks:
    def __init__(self, page: kit.Page, space: Workspace, keeper: Keeper) -> None:
        self._page, self._space, self._keeper = page, space, keeper
        self._done: Callable[[Any], object] = lambda result: None
        self._for_document = False
        self.runner = page.job_runner()
        self.runner.finished.connect(lambda result: space.attempt(lambda: self._done(result)))
        space.opened.connect(lambda: self.runner.cancel() if self._for_document else None)

    def _start(
        self, job: str, done: Callable[[Any], object], *args: object, edits: bool = True, **named: object
    ) -> None:
        """The result of a job that `edits` is only for the document that is open now."""
        if self.runner.busy:
            raise UsageError("Another job is still running here. Wait for it, or cancel it.")
        editor, self._for_document = self._space.editor, edits
        self._done = lambda result: done(result) if self._space.editor is editor or not edits else None
        self._page.banner.clear()
        self.runner.start(f"captioner.{job}", *args, **named)

    def _media(self) -> Path:
        if not (media := self._space.playback.media):
            raise UsageError("This needs the recording. Choose Tools, then Locate the recording.")
        return media

    def recognise_again(self) -> None:
        space, editor, media = self._space, self._space.editor, self._media()
        if space.span or not space.cues:
            start, end = space.span or (0, editor.document.duration_ms or space.playback.duration_ms)
            old = [cue for cue in space.cues if cue.start_ms < end and cue.end_ms > start]
            start, end = min([start, *(cue.start_ms for cue in old)]), max([end, *(cue.end_ms for cue in old)])
        elif space.rows[-1] - space.rows[0] >= len(space.rows):
            raise UsageError("The selected cues must follow one another. Select a single run of them.")
        else:
            old = [space.cues[row] for row in space.rows]
            start, end = old[0].start_ms, max(cue.end_ms for cue in old)
        form = kit.ChoicesForm(("model", "language", "vocabulary"), remember="editor")
        form.set_values(language=(old[0].language if old else None) or editor.document.language)

        def done(cues: tuple[Cue, ...]) -> None:
            editor.put_recognised(old, cues)
            space.select(next(row for row, cue in enumerate(space.cues) if cue.start_ms >= cues[0].start_ms))
            lost = " They have no translation yet." if any(cue.translation for cue in old) else ""
            self._page.say(f"Recognised again as {counted(len(cues), 'cue')}.{lost}", "success")

        def run() -> None:
            details: dict[str, Any] = {"track": editor.document.track, "profile": editor.document.profile}
            self._start("jobs.recognise_again:recognise_again", done, media, start, end, **details, **form.values())

        note = f"From {short_clock(start)} to {short_clock(end)}. Undo brings back what is there now."
        ask(self._page, "Recognise again", note, {"": form}, "Recognise", run)

    def translate(self) -> None:
        editor = self._space.editor
        self._space.current()
        form = kit.ChoicesForm(("language", "translate_to", "translator"), remember="editor-translate")
        form.set_values(language=editor.document.language)
        if editor.document.translated_to:
            form.set_values(translate_to=editor.document.translated_to)
        keep = QCheckBox("Keep the translations that are there")
        keep.setChecked(True)

        def run() -> None:
            if not (target := form.values()["translate_to"]):
                raise UsageError("Choose the language to translate into.")
            keeping = keep.isChecked() and target == editor.document.translated_to

            def done(result: Subtitles) -> None:
                count = editor.add_translations(result.cues, target, keeping)
                self._page.say(f"{counted(count, 'cue')} translated.", "success")

            subtitles, profile = editor.display.subtitles, editor.document.profile
            if keeping:
                subtitles = replace(subtitles, cues=_around_untranslated(subtitles.cues))
            self._start("jobs.translate:translate_subtitles", done, subtitles, profile=profile, **form.values())

        fields: dict[str, QWidget] = {"": kit.boxed(kit.column(form, *[keep] * editor.display.translated))}
        ask(self._page, "Translate", "Each cue keeps its times and its original text.", fields, "Translate", run)
        form.translate_to.setFocus()

    def choose_rules(self) -> None:
        editor, document = self._space.editor, self._space.editor.document
        current = document.profile or DEFAULT_PROFILE
        profile = kit.combo({name: name for name in (*profile_names(), current)}, current)
        language = kit.LanguageBox("Guess from the script")
        language.set_value(document.language)
        rate = kit.combo({"Not known": None, **frame_rates(document.frame_rate)}, document.frame_rate)
        reflow = QCheckBox("Re-flow: cut the same words into new cues that suit these rules")

        def apply() -> None:
            if reflow.isChecked() and self.runner.busy:
                raise UsageError("Another job is still running here. Wait for it, or cancel it.")
            editor.set_rules(profile.currentData(), language.value, rate.currentData())
            if reflow.isChecked():
                self.reflow()

        fields = {"Profile": profile, "Language": language, "Frame rate": rate, "": reflow}
        ask(self._page, "Rules", "Cues are checked against these as you type.", fields, "Apply", apply)

    def reflow(self) -> None:
        editor, old = self._space.editor, self._space.cues

        def done(cues: tuple[Cue, ...]) -> None:
            editor.exchange("Re-flow", old, cues)
            self._page.say(f"Re-flowed into {counted(len(cues), 'cue')}.", "success")

        both = editor.display.show == "both"
        self._start("editing.cutting:reflowed", done, editor.display.subtitles, editor.document.profile, both)

    def fix_all(self) -> None:
        editor, old = self._space.editor, self._space.cues

        def done(cues: tuple[Cue, ...]) -> None:
            changed = len(set(old).difference(cues))
            editor.exchange("Fix all", old, cues)
            self._page.say(f"{counted(changed, 'cue')} changed. F7 goes to any problem that is left.", "success")

        self._start("editing.problems:all_fixed", done, editor.document)

    def align(self, recording: Path | None = None, text: Path | None = None) -> None:
        media, script = kit.PathPicker("Recording", kit.MEDIA_FILTER), kit.PathPicker("Script")
        media.set_path(recording or self._space.playback.media)
        script.set_path(text)
        form = kit.ChoicesForm(("model", "language"), remember="editor")

        def run() -> None:
            if not (media.path and script.path):
                raise UsageError("Choose both the recording and its script.")
            self._start("jobs.align:align", self._open_aligned, media.path, script.path, edits=False, **form.values())

        note = "The script is plain text, or subtitles whose times are wrong. Its words are kept exactly."
        ask(self._page, "Time a script", note, {"Recording": media, "Script": script, "": form}, "Time it", run)

    def try_sample(self) -> None:
        sample, choices = kit.sample_copy(), kit.ChoicesForm(("model", "language"))
        choices.set_values(language="en")

        def done(transcript: Transcript) -> None:
            self._keeper.open(history.record(transcript, sample))

        self._start("jobs.transcribe:transcribe", done, sample, edits=False, **choices.values())

    def _open_aligned(self, aligned: Any) -> None:
        self._keeper.open(aligned.entry, notices=self._page.banner.text.splitlines())

    def embed(self, burn: bool) -> None:
        media, page = self._media(), self._page
        suffix = media.suffix if media.suffix.lower() in (".mp4", ".mov", ".mkv", ".webm") else ".mkv"
        title = "Video with the subtitles burnt in" if burn else "Video with a subtitle track"
        suggested = media.with_name(f"{media.stem}.{'burnt' if burn else 'subtitled'}{suffix}")
        if output := kit.choose_save(page, title, suggested, "Video (*.mp4 *.mov *.mkv *.webm)"):
            check_output(output, [media])

            def done(path: Path) -> None:
                page.say(f"Wrote {path}", "success", ("Show in folder", lambda: kit.reveal(path)))

            seen = self._space.editor.display.all_seen()
            self._start("jobs.embed:embed", done, media, seen, output, edits=False, burn=burn)


def _around_untranslated(cues: Sequence[Cue]) -> tuple[Cue, ...]:
    missing = [row for row, cue in enumerate(cues) if cue.text and not cue.translation]
    if not missing:
        raise UsageError("Every cue has a translation. To make them afresh, do not keep them.")
    rows = {near for row in missing for near in range(row - _CONTEXT, row + _CONTEXT + 1)}
    return tuple(cue for row, cue in enumerate(cues) if row in rows)
