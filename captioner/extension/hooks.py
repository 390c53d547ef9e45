"""The four hooks. Each returns or yields the specs that a plugin offers."""

from collections.abc import Iterable

import pluggy

from captioner.extension.enrichers import EnricherSpec
from captioner.extension.metrics import MetricSpec
from captioner.extension.recognisers import RecogniserSpec
from captioner.extension.translators import TranslatorSpec

PROJECT = "captioner"

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@hookspec
def captioner_recognisers() -> Iterable[RecogniserSpec]:
    return ()


@hookspec
def captioner_translators() -> Iterable[TranslatorSpec]:
    return ()


@hookspec
def captioner_enrichers() -> Iterable[EnricherSpec]:
    return ()


@hookspec
def captioner_metrics() -> Iterable[MetricSpec]:
    return ()
