"""Translating subtitles that exist, with their times kept."""

from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from captioner.domain.choices import Choices
from captioner.domain.cues import Subtitles
from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.events import Notice, emit
from captioner.domain.languages import NAMES, language_name
from captioner.domain.transcript import Transcript
from captioner.editing.display import Display
from captioner.extension import TranslatorSpec
from captioner.extension.registry import check_options, registry
from captioner.pipeline.text_language import text_language
from captioner.pipeline.translation import Translation, translate_segments
from captioner.pipeline.translation_cues import translate_cues
from captioner.storage.documents import Document
from captioner.storage.files import check_output
from captioner.subtitles.building import Content, Rules
from captioner.subtitles.lines import wrap
from captioner.subtitles.profiles import Limits, ProfileChoice, load_profile
from captioner.subtitles.reading import READABLE, read_content
from captioner.subtitles.showing import chosen_show
from captioner.subtitles.writing import format_of, write_subtitles

_HOLD_BOTH_TEXTS = ("json", "tsv", "txt")


def translate(
    source: str | Path,
    output: str | Path | None = None,
    *,
    show: str | None = None,
    profile: ProfileChoice = None,
    force: bool = False,
    **choices: Any,
) -> Path:
    """Write a subtitle file or JSON transcript in the language `translate_to`; talk.srt gives talk.de.srt.

    `show` is "translation" or "both". Cues keep their number and their times.
    """
    source, target, profile = Path(source), _target(Choices(**choices)), load_profile(profile)
    chosen_show(Subtitles(), show)
    if show == "original":
        raise UsageError("Showing the original alone would translate nothing. Show the translation, or both.")
    content = read_content(source)
    path = Path(output) if output else _beside(source, target)
    kind = format_of(path)
    check_output(path, [source])
    if path.exists() and not (output or force):
        raise CaptionerError(f"{path} exists already. Use --force to replace it, or -o for another name.")
    content = _translated(content, Choices(**choices), profile)
    if isinstance(content, Subtitles) and kind not in _HOLD_BOTH_TEXTS:
        content = _on_screen(content, profile, show)
    write_subtitles(path, content, profile=profile, show=show)
    return path


def translate_subtitles(subtitles: Subtitles, *, profile: ProfileChoice = None, **choices: Any) -> Subtitles:
    """The same cues, each with a translation on lines that obey the profile."""
    translated = _translated(subtitles, Choices(**choices), profile)
    assert isinstance(translated, Subtitles)
    return translated


def _target(choices: Choices) -> str:
    if not choices.translate_to:
        raise UsageError("No language to translate into was given. Add --translate-to, such as --translate-to de.")
    check_options(choices.options, registry().specs(TranslatorSpec).values())
    return choices.translate_to


def _beside(source: Path, target: str) -> Path:
    stem = Path(source.stem)
    name = stem.stem if stem.suffix[1:] in NAMES and stem.suffix[1:] != target else source.stem
    suffix = source.suffix.lower()
    return source.with_name(
        f"{name}.{target}{'.ass' if suffix == '.ssa' else suffix if suffix in READABLE else '.srt'}"
    )


def _translated(content: Content, choices: Choices, profile: ProfileChoice) -> Content:
    target = _target(choices)
    parts = content.cues if isinstance(content, Subtitles) else content.segments
    if not any(part.text.strip() for part in parts):
        raise CaptionerError("There is no text to translate. Choose a file with subtitles in it.")
    source = choices.language or text_language([part.text for part in parts], content.language)
    languages = [choices.language or part.language or source for part in parts]
    if set(languages) == {target}:
        raise UsageError(f"The text is in {language_name(target)} already. If it is not, say so with --language.")
    if isinstance(content, Transcript):
        pairs = zip(content.segments, languages, strict=True)
        segments = translate_segments((replace(one, language=code, translation=None) for one, code in pairs), choices)
        return replace(content, segments=tuple(segments), language=source, translated_to=target)
    content, translation, cues = replace(content, language=source, translated_to=target), Translation(choices), []
    for language, group in groupby(zip(content.cues, languages, strict=True), key=lambda pair: pair[1]):
        cues += translate_cues([cue for cue, _ in group], language, translation)
    limits = Rules(content, profile).translated
    return replace(content, cues=tuple(replace(c, translation=_lines(c.translation, limits)) for c in cues))


def _lines(text: str | None, limits: Limits) -> str | None:
    return text and "\n".join(wrap(line, limits) for line in text.split("\n") if line.strip())


def _on_screen(subtitles: Subtitles, profile: ProfileChoice, show: str | None) -> Subtitles:
    """A cue that has grown too long gets another line, since cutting it would change the times."""
    display = Display(Document.of(subtitles, show=show), profile)
    if crowded := sum(
        (cue.translation or "").count("\n") >= display.rules.translated.max_lines for cue in display.cues
    ):
        count = "One cue needs" if crowded == 1 else f"{crowded} cues need"
        emit(Notice(f"{count} more lines than the profile allows. 'captioner check --fix' splits such cues."))
    return display.all_seen()
