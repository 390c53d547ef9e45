"""The script that a researcher would write: jiwer's WER and sacrebleu's paired test. Takes REFERENCE OUTPUT..."""

import json
import sys
from pathlib import Path

import jiwer
import numpy as np
from sacrebleu.metrics import BLEU, CHRF, TER
from sacrebleu.significance import PairedTest


def word_errors(reference, output):
    """Each line's errors and words."""
    rows = []
    for chunks in jiwer.process_words(reference, output).alignments:
        sizes = [(c.type, c.ref_end_idx - c.ref_start_idx, c.hyp_end_idx - c.hyp_start_idx) for c in chunks]
        rows.append((sum(max(r, h) for kind, r, h in sizes if kind != "equal"), sum(r for _, r, _ in sizes)))
    return np.array(rows)


def main(paths):
    reference, *outputs = (Path(path).read_text(encoding="utf-8").splitlines() for path in paths)
    metrics = {"bleu": BLEU(references=[reference]), "chrf++": CHRF(word_order=2, references=[reference])}
    metrics["ter"] = TER(references=[reference])
    _, results = PairedTest(list(zip(paths[1:], outputs, strict=True)), metrics, None, "bs", n_jobs=len(outputs) - 1)()
    columns = [column for name, column in results.items() if name != "System"]
    found = {name: [(r.score, r.p_value) for r in column] for name, column in zip(metrics, columns, strict=True)}

    draws = np.random.default_rng(12345).choice(len(reference), size=(1000, len(reference)))
    counts = [word_errors(reference, output) for output in outputs]
    scores = [100 * rows[:, 0].sum() / rows[:, 1].sum() for rows in counts]
    samples = [100 * rows[:, 0][draws].sum(1) / rows[:, 1][draws].sum(1) for rows in counts]
    found["wer"] = [(scores[0], None)]
    for score, sample in zip(scores[1:], samples[1:], strict=True):
        sizes = abs(sample - samples[0])
        found["wer"].append((score, (1 + np.sum(sizes - sizes.mean() > abs(score - scores[0]))) / 1001))
    print(json.dumps(found))


if __name__ == "__main__":
    main(sys.argv[1:])
