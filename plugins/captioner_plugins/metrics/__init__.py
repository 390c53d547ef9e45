"""The built-in metrics. Each one's module is imported when it is first used."""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Literal

from pydantic import Field

from captioner.extension import Metric, MetricSpec, ModelCard, Options, Setup, hookimpl

ENGLISH_ENCODER = ModelCard(
    name="roberta-base", summary="BERTScore for English", repo="FacebookAI/roberta-base", licence="MIT", size_mb=500
)
MULTILINGUAL_ENCODER = ModelCard(
    name="xlm-roberta-base",
    summary="BERTScore for other languages",
    repo="FacebookAI/xlm-roberta-base",
    licence="MIT",
    size_mb=1130,
)
LOCAL_JUDGE = ModelCard(
    name="qwen2.5-1.5b",
    summary="The judge on this computer",
    repo="Qwen/Qwen2.5-1.5B-Instruct",
    licence="Apache-2.0",
    size_mb=3100,
)


class BleuOptions(Options):
    tokenize: Literal["auto", "13a", "intl", "zh", "char", "none"] = Field(
        "auto", description="sacrebleu's tokeniser; auto is 13a, or zh or char for text written without spaces"
    )


class MeteorOptions(Options):
    wordnet: str = Field("", description="The folder of WordNet 3.0, if it is not in a usual place")


class BertScoreOptions(Options):
    encoder: str = Field("", description="A Hugging Face id or a folder; RoBERTa for English, else XLM-RoBERTa")
    layer: int | None = Field(None, ge=0, description="The hidden layer to compare; needed for other encoders")


class JudgeOptions(Options):
    chat_model: str = Field("", description="A Hugging Face id or a folder, or the service's name for its model")
    use_service: bool = Field(False, description="Send the texts to the service that is set up in Settings")
    url: str = Field("", description="Send the texts to this OpenAI-compatible service instead")


def _load(module: str, name: str, *arguments: object) -> Callable[[Setup], Metric]:
    def load(setup: Setup) -> Metric:
        metric: Metric = getattr(import_module(f"{__name__}.{module}"), name)(*arguments or (setup,))
        return metric

    return load


@hookimpl
def captioner_metrics() -> Iterator[MetricSpec]:
    for name, summary in {
        "wer": "Word error rate",
        "mer": "Match error rate",
        "wil": "Word information lost",
        "wip": "Word information preserved",
        "cer": "Character error rate",
    }.items():
        yield MetricSpec(
            name=name,
            label=name.upper(),
            summary=summary,
            licence="MIT",
            load=_load("error_rates", "ErrorRate", name),
            lower_is_better=name != "wip",
            several_references=False,
            normaliser="basic",
            default=name in ("wer", "mer", "cer"),
        )
    yield MetricSpec(
        name="bleu",
        label="BLEU",
        summary="Precision of word sequences, as in sacrebleu",
        licence="Apache-2.0",
        options=BleuOptions,
        load=_load("sacre", "Bleu"),
        default=True,
    )
    yield MetricSpec(
        name="chrf++",
        label="chrF++",
        summary="F-score of character and word sequences, as in sacrebleu",
        licence="Apache-2.0",
        load=_load("sacre", "Chrf"),
        default=True,
    )
    yield MetricSpec(
        name="ter",
        label="TER",
        summary="Translation edit rate, as in sacrebleu",
        licence="Apache-2.0",
        load=_load("sacre", "Ter"),
        lower_is_better=True,
    )
    for kind, summary in {"1": "words", "2": "word pairs", "l": "the longest common word order"}.items():
        yield MetricSpec(
            name=f"rouge-{kind}",
            label=f"ROUGE-{kind.upper()}",
            summary=f"Overlap of {summary}",
            licence="MIT",
            load=_load("rouge", "Rouge", kind),
        )
    yield MetricSpec(
        name="meteor",
        label="METEOR",
        summary="Matches of words, English stems and English synonyms, as in NLTK",
        licence="Apache-2.0",
        options=MeteorOptions,
        load=_load("meteor", "Meteor"),
    )
    yield MetricSpec(
        name="bertscore",
        label="BERTScore",
        summary="Similarity of meaning, by a text encoder that is downloaded on first use",
        licence="MIT",
        options=BertScoreOptions,
        models=(ENGLISH_ENCODER, MULTILINGUAL_ENCODER),
        load=_load("bertscore", "BertScore"),
    )
    yield MetricSpec(
        name="judge",
        label="Judge (model's rating)",
        summary="A language model's rating of the meaning, on this computer or by a service",
        licence="MIT",
        options=JudgeOptions,
        models=(LOCAL_JUDGE,),
        load=_load("judge", "Judge"),
    )
