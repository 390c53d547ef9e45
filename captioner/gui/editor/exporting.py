"""Writing what the editor shows to the user's files."""

from pathlib import Path

from captioner.domain.errors import UsageError
from captioner.editing.display import Display
from captioner.gui import kit
from captioner.gui.editor.workspace import Workspace
from captioner.storage import history
from captioner.storage.documents import SUFFIX
from captioner.subtitles.writing import FORMATS

EXPORTS = {**FORMATS, SUFFIX[1:]: "Captioner document"}


class Exporter:
    def __init__(self, page: kit.Page, space: Workspace) -> None:
        self._page, self._space = page, space
        self._last: dict[object, Path] = {}  # by what viewers see, so that no language replaces another
        space.opened.connect(lambda: self._last.clear())

    def export(self, suffix: str) -> None:
        display = self._space.editor.display
        kinds = f"{EXPORTS[suffix]} (*.{suffix})"
        if path := kit.choose_save(self._page, "Export", self._suggested(display, suffix), kinds):
            # The dialog takes the "de" of talk.de for a suffix.
            if path.suffix[1:].lower() not in EXPORTS and (path := path.with_name(f"{path.name}.{suffix}")).exists():
                raise UsageError(f"{path} exists already. Choose it by its full name to replace it.")
            self._write(path)

    def export_again(self) -> None:
        """To the same file, unless another program has changed it."""
        editor = self._space.editor
        path = self._last.get(_version(editor.display))
        if path and (not path.exists() or editor.document.stands_for(path)):
            self._write(path)
        else:
            known = named.suffix[1:].lower() if (named := path or editor.document.source) else ""
            self.export(known if known in EXPORTS else "srt")

    def _suggested(self, display: Display, suffix: str) -> Path:
        document = display.document
        if last := self._last.get(_version(display)):
            return last.with_suffix(f".{suffix}")
        named = document.source or document.media
        named = Path(document.title.replace("/", "-") + ".x") if not named or history.within(named) else named
        stem = named.stem
        if display.show != "original" and document.translated_to:
            stem = stem.removesuffix(f".{document.language}").removesuffix(f".{document.translated_to}")
            stem += f".{document.translated_to}"
        return named.with_name(f"{stem}.{suffix}")

    def _write(self, path: Path) -> None:
        editor, page = self._space.editor, self._page
        display = editor.display

        def done(_: object) -> None:
            page.say(f"Exported to {path}", "success", ("Show in folder", lambda: kit.reveal(path)))
            if editor is self._space.editor:
                self._last[_version(display)] = path
                self._space.attempt(lambda: editor.exported(path))

        kit.in_background(
            page, lambda: display.export(path, [editor.saver.path]), done, lambda text: page.say(text, "error")
        )


def _version(display: Display) -> object:
    return display.show, display.show != "original" and display.document.translated_to
