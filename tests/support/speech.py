"""Synthesised recordings, so that tests need no data set."""

import hashlib
import json
import subprocess
import wave
from functools import cache
from pathlib import Path

import numpy as np
import platformdirs
import soxr

from captioner.domain.sound import SAMPLE_RATE
from captioner.storage.files import replacing

PIPER_VOICES = {
    "linda": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "john": "en/en_US/john/medium/en_US-john-medium.onnx",
    "cori": "en/en_GB/cori/high/en_GB-cori-high.onnx",
}
CACHE = platformdirs.user_cache_path("captioner-tests", ensure_exists=True)


def speak(text, voice="john"):
    """16 kHz float32 speech by a Piper voice (natural, English) or by any espeak-ng voice, such as 'de' or 'te'."""
    path = CACHE / f"{hashlib.sha256(f'{voice}:{text}'.encode()).hexdigest()[:24]}.npy"
    if not path.exists():
        samples, rate = (_piper if voice in PIPER_VOICES else _espeak)(text, voice)
        with replacing(path) as draft:
            np.save(draft, soxr.resample(0.6 * samples / np.abs(samples).max(), rate, SAMPLE_RATE).astype(np.float32))
    return np.load(path)


def silence(seconds):
    return np.zeros(round(seconds * SAMPLE_RATE), np.float32)


def pcm(audio):
    return (np.clip(audio, -1, 1) * 32767).astype("<i2").tobytes()


def write_wav(path, *parts):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(pcm(np.concatenate(parts)))
    return Path(path)


def _run_espeak(text, *arguments):
    return subprocess.run(["espeak-ng", *arguments], input=text.encode(), capture_output=True, check=True).stdout


def _espeak(text, voice):
    return np.frombuffer(_run_espeak(text, "-v", voice, "-s", "150", "--stdout")[44:], "<i2") / 32768, 22_050


@cache
def _load_piper(voice):
    import onnxruntime
    from huggingface_hub import hf_hub_download

    model, config = (hf_hub_download("rhasspy/piper-voices", PIPER_VOICES[voice] + end) for end in ("", ".json"))
    onnxruntime.set_seed(0)
    return onnxruntime.InferenceSession(model), json.loads(Path(config).read_bytes())


def _piper(text, voice):
    session, config = _load_piper(voice)
    ids, rate, parts = config["phoneme_id_map"], config["audio"]["sample_rate"], []
    for clause in _run_espeak(text, "-q", "--ipa", "-v", config["espeak"]["voice"]).decode().strip().splitlines():
        symbols = "^_" + "_".join(symbol for symbol in clause.strip() + "." if symbol in ids) + "_$"
        tokens = np.array([[ids[symbol][0] for symbol in symbols]])
        # Without noise, the same text gives the same sound on every machine.
        inputs = {"input": tokens, "input_lengths": np.array([tokens.size]), "scales": np.float32([0, 1.05, 0])}
        parts += [session.run(None, inputs)[0].ravel(), np.zeros(rate // 4)]
    return np.concatenate(parts[:-1]), rate
