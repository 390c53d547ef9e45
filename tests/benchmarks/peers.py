"""Sets up the programs that Captioner is measured beside, and times whole commands."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import platformdirs

from captioner.models import hub

CACHE = platformdirs.user_cache_path("captioner-benchmarks", ensure_exists=True)
TOOLS = Path(sys.executable).parent


class Run(NamedTuple):
    seconds: float
    peak_mb: float
    texts: list[str]


def timed(*command):
    """Seconds and peak memory in MB of a whole process."""
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile() as log:
        environment = os.environ | {"CAPTIONER_HOME": home, "CAPTIONER_CACHE": str(CACHE / "prepared")}
        start = time.perf_counter()
        process = subprocess.Popen([str(part) for part in command], env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        log.seek(0)
        assert status == 0, log.read().decode()
    return seconds, usage.ru_maxrss / 1024


def captioner(media, *options):
    """`captioner transcribe` over some files."""
    with tempfile.TemporaryDirectory() as folder:
        cost = timed(TOOLS / "captioner", "transcribe", *media, "-o", f"{folder}/", "--format", "srt,json", *options)
        outputs = [json.loads(Path(folder, Path(path).stem + ".json").read_bytes()) for path in media]
    texts = [" ".join(each.get("translation") or each["text"] for each in output["segments"]) for output in outputs]
    return Run(*cost, texts)


def faster_whisper(size, setup, media, task="transcribe"):
    """`setup` is 'default' or 'fastest'."""
    return peer(faster_whisper_python(), "peer_faster_whisper.py", [faster_whisper_model(size), setup, task], media)


def peer(python, script, arguments, media):
    """A script beside this one, which writes its texts to the file named before the media."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "texts.json")
        cost = timed(python, Path(__file__).with_name(script), *arguments, output, *media)
        return Run(*cost, json.loads(output.read_bytes()))


def faster_whisper_python():
    """It has an environment of its own, because it needs an older PyAV."""
    folder = CACHE / "faster-whisper"
    if not list(folder.glob("lib/*/site-packages/faster_whisper")):
        subprocess.run([TOOLS / "uv", "venv", "-q", "--clear", folder], check=True)
        subprocess.run([TOOLS / "uv", "pip", "install", "-q", "-p", folder, "faster-whisper", "av<19"], check=True)
    return folder / "bin" / "python"


def faster_whisper_model(size):
    folder = CACHE / f"faster-whisper-{size}"
    if not (folder / "model.bin").exists():
        source = hub.fetch(f"openai/whisper-{size}").folder
        options = ["--quantization", "int8", "--copy_files", "tokenizer.json", "preprocessor_config.json", "--force"]
        command = [TOOLS / "ct2-transformers-converter", "--model", source, "--output_dir", folder, *options]
        subprocess.run(command, check=True)
    return folder
