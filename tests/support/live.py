"""A scripted recogniser for live tests, and a way to run `captioner live` as a user's script would."""

import json
import queue
import random
import subprocess
import sys
import threading
import time
from dataclasses import replace

import numpy as np

from captioner.audio.sources import Block
from captioner.audio.speech import FRAME_MS, FRAME_SAMPLES
from captioner.domain.live import Final
from captioner.domain.sound import SAMPLES_PER_MS
from captioner.domain.transcript import Word, spread_words
from captioner.extension import Recogniser, RecogniserSpec, Recognition, hookimpl
from tests.support.speech import silence, speak

SENTENCES = (
    "The train leaves at noon.",
    "Please keep your ticket until the end of the journey.",
    "We had had enough of that very very long wait.",
)


class Script(Recogniser):
    """Knows one recording, and gives the words that a clip holds of it. `faults` is the share of passes gone wrong."""

    languages = ("en",)

    def __init__(self, sentences=SENTENCES, pause_s=1.0, faults=0.0, seed=0, timed=True):
        parts, self.words = [silence(0.5)], []
        for sentence in sentences:
            start = sum(map(len, parts)) // SAMPLES_PER_MS
            sound = speak(sentence)
            loud = np.flatnonzero(np.abs(sound) > 0.02)
            parts += [sound[loud[0] : loud[-1]], silence(pause_s)]
            self.words += spread_words(sentence.split(), start, start + len(parts[-2]) // SAMPLES_PER_MS)
        audio = np.concatenate(parts)
        audio = audio[: len(audio) // FRAME_SAMPLES * FRAME_SAMPLES]
        hiss = np.random.default_rng(0).choice([-1e-3, 1e-3], len(audio))
        self.audio = np.where(np.abs(audio) < 1e-3, hiss, audio).astype(np.float32)
        self.text = " ".join(sentences)
        self.clips_ms, self.delay_s, self.probability = [], 0, 0.99
        self._frames = {signs: at for at, signs in enumerate(_signs(self.audio))}
        self._faults, self._random, self._timed = faults, random.Random(seed), timed

    @hookimpl
    def captioner_recognisers(self):
        yield RecogniserSpec(name="script", load=lambda setup: self)

    def recognise(self, clips, request):
        time.sleep(self.delay_s)
        return [self._heard(clip, request) for clip in clips]

    def _heard(self, clip, request):
        self.clips_ms.append(len(clip) // SAMPLES_PER_MS)
        frames, words = [self._frames.get(signs) for signs in _signs(clip)], []
        for at, frame in enumerate(frames):
            for word in self.words:
                if frame == (word.start_ms + word.end_ms) // 2 // FRAME_MS:
                    placed = word.shifted((at - frame) * FRAME_MS)
                    cut_off = placed.end_ms > len(frames) * FRAME_MS
                    words.append(
                        Word(f"guess{len(frames)}", placed.start_ms, placed.end_ms, 0.3)
                        if cut_off
                        else replace(placed, probability=self.probability)
                    )
        if not request.careful and self._random.random() < self._faults:
            shift = self._random.randint(-250, 100)
            words = self._random.choice([[], words[: len(words) // 2], [word.shifted(shift) for word in words]])
        words = [replace(word, start_ms=max(word.start_ms, 0)) for word in words]
        return Recognition(words) if self._timed else Recognition(text=" ".join(word.text for word in words))


def _signs(audio):
    """A fingerprint of each frame that outlasts a change of level."""
    frames = audio[: len(audio) // FRAME_SAMPLES * FRAME_SAMPLES].reshape(-1, FRAME_SAMPLES)
    return [np.packbits(frame > 0).tobytes() for frame in frames]


def play(channel, audio, step_ms=160, start=0, finish=True):
    """Feed a channel on a made-up clock. Gives each event with the time in the sound at which it came."""
    size, events = step_ms * SAMPLES_PER_MS, []
    for at in range(0, len(audio), size):
        channel.feed(Block(start + at, audio[at : at + size]))
        if channel.due:
            events += [((start + at + size) // SAMPLES_PER_MS, event) for event in channel.step()]
    end_ms = (start + len(audio)) // SAMPLES_PER_MS
    return events + [(end_ms, event) for event in (channel.finish() if finish else ())]


def final_text(events, source=None):
    events = (event[1] if isinstance(event, tuple) else event for event in events)
    return " ".join(event.segment.text for event in events if isinstance(event, Final) and event.source == source)


class Running:
    """`captioner live --jsonl` in a process of its own."""

    def __init__(self, *arguments, env=None):
        command = [sys.executable, "-m", "captioner", "live", "--jsonl", "--language", "en", *map(str, arguments)]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, env=env, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT)
        self.events, self.messages, self._lines = [], [], queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        with self.process:
            self.process.kill()

    def text(self, speaker=None):
        finals = (event for event in self.events if event["type"] == "final" and event.get("speaker") == speaker)
        return " ".join(event["text"] for event in finals).lower()

    def of_type(self, kind):
        return [event for event in self.events if event["type"] == kind]

    def wait_until(self, condition):
        while not condition():
            assert self._take(), f"It ended early: {self.messages} {self.events}"

    def ended(self):
        while self._take():
            pass
        return self.process.wait()

    def _take(self):
        try:
            line = self._lines.get(timeout=300)
        except queue.Empty:
            raise AssertionError(f"It went quiet: {self.messages} {self.events}") from None
        if line.startswith("{"):
            self.events.append(json.loads(line))
        elif line:
            self.messages.append(line.strip())
        return bool(line)

    def _read(self):
        try:
            for line in self.process.stdout:
                self._lines.put(line.decode())
        finally:
            self._lines.put("")
