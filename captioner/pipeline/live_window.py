"""Where a live pass should start, and which of its words are new."""

from collections.abc import Collection, Sequence

from rapidfuzz.distance import Levenshtein

from captioner.audio.speech import FRAME_MS
from captioner.domain.transcript import Word
from captioner.pipeline.stretches import Stretch

_GOOD_PAUSE_MS = 250
_LEAD_FRAMES = 6  # of silence before the first word
_TAIL_LETTERS = 12
_SLIP_MS = 1_000  # two passes may time a word this differently
ECHO_MS = 500


def key_of(word: Word) -> str:
    """What two passes must agree on: not case, nor punctuation."""
    return "".join(filter(str.isalnum, word.text)).casefold()


def window_start(
    sound: Stretch, settled: Sequence[Word], settled_ms: int, failed: Collection[int], wanted_ms: int
) -> int:
    """A frame in a pause, about `wanted_ms` before the unsettled sound. Starts that have `failed` are the last resort.

    Recognisers drop speech that is cut mid-sentence, so a real pause is worth seconds of extra sound.
    """
    edge = sound.frame_at(settled_ms)
    starts = {sound.frame_at(word.end_ms): 0 for word in settled if settled_ms - word.end_ms >= _SLIP_MS}
    for frame, length_ms in sound.pauses():
        lead = min(length_ms // FRAME_MS // 2, 2 * _LEAD_FRAMES)
        start = frame + max(lead - _LEAD_FRAMES, 0)
        starts[start if start <= edge or sound[edge:start].speech_ms else edge] = length_ms
    if sound.speech[:3].max() < 0.5:
        starts[0] = _GOOD_PAUSE_MS

    def cost(frame: int) -> float:
        context_ms = (edge - frame) * FRAME_MS
        mid_speech = 1 - min(starts.get(frame, 0), _GOOD_PAUSE_MS) / _GOOD_PAUSE_MS
        return (
            context_ms
            + 3 * max(wanted_ms - context_ms, 0)
            + 5_000 * mid_speech
            + 60_000 * any(abs(sound.times[frame] - time_ms) < 300 for time_ms in failed)
        )

    return min((frame for frame in (0, *starts) if frame <= min(edge, len(sound) - 1)), key=cost)


def unsettled(words: Sequence[Word], settled: Sequence[Word], settled_ms: int, silent_ms: int = 0) -> list[Word]:
    """The words after those that repeat the `settled` ones, judged by both their times and their letters.

    A word may be timed in the pause before it, so in the last `silent_ms` of settled sound only letters count.
    """
    tail = "".join(map(key_of, settled))[-_TAIL_LETTERS:]

    def cost(split: int) -> float:
        late = max(words[split - 1].end_ms - settled_ms, 0) if split else 0
        early = max(settled_ms - silent_ms - words[split].start_ms, 0) if split < len(words) else 0
        before = "".join(map(key_of, words[:split]))[-len(tail) :] if tail else ""
        if max(late, early) > _SLIP_MS:
            return max(late, early) + 100 * _TAIL_LETTERS
        return late + early + 100 * Levenshtein.distance(tail, before)

    return list(words[min(range(len(words) + 1), key=cost) :])


def repeated(words: Sequence[Word], fresh: Sequence[Word], settled: Sequence[Word]) -> int:
    """How many `fresh` words of a pass are the last settled ones again, which were timed before its start."""
    before = words[: len(words) - len(fresh)]
    if not settled or (before and key_of(before[-1]) == key_of(settled[-1])):
        return 0
    for count in range(min(len(fresh), len(settled), 4), 0, -1):
        pairs = zip(settled[-count:], fresh, strict=False)
        if all(key_of(old) == key_of(new) and new.start_ms - old.start_ms < ECHO_MS for old, new in pairs):
            return count
    return 0


def agreed(words: Sequence[Word], earlier: Sequence[Word]) -> list[bool]:
    """For each word, whether the earlier pass had it too. None after a word that has vanished counts."""
    steady = [False] * len(words)
    for block in Levenshtein.opcodes([*map(key_of, earlier)], [*map(key_of, words)]):
        if block.tag == "equal":
            steady[block.dest_start : block.dest_end] = [True] * (block.dest_end - block.dest_start)
        elif block.tag == "delete" and block.dest_start < len(words):
            return steady
    return steady


def echoes(words: Sequence[Word], played: Sequence[Word]) -> set[Word]:
    """The words that a microphone overheard from the loudspeakers, which `played` at about the same time."""
    near = [[other for other in played if abs(other.start_ms - word.start_ms) < ECHO_MS] for word in words]
    same = [key_of(word) in map(key_of, others) for word, others in zip(words, near, strict=True)]
    # One word alone may be chance, and one misheard among echoes is an echo too.
    return {word for at, word in enumerate(words) if near[at] and _mostly(same[max(at - 2, 0) : at + 3])}


def _mostly(flags: Sequence[bool]) -> bool:
    return 2 * sum(flags) > len(flags)
