"""Talks to the process that runs SONAR."""

import json
import subprocess
import weakref
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from captioner.extension import SAMPLE_RATE, Audio, CaptionerError, Recogniser, Recognition, Request, Setup
from captioner_plugins.sonar.environment import last_line, server_command, variables
from captioner_plugins.translators.codes import FLORES

_SHORTEST = SAMPLE_RATE // 4


class SonarRecogniser(Recogniser):
    languages = ("te",)
    translates_to = FLORES.keys()
    batch_size = 3

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._log = setup.checkpoint.folder / "server.log"
        self._start()

    def window_ms(self, language: str | None) -> int:
        return 10_000  # one vector holds about a sentence

    def recognise(self, clips: Sequence[Audio], request: Request) -> list[Recognition]:
        if self._process.poll() is not None:
            self._start()
        sent = [_usable(clip) for clip in clips if clip.any()]
        header = {"target": FLORES[request.translate_to or "te"], "lengths": [len(clip) for clip in sent]}
        message = b"".join([json.dumps(header).encode(), b"\n", *(clip.tobytes() for clip in sent)])
        texts = iter(self._exchange(message) if sent else ())
        return [Recognition(text=next(texts).strip() if clip.any() else "") for clip in clips]

    def _start(self) -> None:
        folder, pipe = self._setup.checkpoint.folder, subprocess.PIPE
        command = [*server_command(folder), self._setup.device, str(self._setup.threads or 0)]
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=log, env=variables(folder))
        self._stop = weakref.finalize(self, _stop, self._process)
        self._exchange(b"")

    def _exchange(self, request: bytes) -> list[str]:
        assert self._process.stdin and self._process.stdout
        try:
            self._process.stdin.write(request)
            self._process.stdin.flush()
            return list(json.loads(self._process.stdout.readline()))
        except BaseException as error:
            self._stop()  # or else a late answer would be taken for the next request's
            if isinstance(error, OSError | ValueError):
                remedy = "Try again, or remove the model and set it up afresh."
                raise CaptionerError(f"SONAR stopped ({last_line(self._log)}). {remedy}") from None
            raise


def _usable(clip: Audio) -> Audio:
    """Features are divided by their spread over time, so a clip needs several frames, and a trace of noise."""
    padded = np.pad(clip, (0, max(_SHORTEST - len(clip), 0)))
    return (padded + np.random.default_rng(0).normal(0, 1e-5, len(padded))).astype(np.float32)


def _stop(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), process:
        process.kill()
