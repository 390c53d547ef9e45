"""The edits that can be made to a document. Cues are named by their index, and stay in order of their starts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Self

from captioner.domain.cues import BOTTOM_CENTRE, Cue, Run
from captioner.domain.errors import CaptionerError, UsageError
from captioner.editing import cutting, retiming
from captioner.editing.display import Display
from captioner.editing.finding import Hit, Search
from captioner.editing.opening import open_document
from captioner.editing.problems import Fix, Problem, all_fixed, problems
from captioner.editing.saving import Saver
from captioner.editing.undo import Revisions
from captioner.editing.words import spans, styles, with_runs, with_styles, with_text
from captioner.storage.documents import Document, digests
from captioner.subtitles.formats.common import clean, one_line
from captioner.subtitles.profiles import load_profile

_TOP_CENTRE = 8


class Editor(Revisions):
    def __init__(self, document: Document, path: Path | None = None) -> None:
        """`path` is where `document` is stored. Without one, saving adds it to the history."""
        super().__init__(document)
        self.saver = Saver(document, path)
        self._display = Display(document)

    @classmethod
    def open(cls, path: str | Path, media: str | Path | None = None, resume: bool = True) -> Self:
        """A document, a subtitle file or a recording. With `resume`, earlier edits of the same file come back."""
        return cls(*open_document(Path(path), Path(media) if media else None, resume))

    @property
    def display(self) -> Display:
        if (old := self._display).document is not self.document:
            same = old.document.profile == self.document.profile
            self._display = Display(self.document, old.rules.profile if same else None)
        return self._display

    def save(self) -> Path:
        return self.saver.save(self.document)

    def export(self, path: str | Path) -> None:
        self.display.export(Path(path), [self.saver.path])
        self.exported(Path(path))

    def exported(self, path: Path) -> None:
        """Opening that file again brings this document back, with its word times."""
        self.note(exports=self.document.exports | digests([path]))

    def set_text(self, index: int, text: str, typing: bool = False) -> None:
        """While `typing`, times come from the words as they were before the first key."""
        run = ("text", index) if typing else None
        self._splice("Typing", index, index + 1, [with_text(self.before_run(run)[self._valid(index)], text)], run)

    def set_translation(self, index: int, text: str, typing: bool = False) -> None:
        cue = replace(self.cues[self._valid(index)], translation=clean(text) or None)
        self._splice("Typing", index, index + 1, [cue], ("translation", index) if typing else None)

    def confirm_word(self, index: int, word: int) -> None:
        """It is no longer doubtful."""
        words = [span.word for span in spans(self.cues[self._valid(index)])]
        words[word] = replace(words[word], probability=None)
        self._each("Confirm word", [index], lambda cue: replace(cue, words=tuple(words)) if cue.words else cue)

    def toggle_italic(self, indices: Iterable[int]) -> None:
        """The cues become italic, unless all of them are."""
        indices = list(map(self._valid, indices))
        italic = not all(run.style.italic for index in indices for run in self.cues[index].styled())
        turned = cache(lambda style: style._replace(italic=italic))
        self._each("Italic", indices, lambda cue: with_runs(cue, [Run(t, turned(style)) for t, style in cue.styled()]))

    def toggle_italic_within(self, index: int, start: int, end: int) -> None:
        each = styles(cue := self.cues[self._valid(index)])
        italic = not all(style.italic for style in each[start:end])
        each[start:end] = [style._replace(italic=italic) for style in each[start:end]]
        self._splice("Italic", index, index + 1, [with_styles(cue, each)])

    def toggle_top(self, indices: Iterable[int]) -> None:
        other = {BOTTOM_CENTRE: _TOP_CENTRE}
        self._each("Position", indices, lambda cue: replace(cue, position=other.get(cue.position, BOTTOM_CENTRE)))

    def rewrap(self, indices: Iterable[int]) -> None:
        self._each("Break lines", indices, lambda cue: cutting.rewrapped(cue, self.display.rules))

    def split(self, index: int, word: int, translated_word: int | None = None) -> None:
        """The word of that index opens a new cue. A translation is cut in proportion, or at `translated_word`."""
        halves = cutting.split(self.cues[self._valid(index)], word, self.display.rules, translated_word)
        self._splice("Split", index, index + 1, halves)

    def merge(self, first: int, last: int | None = None) -> None:
        """By default, with the next cue."""
        last = first + 1 if last is None else last
        if not 0 <= first < last < len(self.cues):
            raise UsageError("There is no cue to merge with. Select two or more.")
        self._splice("Merge", first, last + 1, [cutting.merged(self.cues[first : last + 1], self.display.rules)])

    def pass_word(self, index: int, forward: bool) -> None:
        """Give the last word to the next cue, or the first word to the previous one."""
        first, rules = index - (not forward), self.display.rules
        if not 0 <= first < len(self.cues) - 1 or (count := len(spans(self.cues[index]))) < 2:
            raise UsageError(
                "A word can move only to a neighbouring cue, and not if it is the only one. Merge instead."
            )
        a, b = self.cues[first : first + 2]
        left, right = cutting.split(replace(self.cues[index], translation=None), count - 1 if forward else 1, rules)
        groups = ([left], [right, b]) if forward else ([a, left], [right])
        new = [
            replace(
                cutting.merged([replace(c, speaker=old.speaker) for c in group], rules), translation=old.translation
            )
            for group, old in zip(groups, (a, b), strict=True)
        ]
        self._splice("Move word", first, first + 2, new)

    def insert(self, start_ms: int, end_ms: int, text: str = "") -> int:
        """Returns the new cue's index."""
        cue = retiming.retimed(Cue(0, 0, clean(text)), start_ms, end_ms)
        self.change("Insert", [*self.cues, cue])
        return retiming.index_at(self.cues, start_ms)

    def delete(self, indices: Iterable[int]) -> None:
        gone = set(map(self._valid, indices))
        self.change("Delete", [cue for index, cue in enumerate(self.cues) if index not in gone])

    def retime(self, index: int, start_ms: int | None = None, end_ms: int | None = None) -> int:
        """Returns the cue's index afterwards."""
        cue = self.cues[self._valid(index)]
        start_ms, end_ms = cue.start_ms if start_ms is None else start_ms, cue.end_ms if end_ms is None else end_ms
        self._splice("Retime", index, index + 1, [cue := retiming.retimed(cue, start_ms, end_ms)])
        return index if self.cues[index] == cue else self.cues.index(cue)

    def snap(self, index: int, time_ms: int, is_end: bool, reach_ms: float = 100) -> int:
        """Where an edge of the cue should go: to a word or a neighbour within reach, or else to a frame."""
        limits = self.display.rules.of(None)
        return retiming.snapped(self.cues, index, time_ms, is_end, reach_ms, limits, self.document.frame_rate)

    def fit_to_words(self, indices: Iterable[int]) -> None:
        """From the frame of the first word to that of the last."""
        self._each("Snap to words", indices, lambda cue: retiming.fitted(cue, self.document.frame_rate))

    def shift(self, by_ms: int, indices: Iterable[int] | None = None) -> None:
        chosen = range(len(self.cues)) if indices is None else sorted(set(map(self._valid, indices)))
        moved = dict(zip(chosen, retiming.stretched([self.cues[index] for index in chosen], 1, by_ms), strict=True))
        self.change("Shift", map(moved.get, range(len(self.cues)), self.cues))

    def sync(self, first: tuple[int, int], second: tuple[int, int]) -> None:
        """Each point is a time as it is now and as it should be. All other times follow in proportion."""
        if (second[0] - first[0]) * (second[1] - first[1]) <= 0:
            raise UsageError("The two points must be apart, and in the same order before and after. Check the times.")
        factor = (second[1] - first[1]) / (second[0] - first[0])
        self.change("Sync", retiming.stretched(self.cues, factor, first[1] - first[0] * factor))

    def change_frame_rate(self, old: float, new: float) -> None:
        """For a video whose frames are the same, but play at another rate."""
        old, new = retiming.exact_rate(old), retiming.exact_rate(new)
        self.change("Change frame rate", retiming.stretched(self.cues, old / new, 0), frame_rate=new)

    def replace_text(self, search: Search | str, new: str, only: Hit | None = None) -> int:
        """In originals and translations. Returns how many places were changed."""
        search = Search(search) if isinstance(search, str) else search
        results = [
            search.replaced(cue, new, only) if only is None or only.cue == index else (cue, 0)
            for index, cue in enumerate(self.cues)
        ]
        self.change("Replace", [cue for cue, _ in results])
        return sum(count for _, count in results)

    def set_speaker(self, indices: Iterable[int], name: str | None) -> None:
        self._each("Speaker", indices, lambda cue: replace(cue, speaker=one_line(name or "") or None))

    def rename_speakers(self, names: dict[str, str], labels: bool | None = None) -> None:
        """From old names to new. Giving two speakers one name merges them. `labels` shows them to viewers."""
        new: dict[str | None, str | None] = {old: one_line(name) or None for old, name in names.items() if old != name}
        cues = [replace(cue, speaker=new[cue.speaker]) if cue.speaker in new else cue for cue in self.cues]
        self.change("Speakers", cues, labels=self.document.labels if labels is None else labels)

    def set_rules(self, profile: str | None, language: str | None, frame_rate: float | None) -> None:
        """What the cues are checked against. They are not changed."""
        load_profile(profile)
        old, rate = self.document.language, frame_rate and retiming.exact_rate(frame_rate)
        cues = [replace(cue, language=language) if cue.language and cue.language == old else cue for cue in self.cues]
        self.change("Rules", cues, profile=profile, language=language, frame_rate=rate)

    def reflow(self, profile: str | None = None) -> None:
        """Cut the same words into new cues that suit the profile."""
        profile = profile or self.document.profile
        cues = cutting.reflowed(self.display.subtitles, load_profile(profile), self.display.show == "both")
        self.change("Re-flow", cues, profile=profile)

    def problems(self, index: int) -> list[Problem]:
        return problems(self.display, self._valid(index))

    def fix(self, fix: Fix) -> None:
        self._splice(fix.label, fix.start, fix.stop, fix.cues)

    def fix_all(self) -> None:
        self.change("Fix all", all_fixed(self.document))

    def exchange(self, label: str, old: Sequence[Cue], new: Sequence[Cue], **details: object) -> None:
        """Put in the result of a job that was given `old`. Edits of other cues that were made meanwhile are kept."""
        gone = set(map(id, old))
        kept = [cue for cue in self.cues if id(cue) not in gone]
        if len(kept) + len(old) != len(self.cues):
            raise CaptionerError("Those cues were edited meanwhile, so they were left as they are. Try again.")
        self.change(label, [*kept, *new], None, **details)

    def put_recognised(self, old: Sequence[Cue], new: Sequence[Cue]) -> None:
        """Cues that were recognised again take the speaker and the place on screen of those that they replace."""

        def like_old(cue: Cue) -> Cue:
            model = max(old, key=lambda other: min(cue.end_ms, other.end_ms) - max(cue.start_ms, other.start_ms))
            return replace(cue, speaker=cue.speaker or model.speaker, position=model.position)

        self.exchange("Recognise again", old, list(map(like_old, new)) if old else new)

    def add_translations(self, translated: Sequence[Cue], language: str, keep: bool = False) -> int:
        """Each cue takes the translation of its own text, unless it has one to `keep`. Returns how many did."""
        by_text = {cue.text: cue.translation for cue in translated}
        by_place = {(cue.start_ms, cue.text): cue.translation for cue in translated}
        cues, count = list(self.cues), 0
        for index, cue in enumerate(cues):
            if not (keep and cue.translation):
                text = by_place.get((cue.start_ms, cue.text), by_text.get(cue.text)) or None
                cues[index], count = replace(cue, translation=text), count + bool(text)
        self.change("Translate", cues, translated_to=language)
        return count

    def _valid(self, index: int) -> int:
        if not 0 <= index < len(self.cues):
            raise UsageError(f"There is no cue with the index {index}. There are {len(self.cues)}, counted from 0.")
        return index

    def _splice(self, label: str, start: int, stop: int, new: Iterable[Cue], run: object = None) -> None:
        self.change(label, (*self.cues[:start], *new, *self.cues[stop:]), run)

    def _each(self, label: str, indices: Iterable[int], changed: Callable[[Cue], Cue]) -> None:
        cues = list(self.cues)
        for index in set(indices):
            cues[index] = changed(cues[self._valid(index)])
        self.change(label, cues)
