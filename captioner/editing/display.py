"""What a viewer sees of each cue. The editor's picture and every export come from here, so they cannot differ."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from operator import attrgetter
from pathlib import Path

from captioner.domain.cues import Cue, Run, Subtitles, unwrapped
from captioner.editing.cutting import wrapped
from captioner.editing.words import as_translated, with_runs, with_text
from captioner.storage.documents import SUFFIX, Document, save_document
from captioner.storage.files import check_output
from captioner.subtitles.building import Rules
from captioner.subtitles.profiles import ProfileChoice
from captioner.subtitles.showing import chosen_show
from captioner.subtitles.writing import format_of, write_subtitles


class Display:
    """Of one state of a document. Cues keep their number and their times."""

    def __init__(self, document: Document, profile: ProfileChoice = None) -> None:
        self.document, self.cues = document, document.cues or ()
        self.subtitles = Subtitles(
            self.cues,
            document.language,
            document.translated_to,
            document.duration_ms,
            document.frame_rate,
            document.native,
        )
        self.rules = Rules(self.subtitles, profile or document.profile)

    @cached_property
    def show(self) -> str:
        return chosen_show(self.subtitles, self.document.show) if self.translated else "original"

    @cached_property
    def speakers(self) -> list[str]:
        return list(filter(None, dict.fromkeys(map(attrgetter("speaker"), self.cues))))

    @cached_property
    def translated(self) -> bool:
        return any(map(attrgetter("translation"), self.cues))

    def sides(self, cue: Cue, previous: Cue | None) -> list[Cue]:
        """The original, the translation or both, each as a cue. A speaker's name opens the first."""
        sides = [cue]
        if self.show != "original" and cue.translation:
            translated = replace(as_translated(cue), language=self.rules.translated.language)
            both = self.show == "both" and unwrapped(cue.translation) != unwrapped(cue.text)
            sides = [cue, translated] if both and cue.text else [translated]
        opens_turn = cue.speaker != (previous and previous.speaker)
        if self.document.labels and cue.speaker and opens_turn and sides[0].text and len(self.speakers) > 1:
            limits = self.rules.of(sides[0].language)
            text = f"{limits.labelled(cue.speaker)} {sides[0].text}"
            sides[0] = with_text(sides[0], text if limits.fits(text) else wrapped(text, limits))
        return sides

    def seen(self, index: int) -> Cue:
        cue, *others = self.sides(self.cues[index], self.cues[index - 1] if index else None)
        for below in others:
            stacked = replace(cue, text=f"{cue.text}\n{below.text}", words=())
            cue = with_runs(stacked, (*cue.styled(), Run("\n"), *below.styled()))
        return replace(cue, translation=None) if cue.translation else cue

    def all_seen(self) -> Subtitles:
        language = self.document.translated_to if self.show == "translation" else self.document.language
        cues = tuple(map(self.seen, range(len(self.cues))))
        return replace(self.subtitles, cues=cues, language=language, translated_to=None)

    def export(self, path: Path, inputs: Sequence[Path] = ()) -> None:
        """In the format of the suffix. Text, TSV and JSON have places of their own for speakers and translations."""
        check_output(path, [*inputs, *filter(None, [self.document.media])])
        if path.suffix.lower() == SUFFIX:
            save_document(self.document, path)
        elif format_of(path) in ("txt", "tsv", "json"):
            cues = tuple(cue for cue in self.cues if cue.text or cue.translation)
            write_subtitles(path, replace(self.subtitles, cues=cues), show=self.show)
        else:
            write_subtitles(path, self.all_seen(), show="original", labels=False)
