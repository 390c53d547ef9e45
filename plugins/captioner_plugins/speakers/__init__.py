"""Tells speakers apart by their voices."""

from collections.abc import Iterator

from pydantic import Field

from captioner.extension import Enricher, EnricherSpec, Options, Setup, hookimpl


class SpeakerOptions(Options):
    same_voice: float = Field(
        0.86, ge=0.5, le=1, description="Voices at least this alike are one speaker; higher finds more speakers"
    )


def _load(setup: Setup) -> Enricher:
    from captioner_plugins.speakers.enricher import Speakers

    return Speakers(setup.options.same_voice, setup.threads)


@hookimpl
def captioner_enrichers() -> Iterator[EnricherSpec]:
    yield EnricherSpec(
        name="speakers",
        summary="Tells speakers apart by their voices (a 16 MB download on first use)",
        licence="Apache-2.0",
        options=SpeakerOptions,
        load=_load,
        wanted=lambda choices, recogniser: choices.speakers,
    )
