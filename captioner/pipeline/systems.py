"""Which recogniser and translator serve a job, decided by what the models' cards say they can do."""

import weakref
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from captioner.domain.choices import Choices
from captioner.domain.errors import UsageError
from captioner.domain.events import Notice, emit
from captioner.domain.languages import language_name
from captioner.extension import ModelCard, RecogniserSpec, TranslatorSpec
from captioner.extension.specs import Spec
from captioner.models import catalogue
from captioner.models.download import Unavailable

_PIVOT = "en"


@dataclass(frozen=True)
class System:
    """When `direct`, the recogniser translates by itself: into `via` if a translator follows, else into the target."""

    recogniser: str
    translator: str | None = None
    direct: bool = False
    via: str | None = None

    def __str__(self) -> str:
        return "+".join(filter(None, (self.recogniser, self.translator)))


@dataclass
class _Job:
    systems: dict[str | None, System] = field(default_factory=dict)
    translators: dict[str, str | None] = field(default_factory=dict)
    refusals: dict[str, Unavailable | None] = field(default_factory=dict)


_jobs: dict[int, _Job] = {}


def pick_system(choices: Choices, language: str | None) -> System:
    """The best system that can be had. A translation's models are downloaded here, once for each Choices object."""
    job = _job_of(choices)
    if language not in job.systems:
        job.systems[language] = _pick(choices, language, job)
    return job.systems[language]


def pick_translator(choices: Choices, source: str) -> str | None:
    """The translator for text in `source`; None where the text is to stay as it is."""
    job, target = _job_of(choices), choices.translate_to
    if target in (None, source):
        return None
    if source not in job.translators:
        assert target
        systems = [System("", name) for name in _translators(split_system(choices)[1], source, target)]
        job.translators[source] = _first_available(systems, source, target, job).translator
    return job.translators[source]


def split_system(choices: Choices) -> tuple[str | None, str | None]:
    """The recogniser and translator that the user named, apart or as RECOGNISER+TRANSLATOR."""
    name = choices.model
    if not name or "+" not in name or _is_folder(name):
        return name, choices.translator
    pluses = [at for at, character in enumerate(name) if character == "+"]
    at = next((at for at in reversed(pluses) if _is_folder(name[:at])), pluses[0])
    recogniser, translator = name[:at].strip(), name[at + 1 :].strip()
    if not recogniser or not translator:
        raise UsageError(f"'{name}' lacks a name on one side of the plus. Write it as RECOGNISER+TRANSLATOR.")
    if not choices.translate_to:
        raise UsageError(f"'{name}' includes a translator, which needs a target language. Add --translate-to.")
    if choices.translator not in (None, translator):
        raise UsageError(f"Both {translator} and {choices.translator} were named as the translator. Keep one.")
    return recogniser, translator


def candidates(choices: Choices, language: str) -> list[System]:
    """The systems that would translate `language`, the best first. Downloads nothing for models with cards."""
    (model, translator), target = split_system(choices), choices.translate_to
    assert target
    if model and not translator and _translates(model, target, choices):
        return [System(model, direct=True)]
    cards = list(_defaults(RecogniserSpec, language))
    recognisers = [model] if model else [card.name for card in cards]
    systems = [System(name, then) for then in _translators(translator, language, target) for name in recognisers]
    if model or translator:
        return systems
    systems += [System(card.name, direct=True) for card in cards if target in card.translates_to]
    if _PIVOT not in (language, target):
        first = [card.name for card in cards if _PIVOT in card.translates_to]
        systems += [System(name, then, True, _PIVOT) for then in _translators(None, _PIVOT, target) for name in first]
    return systems


def _pick(choices: Choices, language: str | None, job: _Job) -> System:
    (model, translator), target = split_system(choices), choices.translate_to
    if not target:
        return System(model or _best_recogniser(language))
    if language is None:
        direct = bool(model and not translator and _translates(model, target, choices))
        return System(model or _best_recogniser(None), translator, direct)
    if language != target:
        try:
            system = _first_available(candidates(choices, language), language, target, job)
        except (UsageError, Unavailable) as error:
            if not any(job.systems):
                raise
            # A remark in another language must not end a job that is under way.
            emit(Notice(f"The speech in {language_name(language)} is left untranslated. {error}"))
            job.translators[language] = None
        else:
            if system.translator:
                job.translators[system.via or language] = system.translator
            return system
    if model:
        return System(model)
    plain = [System(card.name) for card in _defaults(RecogniserSpec, language)] or [System(_best_recogniser(language))]
    return _first_available(plain, language, language, job)


def _first_available(systems: list[System], source: str, target: str, job: _Job) -> System:
    task = language_name(source) + (f" to {language_name(target)}" if target != source else "")
    if not systems:
        raise UsageError(f"No default system translates {task}. Name a translator that does; see 'captioner models'.")
    refused: dict[str, Unavailable] = {}
    for system in systems:
        for kind, name in ((TranslatorSpec, system.translator), (RecogniserSpec, system.recogniser)):
            if name and (refusal := _refusal(kind, name, job)):
                refused[name] = refusal
                break
        else:
            if refused:
                alone = " It does not write the original." if system.direct else ""
                emit(Notice(f"{task}: {', '.join(refused)} cannot be downloaded just now, so {system} is used.{alone}"))
            return system
    first = next(iter(refused.values()))
    if len(refused) == 1:
        raise first
    direct = [card.name for card in _defaults(RecogniserSpec, source) if target in card.translates_to]
    spare = next((name for name in direct if name not in refused and systems[0].recogniser), None)
    remedy = f"choose {spare}, which translates by itself" if spare else "name a model that is on this computer"
    raise Unavailable(
        f"No model for {task} can be downloaded (tried {', '.join(refused)}). Check the network, or {remedy}."
    )


def _refusal(kind: type[Spec[Any]], name: str, job: _Job) -> Unavailable | None:
    key = f"{kind.__name__}:{name}"
    if key not in job.refusals:
        try:
            catalogue.resolve(kind, name)
            job.refusals[key] = None
        except Unavailable as error:
            job.refusals[key] = Unavailable(str(error))  # a traceback would keep the job's frames alive
    return job.refusals[key]


def _translators(named: str | None, source: str, target: str) -> list[str]:
    fitting = [card.name for card in _defaults(TranslatorSpec, source) if target in card.translates_to]
    if not named:
        return fitting
    _, card = catalogue.find_card(TranslatorSpec, named) or (None, None)
    if card and card.translates_to and not (catalogue.takes(card, source) and target in card.translates_to):
        remedy = f"Try {fitting[0]}." if fitting else "See 'captioner models' for the others."
        raise UsageError(f"{named} does not translate {language_name(source)} to {language_name(target)}. {remedy}")
    return [named]


def _translates(recogniser: str, target: str, choices: Choices) -> bool:
    spec, card = catalogue.find_card(RecogniserSpec, recogniser) or (None, None)
    if spec and card in spec.models:
        return target in card.translates_to
    return target in catalogue.load(RecogniserSpec, recogniser, choices).translates_to


def _defaults(kind: type[Spec[Any]], language: str | None) -> Iterator[ModelCard]:
    cards: Iterable[ModelCard] = (card for _, card in catalogue.cards(kind))
    return (card for card in cards if card.rank > 0 and catalogue.takes(card, language))


def _best_recogniser(language: str | None) -> str:
    # Where the language is unknown, a model made for one language is no guess at all.
    cards = sorted(_defaults(RecogniserSpec, language), key=lambda card: not language and card.has_one_language)
    if not cards:
        spoken = language_name(language) if language else "speech"
        raise UsageError(f"No default model recognises {spoken}. Name one with --model; see 'captioner models'.")
    return cards[0].name


def _is_folder(name: str) -> bool:
    return bool(name) and (Path(name).expanduser().is_dir() or any(f.name == name for f in catalogue.remembered()))


def _job_of(choices: Choices) -> _Job:
    """What has been settled for these very choices. The next job asks the network afresh."""
    if id(choices) not in _jobs:
        _jobs[id(choices)] = _Job()
        weakref.finalize(choices, _jobs.pop, id(choices))
    return _jobs[id(choices)]
