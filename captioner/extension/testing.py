"""Contract tests that a plugin's author can run, with any test runner: `check_plugin("my_plugin")`."""

import math
import subprocess
import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from captioner.domain.choices import Choices
from captioner.domain.languages import NAMES
from captioner.domain.sound import SAMPLE_RATE, SAMPLES_PER_MS, Audio
from captioner.domain.transcript import Segment, Word, spread_words
from captioner.extension.enrichers import Enricher
from captioner.extension.metrics import Metric, MetricSpec, Task
from captioner.extension.recognisers import Recogniser, RecogniserSpec, Recognition, Request
from captioner.extension.registry import Registry
from captioner.extension.specs import Checkpoint, Setup, Spec
from captioner.extension.translators import Translator

_HEAVY = ("torch", "transformers", "openvino", "tensorflow", "jax", "onnxruntime", "ctranslate2", "PySide6")
_SENTENCES = ("Good morning.", "The train leaves platform 9 at noon.", "Thank you.")
_LATE_MS = 100  # a model's last frame may end a little after the clip


def check_plugin(module: str, *, options: Mapping[str, object] | None = None, folder: Path | None = None) -> None:
    """Raise AssertionError unless the module registers, is light to import, and all that it offers keeps its contract.

    `folder` is the checkpoint for specs that need one.
    """
    registry = Registry()
    registry.add(module, lambda: import_module(module))
    [plugin] = registry.plugins
    _require(not plugin.error, f"{module} does not register: {plugin.error}")
    _require(plugin.specs, f"{module} offers nothing. Its hooks must yield specs.")
    probe = f"import sys; sys.path[:] = {sys.path!r}; import {module}; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True).stdout.split()
    heavy = [name for name in _HEAVY if name in imported]
    _require(not heavy, f"{module} imports {', '.join(heavy)} at once. Import it inside `load`.")
    for spec in plugin.specs:
        check_spec(spec, options=options, folder=folder)


def check_spec(spec: Spec[Any], *, options: Mapping[str, object] | None = None, folder: Path | None = None) -> None:
    """Load one recogniser, translator, enricher or metric, and check its contract."""
    _require(spec.name and not set(spec.name) & set(" ,="), f"The name '{spec.name}' cannot be typed as an argument.")
    for name, field in spec.options.model_fields.items():
        _require(not field.is_required(), f"The option '{name}' of {spec.name} needs a default.")
        _require(field.description, f"The option '{name}' of {spec.name} needs a description for its form.")
    files = Checkpoint(str(folder), Path(folder)) if folder else None
    card = next(iter(spec.models), None)
    loaded = spec.load(Setup(options=spec.parse_options(options or {}), card=card, files=files, device="cpu"))
    try:
        if isinstance(loaded, Recogniser) and isinstance(spec, RecogniserSpec):
            _check_recogniser(loaded, spec)
        elif isinstance(loaded, Metric) and isinstance(spec, MetricSpec):
            _check_metric(loaded, spec)
        elif isinstance(loaded, Translator):
            _check_translator(loaded)
        else:
            _require(isinstance(loaded, Enricher), "`load` must return an instance of its kind's base class.")
            _check_enricher(loaded)
    except AssertionError as error:
        raise AssertionError(f"{spec.name}: {error}") from None


def _check_recogniser(recogniser: Recogniser, spec: RecogniserSpec) -> None:
    language = None if recogniser.languages is None else min(recogniser.languages, key=lambda code: code != "en")
    clips = [_hum(2000), np.zeros(SAMPLE_RATE, np.float32), _hum(100)]
    before = [clip.copy() for clip in clips]
    for request in (Request(language), Request(language, vocabulary=("Ada",), hurry=True)):
        results = recogniser.recognise(clips, request)
        _require(len(results) == len(clips), "`recognise` must give one result for each clip.")
        _require(all(map(np.array_equal, clips, before)), "`recognise` must not change the clips.")
        for clip, result in zip(clips, results, strict=True):
            _require(isinstance(result, Recognition), "`recognise` must give Recognition objects.")
            _require(result.language in (None, *NAMES), f"'{result.language}' is not a language code.")
            timed = result.words or not result.text or not spec.word_times
            _require(timed, "A recogniser that gives text without words must set `word_times=False`.")
            _check_words(result.words, 0, len(clip) // SAMPLES_PER_MS + _LATE_MS)
    chances = recogniser.detect_language(clips[0], careful=False).values()
    _require(all(0 <= chance <= 1.001 for chance in chances), "`detect_language` must give probabilities.")


def _check_translator(translator: Translator) -> None:
    pairs = ((source, target) for source in ("en", *NAMES) for target in NAMES if source != target)
    pair = next((pair for pair in pairs if translator.supports(*pair)), None)
    assert pair, "It supports no pair of languages."
    results = list(translator.translate(_SENTENCES, *pair))
    _require(len(results) == len(_SENTENCES), "`translate` must give one translation for each sentence.")
    _require(all(isinstance(result, str) for result in results), "Translations must be strings.")
    backwards = list(translator.translate(_SENTENCES[::-1], *pair))
    _require(len(set(results)) == 1 or backwards != results, "Translations must come in the order of the sentences.")


def _check_enricher(enricher: Enricher) -> None:
    enricher.prepare(Choices())
    enriched: list[Segment] = []
    for index, text in enumerate(_SENTENCES):
        start, end = 5000 + 3000 * index, 7000 + 3000 * index
        words = spread_words(text.split(), start, end) if index else ()  # some recognisers give no words
        parts = enricher.enrich(Segment(start, end, text, words, "en"), _hum(end - start))
        _check_segments(parts, start, end)
        enriched += parts
    _check_segments(enricher.finish(enriched), 5000, end)


def _check_metric(metric: Metric, spec: MetricSpec) -> None:
    references = [[sentence] for sentence in _SENTENCES]
    metric.prepare(Task(references, "en"))

    def score(hypotheses: Sequence[str]) -> float | None:
        rows = [list(row) for row in metric.statistics(hypotheses, references)]
        _require(len(rows) == len(references), "`statistics` must give one row for each line.")
        _require(len({len(row) for row in rows}) == 1, "The rows must all have one length.")
        _require(np.isfinite(rows).all(), "The rows must hold finite numbers.")
        alone = metric.statistics(hypotheses[1:2], references[1:2])[0]
        _require(np.allclose(alone, rows[1], atol=1e-2), "A line's row must not depend on the other lines.")
        value = metric.score(np.sum(rows, axis=0).tolist())
        _require(value is None or math.isfinite(value), "A score must be a finite number or None.")
        return value

    perfect, wrong, _ = score(_SENTENCES), score(["Purple 5 elephants"] * 3), score([""] * 3)
    if perfect is not None and wrong is not None:
        _require(0 <= round(perfect, 2) <= 100, "Scores must be on a scale of 0 to 100.")
        better = perfect <= wrong if spec.lower_is_better else perfect >= wrong
        _require(better, "The reference itself scores worse than nonsense. Check `lower_is_better`.")


def _check_segments(segments: Sequence[Segment], start_ms: int, end_ms: int) -> None:
    _require(isinstance(segments, Sequence), "An enricher must give a list of segments.")
    _require(all(a.start_ms <= b.start_ms for a, b in pairwise(segments)), "Segments must stay in time order.")
    for segment in segments:
        _require(start_ms <= segment.start_ms <= segment.end_ms <= end_ms, "A segment must stay within its time.")
        _check_words(segment.words, start_ms, end_ms)
        spelt = "".join(word.text for word in segment.words)
        _require(spelt in ("", "".join(segment.text.split())), "A segment's words must spell its text.")


def _check_words(words: Sequence[Word], start_ms: int, end_ms: int) -> None:
    _require(all(a.start_ms <= b.start_ms for a, b in pairwise(words)), "Words must be in time order.")
    for word in words:
        _require(word.text and word.text == word.text.strip(), f"{word} must have text, with no space around it.")
        _require(type(word.start_ms) is type(word.end_ms) is int, f"{word} must be timed in whole milliseconds.")
        _require(start_ms <= word.start_ms <= word.end_ms <= end_ms, f"{word} lies outside its audio.")


def _hum(duration_ms: int) -> Audio:
    return np.asarray(0.3 * np.sin(np.arange(duration_ms * SAMPLES_PER_MS) * 0.08), np.float32)


def _require(condition: object, message: str) -> None:
    if not condition:
        raise AssertionError(message)
