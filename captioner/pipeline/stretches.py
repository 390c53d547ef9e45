"""Sound with its speech probabilities, and how to cut it at pauses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from captioner.audio.speech import FRAME_MS, FRAME_SAMPLES, SPEECH, SpeechDetector
from captioner.domain.sound import Audio
from captioner.domain.transcript import Word

# A file's pauses are shortened to these margins around anything that may be speech.
_MAYBE_SPEECH = 0.3
_BEFORE_FRAMES, _AFTER_FRAMES = 9, 7
_QUIET = 1e-3  # of a word's loudest frame
_WORD_PAUSE_MS = 200  # no silence within a word is longer


@dataclass(frozen=True, eq=False)
class Stretch:
    """Whole 32 ms frames. `times` gives each frame's start in the recording, so long pauses can be left out."""

    audio: Audio
    speech: NDArray[np.float32]
    times: NDArray[np.int64]

    @classmethod
    def of(cls, audio: Audio, speech: NDArray[np.float32], start_ms: int = 0) -> "Stretch":
        """Unbroken sound, with SpeechDetector's probabilities for it."""
        return cls(audio[: len(speech) * FRAME_SAMPLES], speech, start_ms + FRAME_MS * np.arange(len(speech)))

    @classmethod
    def empty(cls) -> "Stretch":
        return cls.of(np.zeros(0, np.float32), np.zeros(0, np.float32))

    def __len__(self) -> int:
        return len(self.speech)

    def __getitem__(self, frames: slice | NDArray[np.bool_]) -> "Stretch":
        return Stretch(self.audio.reshape(-1, FRAME_SAMPLES)[frames].ravel(), self.speech[frames], self.times[frames])

    def __add__(self, later: "Stretch") -> "Stretch":
        return Stretch(
            np.concatenate([self.audio, later.audio]),
            np.concatenate([self.speech, later.speech]),
            np.concatenate([self.times, later.times]),
        )

    @property
    def start_ms(self) -> int:
        return int(self.times[0])

    @property
    def end_ms(self) -> int:
        return int(self.times[-1]) + FRAME_MS

    @property
    def length_ms(self) -> int:
        return len(self) * FRAME_MS

    @property
    def speech_ms(self) -> int:
        return int(np.count_nonzero(self.speech >= SPEECH)) * FRAME_MS

    @property
    def energy(self) -> NDArray[np.float32]:
        return np.asarray(np.square(self.audio.reshape(-1, FRAME_SAMPLES)).sum(axis=1))

    def frame_at(self, time_ms: int) -> int:
        """The first frame that ends after a time in the recording."""
        return int(np.searchsorted(self.times, time_ms - FRAME_MS, side="right"))

    def between(self, start_ms: int, end_ms: int) -> "Stretch":
        return self[self.frame_at(start_ms) : self.frame_at(end_ms - 1) + 1]

    def padded(self, silence_ms: int) -> "Stretch":
        """With silence on both sides, which takes no time in the recording."""
        frames = silence_ms // FRAME_MS
        return Stretch(
            np.pad(self.audio, frames * FRAME_SAMPLES), np.pad(self.speech, frames), np.pad(self.times, frames, "edge")
        )

    def place(self, word: Word) -> Word:
        """From times within `audio` to times in the recording, without any pause at the word's edges."""
        start = min(max(word.start_ms, 0), self.length_ms - 1)
        end = min(max(word.end_ms, start + 1), self.length_ms)
        first, last = start // FRAME_MS, (end - 1) // FRAME_MS
        energy = self[first : last + 1].energy
        voiced = (self.speech[first : last + 1] >= _MAYBE_SPEECH) & (energy >= _QUIET * energy.max())
        frames = first + np.flatnonzero(voiced if voiced.any() else energy >= 0)
        # A word that runs over a pause belongs on the side with most of its speech.
        runs = np.split(frames, 1 + np.flatnonzero(np.diff(self.times[frames]) > _WORD_PAUSE_MS))
        frames = max(reversed(runs), key=len)
        offset = int(self.times[frames[len(frames) // 2]] - frames[len(frames) // 2] * FRAME_MS)
        start, end = max(start, (int(frames[0]) - 1) * FRAME_MS), min(end, (int(frames[-1]) + 1) * FRAME_MS)
        return replace(word, start_ms=start + offset, end_ms=end + offset)

    def pauses(self) -> list[tuple[int, int]]:
        """The middle frame and the true length in milliseconds of each pause between speech."""
        voiced = np.flatnonzero(self.speech >= SPEECH)
        lengths = np.diff(self.times[voiced]) - FRAME_MS
        return [(int(voiced[at] + voiced[at + 1] + 1) // 2, int(lengths[at])) for at in np.flatnonzero(lengths)]

    def best_cut(self, earliest_ms: int, latest_ms: int) -> int:
        """The frame to cut at: in the longest pause of the range, or failing that at its quietest moment."""
        low, high = max(earliest_ms // FRAME_MS, 1), max(min(latest_ms // FRAME_MS, len(self) - 1), 1)
        low = min(low, high)
        if inside := [(min(length, 1000), frame) for frame, length in self.pauses() if low <= frame <= high]:
            return max(inside)[1]
        return low + int(np.convolve(self.energy, np.ones(3), "same")[low : high + 1].argmin())


def speech_in(blocks: Iterable[Audio], start_ms: int = 0) -> Iterator[Stretch]:
    """The parts of a stream that may be speech, with a margin, in pieces of no particular length."""
    reach = _BEFORE_FRAMES + _AFTER_FRAMES
    waiting, earlier = Stretch.empty(), np.zeros(_AFTER_FRAMES, bool)
    for stretch, last in _detected(blocks, start_ms):
        waiting += stretch
        likely = np.concatenate([earlier, waiting.speech >= _MAYBE_SPEECH, np.zeros(_BEFORE_FRAMES * last, bool)])
        if len(likely) > reach:
            keep = np.convolve(likely, np.ones(reach + 1), "valid") > 0
            if keep.any():
                yield waiting[: len(keep)][keep]
            waiting, earlier = waiting[len(keep) :], likely[len(keep) : len(keep) + _AFTER_FRAMES]


def _detected(blocks: Iterable[Audio], start_ms: int) -> Iterator[tuple[Stretch, bool]]:
    detector, held = SpeechDetector(), np.zeros(0, np.float32)
    for block in blocks:
        held = np.concatenate([held, block], dtype=np.float32)
        stretch = Stretch.of(held, detector.feed(block), start_ms)
        held, start_ms = held[len(stretch.audio) :], start_ms + stretch.length_ms
        yield stretch, False
    padding = np.zeros(-len(held) % FRAME_SAMPLES, np.float32)
    yield Stretch.of(np.concatenate([held, padding]), detector.feed(padding), start_ms), True


def cut_at_pauses(pieces: Iterable[Stretch], shortest_ms: int, longest_ms: int) -> Iterator[Stretch]:
    """The same frames again, in stretches of at most `longest_ms` that start and end in pauses."""
    waiting = Stretch.empty()
    for piece in pieces:
        waiting += piece
        while waiting.length_ms > longest_ms:
            cut = waiting[: (longest_ms + 1000) // FRAME_MS].best_cut(shortest_ms, longest_ms)
            yield waiting[:cut]
            waiting = waiting[cut:]
    if len(waiting):
        yield waiting
