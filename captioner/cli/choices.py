"""The options that every command which recognises speech takes, declared once."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from captioner.domain.choices import DEVICES, Choices
from captioner.domain.errors import UsageError
from captioner.storage.vocabulary import read_vocabulary

PluginOptions = Annotated[
    list[str] | None, Option("--option", metavar="KEY=VALUE", help="A plugin's option; see 'captioner plugins'.")
]


def parse_options(pairs: list[str] | None) -> dict[str, object]:
    options: dict[str, object] = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals:
            raise UsageError(f"The option '{pair}' has no value. Write it as KEY=VALUE.")
        options[key.strip()] = value
    return options


def _choices(
    *,
    model: Annotated[str | None, Option(metavar="NAME", help="A short name, a Hugging Face id or a folder.")] = None,
    language: Annotated[str | None, Option(metavar="CODE", help="The spoken language; detected if left out.")] = None,
    translate_to: Annotated[str | None, Option(metavar="CODE", help="Translate into this language.")] = None,
    translator: Annotated[str | None, Option(metavar="NAME", help="The text translator to use.")] = None,
    vocabulary: Annotated[Path | None, Option(metavar="FILE", help="Names and terms to favour, one a line.")] = None,
    speakers: Annotated[bool, Option("--speakers", help="Tell the speakers apart.")] = False,
    speaker_count: Annotated[int | None, Option(metavar="N", help="How many speakers there are.")] = None,
    device: Annotated[str, Option(metavar="|".join(DEVICES), help="Where the models run.")] = "auto",
    threads: Annotated[int | None, Option(metavar="N", help="Processor threads; all cores if left out.")] = None,
    options: PluginOptions = None,
) -> Choices:
    terms = read_vocabulary(vocabulary) if vocabulary else ()
    return Choices(
        model,
        language,
        translate_to,
        translator,
        terms,
        speakers,
        speaker_count,
        device,
        threads,
        parse_options(options),
    )


def with_choices(*names: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Replace a command's `choices` parameter by the options that make it: those named, or all."""
    shared = {key: value for key, value in inspect.signature(_choices).parameters.items() if key in names or not names}

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def wrapper(**given: Any) -> None:
            choices = _choices(**{key: given.pop(key) for key in shared})
            command(choices=choices, **given)

        own = [value for key, value in inspect.signature(command).parameters.items() if key != "choices"]
        parameters = [*own, *shared.values()]
        wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return wrapper

    return decorate
