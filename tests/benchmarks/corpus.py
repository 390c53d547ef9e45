"""Times opening, rating, counting and splitting a large corpus.

python -m tests.benchmarks.corpus [CLIPS]
"""

import os
import random
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from captioner.corpus.review import reviewed, save_reviews
from captioner.jobs import corpus
from captioner.storage.tables import write_table
from tests.support.speech import silence, write_wav

COLUMNS = ("id", "audio", "language", "transcript", "translation", "speaker", "dialect", "verified")


def make(folder, count):
    """Each clip has a short file of its own, and the manifest gives no durations."""
    chance, rows = random.Random(0), []
    for number in range(count):
        speaker = chance.randrange(count // 100 + 9)
        audio = write_wav(folder / f"{number}.wav", silence(chance.uniform(0.01, 0.1)))
        texts = ("రైలు మధ్యాహ్నం బయలుదేరుతుంది.", f"Train {number} leaves at noon.")
        rows.append((f"c{number}", audio.name, "te", *texts, f"s{speaker}", f"d{speaker % 3}", chance.random() < 0.6))
    write_table(folder / "manifest.tsv", COLUMNS, rows)
    return folder / "manifest.tsv"


@contextmanager
def timed(name):
    began, busy = time.perf_counter(), time.process_time()
    yield
    print(f"{name:<34}{time.perf_counter() - began:8.3f} s ({time.process_time() - busy:.3f} s of processor time)")


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CAPTIONER_HOME"] = os.environ["CAPTIONER_CACHE"] = folder
        manifest = make(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 50_000)
        with timed("Open, measuring every clip"):
            corpus.open_corpus(manifest)
        with timed("Open again"):
            clip = corpus.open_corpus(manifest).clips[-1]
        with timed("Rate a clip as the window does"):
            save_reviews(manifest, (clip, reviewed(clip, rating=4)))
        with timed("Rate a clip as the command does"):
            corpus.verify_clip(manifest, clip.id, rating=5)
        with timed("Stats"):
            corpus.corpus_stats(manifest)
        with timed("Split"):
            corpus.split_corpus(manifest)
        with timed("Split again"):
            corpus.split_corpus(manifest, seed=1)


if __name__ == "__main__":
    main()
