"""Everything a plugin needs to register itself. See docs/plugins.md."""

from captioner.domain.errors import CaptionerError
from captioner.domain.sound import SAMPLE_RATE, Audio
from captioner.domain.transcript import Segment, Word
from captioner.extension.enrichers import Enricher, EnricherSpec
from captioner.extension.hooks import hookimpl
from captioner.extension.metrics import MeanMetric, Metric, MetricSpec, Task
from captioner.extension.recognisers import Recogniser, RecogniserSpec, Recognition, Request
from captioner.extension.specs import Checkpoint, ModelCard, Options, Setup
from captioner.extension.translators import Translator, TranslatorSpec

__all__ = [
    "SAMPLE_RATE",
    "Audio",
    "CaptionerError",
    "Checkpoint",
    "Enricher",
    "EnricherSpec",
    "MeanMetric",
    "Metric",
    "MetricSpec",
    "ModelCard",
    "Options",
    "Recogniser",
    "RecogniserSpec",
    "Recognition",
    "Request",
    "Segment",
    "Setup",
    "Task",
    "Translator",
    "TranslatorSpec",
    "Word",
    "hookimpl",
]
