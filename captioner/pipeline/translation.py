"""Translates a stream of segments, a whole sentence at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import regex

from captioner.domain.choices import Choices
from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.events import Notice, Progress, emit
from captioner.domain.languages import in_wrong_script, language_name
from captioner.domain.text import join_words, split_words
from captioner.domain.transcript import Segment, spread_words, text_of
from captioner.extension import Translator, TranslatorSpec
from captioner.models import catalogue
from captioner.pipeline.guard import without_loops
from captioner.pipeline.priority import give_way
from captioner.pipeline.sentences import LONGEST, Gatherer, sentence_spans
from captioner.pipeline.systems import pick_system, pick_translator, split_system

_BROKEN = regex.compile(r"\ufffd[\ufffd\p{M}]*|(?<!\S)\p{M}+")  # half a character, or a mark with no letter under it


class Translation:
    """One for each stream. Without a target language, segments pass through as they are."""

    def __init__(self, choices: Choices) -> None:
        self._choices = choices
        self._gatherer = Gatherer()
        self._translators: dict[str, Translator | None] = {}

    @property
    def pending(self) -> bool:
        return self._gatherer.held is not None

    def warm_up(self, language: str | None = None) -> None:
        """Load the translator for speech in `language`, or in the chosen language, or else the one that was named."""
        if self._choices.translate_to and (language := language or self._choices.language):
            system = pick_system(self._choices, language)
            if system.translator:
                self._translator(system.via or language)
        elif named := split_system(self._choices)[1]:
            catalogue.load(TranslatorSpec, named, self._choices)

    def push(self, segments: Iterable[Segment]) -> list[Segment]:
        """The sentences that are now complete, each as one segment with its translation."""
        return self._translated(list(self._gatherer.add(segments))) if self._choices.translate_to else list(segments)

    def flush(self) -> list[Segment]:
        """What is held of an unfinished sentence."""
        return self._translated(self._gatherer.flush())

    def whole(self, segments: Iterable[Segment]) -> list[Segment]:
        """A stream that has ended, with progress."""
        return self._translated([*self._gatherer.add(segments), *self._gatherer.flush()], task="Translating")

    def sentences(self, texts: Sequence[str], source: str, task: str | None = None) -> dict[str, str]:
        """Translations by sentence. Those that the translator fails on are left out."""
        translator, target = self._translator(source), self._choices.translate_to
        if translator is None or target is None:
            return {}
        found = {text: text for text in texts if not any(map(str.isalpha, text)) or len(text) > 2 * LONGEST}
        # Sentences of like length share a batch, so that little is padded.
        wanted = sorted((text for text in dict.fromkeys(texts) if text not in found), key=len)
        done, total, failed = 0, sum(map(len, wanted)), []
        step = translator.batch_size
        for at in range(0, len(wanted), step):
            batch = wanted[at : at + step]
            if task:
                emit(Progress(task, done, total))
                give_way()
            results = translator.translate([_unshouted(text) for text in batch], source, target)
            if len(results) != len(batch):
                raise CaptionerError("The translator did not give one result for each sentence. Tell its author.")
            for text, result in zip(batch, results, strict=True):
                result = _tidied(result, text)
                if result and (not in_wrong_script(result, target) or _is_name(result, text)):
                    found[text] = result
                else:
                    failed.append(text)
            done += sum(map(len, batch))
        if task and wanted:
            emit(Progress(task, total, total))
        if failed:
            _report(failed, target, hopeless=bool(task) and len(failed) == len(wanted))
        return found

    def _translated(self, segments: list[Segment], task: str | None = None) -> list[Segment]:
        by_language: dict[str, dict[int, list[str]]] = {}
        for at, segment in enumerate(segments):
            if segment.translation is None and segment.text.strip():
                words = split_words(segment.text)
                texts = [join_words(words[start:end]) for start, end in sentence_spans(words)]
                by_language.setdefault(self._language_of(segment), {})[at] = texts
        for language, parts in by_language.items():
            found = self.sentences([text for texts in parts.values() for text in texts], language, task)
            for at, texts in parts.items():
                if any(text in found for text in texts):
                    segments[at] = replace(segments[at], translation=join_words(found.get(t, t) for t in texts))
        return segments

    def _language_of(self, segment: Segment) -> str:
        if language := segment.language or self._choices.language:
            return language
        raise UsageError("The language to translate from could not be told. Give it with --language.")

    def _translator(self, source: str) -> Translator | None:
        if source not in self._translators:
            name, target = pick_translator(self._choices, source), self._choices.translate_to
            translator = catalogue.load(TranslatorSpec, name, self._choices) if name else None
            if translator and target and not translator.supports(source, target):
                cause = f"{name} does not translate {language_name(source)} to {language_name(target)}."
                if not any(self._translators.values()):
                    raise UsageError(f"{cause} Leave out the translator to get one that does.")
                emit(Notice(f"The speech in {language_name(source)} is left untranslated. {cause}"))
                translator = None
            self._translators[source] = translator
        return self._translators[source]


def translate_segments(segments: Iterable[Segment], choices: Choices) -> list[Segment]:
    """One segment for each sentence, with its translation."""
    return Translation(choices).whole(segments) if choices.translate_to else list(segments)


def _unshouted(text: str) -> str:
    """Translators learn from ordinary prose, and garble capitals."""
    return text.capitalize() if text.isupper() and " " in text else text


def _tidied(translation: str, source: str) -> str:
    words = spread_words(split_words(_BROKEN.sub("", translation)), 0, 0)
    kept = without_loops(words)
    if len(kept) < len(words) and len(words) > 2 * len(split_words(source)):
        return text_of(kept)
    return " ".join(_BROKEN.sub("", translation).split())


def _is_name(translation: str, source: str) -> bool:
    """A lone word in Latin letters, such as a brand, may rightly stay as it is."""
    return translation.isascii() and len(source.split()) == len(translation.split()) == 1


def _report(failed: Sequence[str], target: str, hopeless: bool) -> None:
    if hopeless and len(failed) > 1:
        raise CaptionerError(f"The translator wrote no usable {language_name(target)}. Choose another translator.")
    count = "One sentence is" if len(failed) == 1 else f"{len(failed)} sentences are"
    emit(Notice(f"{count} left untranslated, as the translator gave no {language_name(target)} for: {failed[0][:60]}"))
