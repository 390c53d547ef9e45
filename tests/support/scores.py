"""Made-up references and outputs with a known share of errors."""

import random
from itertools import accumulate

from captioner.evaluation.texts import Text
from captioner.jobs.score import score

_SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstvw" for vowel in ("a", "e", "i", "o", "u", "an", "er")]


def vocabulary(size=8000):
    chance = random.Random(0)
    return ["".join(chance.choices(_SYLLABLES, k=1 + (rank > 40) + (rank > 900))) for rank in range(size)]


def sentences(count, seed=1, lengths=(6, 34), words=None):
    """Word frequencies follow Zipf's law, as a language's do."""
    chance, words = random.Random(seed), words or vocabulary()
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    lines = []
    for _ in range(count):
        chosen = chance.choices(words, cum_weights=weights, k=chance.randint(*lengths))
        lines.append(" ".join(word + "," * (chance.random() < 0.05) for word in chosen).capitalize().rstrip(",") + ".")
    return lines


def garbled(lines, rate, seed=2, moves=True):
    """Words are replaced, dropped and added, and now and then a phrase is moved."""
    chance, pool, result = random.Random(seed), " ".join(lines[:2000]).split(), []
    for line in lines:
        words = []
        for word in line.split():
            draw = chance.random() / rate
            words += [word] if draw > 1 else [chance.choice(pool)] if draw > 0.4 else [] if draw > 0.2 else [word] * 2
        if moves and len(words) > 5 and chance.random() < 2 * rate:
            start, target = chance.randrange(len(words) - 3), chance.randrange(len(words) - 3)
            phrase = [words.pop(start) for _ in range(3)]
            words[target:target] = phrase
        result.append(" ".join(words))
    return result


def scored(reference, *outputs, **choices):
    """The report for texts given in place. The systems are called a, b, c and so on."""
    return score(
        Text.of(reference), [Text.of(text, name) for text, name in zip(outputs, "abcdef", strict=False)], **choices
    )


def value(reference, output, metric, **choices):
    return scored(reference, output, metrics=metric, samples=0, **choices).systems[0].scores[metric].value
