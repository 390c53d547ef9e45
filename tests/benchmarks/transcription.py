"""Whole `captioner transcribe` commands beside their peers: python -m tests.benchmarks.transcription MANIFEST [ROW...]

The manifest lists long English recordings, one speaker each. Sorted by id, the first, third and so on were used for
tuning; the others are joined into one file of at least 12 minutes. The rows are default, clip, base, small, turbo,
wav2vec2 and encoder. --quick leaves out faster-whisper's default set-up, which takes longest.
"""

import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from captioner.audio.media import load_audio
from captioner.corpus.manifest import read_manifest
from captioner.domain.sound import SAMPLE_RATE
from captioner.evaluation.alignment import word_error_rate
from tests.benchmarks import peers
from tests.support.speech import write_wav

ROWS = ("default", "clip", "base", "small", "turbo", "wav2vec2", "encoder")
LEAST_S = 12 * 60


def held_out(manifest):
    parts, texts = [], []
    for clip in sorted(read_manifest(Path(manifest)).clips, key=lambda clip: clip.id)[1::2]:
        if sum(map(len, parts)) < LEAST_S * SAMPLE_RATE:
            parts.append(load_audio(clip.audio))
            texts.append(clip.transcript)
    return np.concatenate(parts), " ".join(texts)


class Benchmark:
    def __init__(self, manifest, folder, quick):
        self.quick = quick
        self.audio, self.text = held_out(manifest)
        self.long = write_wav(folder / "long.wav", self.audio)
        self.short = write_wav(folder / "short.wav", self.audio[: 10 * SAMPLE_RATE])
        self.peer = cache(self._peer)
        print(f"{len(self.audio) / SAMPLE_RATE:.0f} s of speech")

    def show(self, name, run):
        wer = word_error_rate(self.text, run.texts[0], normalize="whisper-english")
        print(f"  {name:42} {run.seconds:6.1f} s  WER {wer:5.2f}  {run.peak_mb:5.0f} MB", flush=True)
        return run.seconds, wer

    def ours(self, *options):
        peers.captioner([self.short], *options)  # prepares the model, and brings its files into memory
        return self.show(" ".join(("captioner", *options)), peers.captioner([self.long], *options))

    def _peer(self, size, setup):
        (peers.faster_whisper_model(size) / "model.bin").read_bytes()
        return self.show(f"faster-whisper {size}, {setup}", peers.faster_whisper(size, setup, [self.long]))

    def row(self, name):
        if name in ("base", "small", "turbo"):
            size = "large-v3-turbo" if name == "turbo" else name
            (seconds, wer), (theirs, _) = self.ours("--model", f"whisper-{name}"), self.peer(size, "fastest")
            against = "fastest" if self.quick else "default"
            return f"{theirs / seconds:.2f}x its fastest, WER {wer - self.peer(size, against)[1]:+.2f} on its {against}"
        return getattr(self, name)()

    def default(self):
        (seconds, wer), small, turbo = (
            self.ours(),
            self.peer("small", "fastest"),
            self.peer("large-v3-turbo", "fastest"),
        )
        return (
            f"{small[0] / seconds:.2f}x small with {wer / small[1]:.2f} of its errors; "
            f"{turbo[0] / seconds:.2f}x turbo, WER {wer - turbo[1]:+.2f}"
        )

    def clip(self):
        ours = min(peers.captioner([self.short]).seconds for _ in range(4))
        setups = ("default", "fastest") * 2
        theirs = min(peers.faster_whisper("small", setup, [self.short]).seconds for setup in setups)
        return f"{theirs / ours:.2f}x small ({ours:.2f} s against {theirs:.2f} s)"

    def wav2vec2(self):
        seconds, _ = self.ours("--model", "wav2vec2")
        run = peers.peer(sys.executable, "peer_transformers.py", ["facebook/wav2vec2-base-960h"], [self.long])
        return f"{self.show('transformers float32', run)[0] / seconds:.2f}x"

    def encoder(self):
        from tests.benchmarks.encoder import encoder_seconds

        ours, theirs = encoder_seconds(self.audio[: 180 * SAMPLE_RATE])
        return f"{theirs / ours:.2f}x ONNX Runtime int8 ({ours:.1f} s against {theirs:.1f} s for 180 s)"


def main(manifest, *rows):
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(manifest, Path(folder), "--quick" in rows)
        # The encoder comes last: it loads models here, and a child's peak memory starts from its parent's.
        for name in sorted(set(rows) - {"--quick"}, key=ROWS.index) or ROWS:
            print(f"{name}: {benchmark.row(name)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
