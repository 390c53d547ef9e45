"""Live captions beside WhisperLiveKit, fed in real time: python -m tests.benchmarks.live DATA/read-english

Each live row takes as long as the speech does, about three and a half minutes. Run it on a quiet machine.

WhisperLiveKit's voice controller forces two or three passes at every pause, so a slow machine never catches up.
It then runs again without the controller, which bounds its delay but can lose speech. Ratios use its best delays.
"""

import argparse
import json
import os
import subprocess
import sysconfig
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

from captioner.domain.sound import SAMPLE_RATE
from tests.benchmarks import peers
from tests.benchmarks.live_delays import Shown, excerpts, measure, word_error_rate
from tests.support.speech import pcm, write_wav

# No setting was tuned on these readers.
RECORDINGS = (
    "clean-121",
    "clean-1284",
    "other-1998",
    "clean-1995",
    "clean-260",
    "other-367",
    "clean-2961",
    "clean-908",
)
PEER, PEER_WITHOUT_VAC, BEHIND_S = "whisperlivekit", "whisperlivekit-no-vac", 5
ROWS = (PEER, "default", "whisper-base", "file")
PEER_NEEDS = ("faster-whisper==1.2.1", "av<19", "fastapi", "librosa", "tiktoken", "uvicorn", "python-multipart")
BLOCK = SAMPLE_RATE // 25


def whisperlivekit_python():
    """An environment of its own. It borrows this one's torch, and never imports the torchaudio that it asks for."""
    folder, uv = peers.CACHE / "whisperlivekit", peers.TOOLS / "uv"
    if not list(folder.glob("lib/*/site-packages/borrowed.pth")):
        subprocess.run([uv, "venv", "-q", "--clear", "-p", peers.TOOLS / "python", folder], check=True)
        subprocess.run([uv, "pip", "install", "-q", "-p", folder, *PEER_NEEDS], check=True)
        subprocess.run([uv, "pip", "install", "-q", "-p", folder, "--no-deps", "whisperlivekit==0.2.26"], check=True)
        (next(folder.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "bin" / "python"


def command_of(row, speech, folder):
    if row in (PEER, PEER_WITHOUT_VAC):
        warm_up = write_wav(folder / "warm-up.wav", speech.audio[: 5 * SAMPLE_RATE])
        script = Path(__file__).with_name("peer_whisperlivekit.py")
        return [whisperlivekit_python(), script, peers.faster_whisper_model("base"), warm_up, str(row == PEER)]
    model = [] if row == "default" else ["--model", row]
    return [peers.TOOLS / "captioner", "live", "--input", "-", "--jsonl", "--language", "en", *model]


def watch(command, audio, folder):
    """What was on show and when. Each block is sent at the moment when it has been spoken."""
    environment = os.environ | {"CAPTIONER_HOME": str(folder), "CAPTIONER_CACHE": str(peers.CACHE / "prepared")}
    pipe, history, final, started = subprocess.PIPE, [], "", None

    def feed():
        with process.stdin:
            for at in range(0, len(audio), BLOCK):
                time.sleep(max(started + (at + BLOCK) / SAMPLE_RATE - time.perf_counter(), 0))
                process.stdin.write(pcm(audio[at : at + BLOCK]))
                process.stdin.flush()

    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, stderr=log) as process,
    ):
        for event in map(json.loads, process.stdout):
            if event["type"] == "listening":
                started = time.perf_counter()
                threading.Thread(target=feed, daemon=True).start()
            elif event["type"] == "state":
                history.append(Shown(time.perf_counter() - started, event["final"], event["partial"]))
            elif event["type"] in ("partial", "final"):
                final += f" {event['text']}" * (event["type"] == "final")
                history.append(Shown(time.perf_counter() - started, final, event["text"] * (event["type"] != "final")))
    assert process.returncode == 0, (folder / "log").read_text()
    return history


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder of NAME.opus with NAME.words.tsv")
    parser.add_argument("--rows", nargs="+", default=ROWS, help="any of the defaults, or a model's name")
    parser.add_argument("--recordings", nargs="+", default=RECORDINGS)
    parser.add_argument("--seconds", type=float, default=30, help="at most so much of each recording")
    given = parser.parse_args()
    speech, peer = excerpts(given.data, given.recordings, given.seconds), None
    print(f"{len(speech.audio) / SAMPLE_RATE:.0f} s, {len(speech.words)} words. Median / 95th percentile.\n")
    print("| System | WER | Shown | Final | Rewritten per word | Shown sooner | Final sooner |\n" + "| --- " * 7 + "|")
    rows = list(given.rows)
    while rows:
        row = rows.pop(0)
        with tempfile.TemporaryDirectory() as name:
            if row == "file":
                run = peers.captioner([write_wav(Path(name, "speech.wav"), speech.audio)], "--language", "en")
                print(f"| file | {word_error_rate(speech, run.texts[0]):.1f} | | | | | |")
                continue
            result = measure(speech, watch(command_of(row, speech, Path(name)), speech.audio, Path(name)))
        delays = ["{:.2f} / {:.2f} s".format(*result[key]) for key in ("shown", "final")]
        ratios = ["{:.1f}× / {:.1f}×".format(*peer[key] / result[key]) if peer else "" for key in ("shown", "final")]
        cells = [row, f"{result['wer']:.1f}", *delays, f"{result['flicker']:.2f}", *ratios]
        print(f"| {' | '.join(cells)} |", flush=True)
        if row in (PEER, PEER_WITHOUT_VAC):
            peer = {key: np.minimum(result[key], (peer or result)[key]) for key in ("shown", "final")}
        if row == PEER and result["shown"][0] > BEHIND_S and PEER_WITHOUT_VAC not in rows:
            rows.insert(0, PEER_WITHOUT_VAC)


if __name__ == "__main__":
    main()
