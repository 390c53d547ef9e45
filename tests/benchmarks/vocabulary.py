"""What `--vocabulary` gains and costs: python -m tests.benchmarks.vocabulary MANIFEST [MODEL...]

The listed names are the references' words that are in no entry of WordNet but as a proper name, or in none at all
and rare. The irrelevant terms are 200 of WordNet's proper names.
"""

import random
import re
import sys
import tempfile
from pathlib import Path

from tokenizers import Tokenizer

import captioner
from captioner.evaluation.alignment import align_words, word_error_rate
from captioner.evaluation.normalisers import basic
from captioner.models import hub
from tests.benchmarks.transcription import held_out
from tests.support.speech import write_wav


def terms_for(text):
    """The names in `text`, and 200 that are not in it."""
    entries = " ".join(path.read_text() for path in Path("/usr/share/wordnet").glob("data.*"))
    common = set(re.findall(r"\b[a-z]+\b", entries.replace("_", " ")))
    tokenizer = Tokenizer.from_file(str(hub.fetch("openai/whisper-base").folder / "tokenizer.json"))
    words = set(re.findall(r"(?<![\w'])[a-z]{4,}(?![\w'])", text.lower()))
    names = [
        word.title()
        for word in sorted(words)
        if not {word, word[:-1], word[:-2], word[:-3]} & common
        and len(tokenizer.encode(f" {word}", add_special_tokens=False).ids) > 1
    ]
    proper = sorted({name for name in re.findall(r" ([A-Z][a-z]{3,}) 0 ", entries) if name.lower() not in words})
    return names, random.Random(0).sample(proper, 200)


def missed(text, output, names):
    steps = align_words(basic(text), basic(output))
    listed = {name.lower() for name in names}
    return sum(step.reference != step.output and bool({step.reference, step.output} & listed) for step in steps)


def main(manifest, *models):
    audio, text = held_out(manifest)
    names, irrelevant = terms_for(text)
    with tempfile.TemporaryDirectory() as folder:
        path = write_wav(Path(folder, "long.wav"), audio)
        for model in models or ("parakeet", "whisper-base", "wav2vec2"):
            for label, terms in (("no list", ()), (f"{len(names)} names", names), ("200 irrelevant", irrelevant)):
                output = captioner.transcribe(path, model=model, language="en", vocabulary=terms).text
                wer = word_error_rate(text, output, normalize="whisper-english")
                print(
                    f"{model:14} {label:16} WER {wer:5.2f}  errors on names {missed(text, output, names)}", flush=True
                )


if __name__ == "__main__":
    main(*sys.argv[1:])
