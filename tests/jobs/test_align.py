import random
from dataclasses import replace
from itertools import pairwise

import pytest

from captioner.domain.errors import CaptionerError
from captioner.domain.transcript import Segment, Transcript, Word
from captioner.editing.editor import Editor
from captioner.jobs import align as job
from captioner.subtitles.reading import read_subtitles
from tests.support.capped import oversized, refusal
from tests.support.editor import babble, transcript_of

LINES = babble(60)
STARTS = [1000 + 6000 * at for at in range(len(LINES))]


@pytest.fixture
def aligned(monkeypatch, tmp_path):
    """Aligns a script with what a made-up recogniser heard."""

    def run(script, heard=None, name="script.txt", encoding="utf-8"):
        monkeypatch.setattr(job, "transcribe", lambda *_, **__: heard or transcript_of(*LINES, duration_ms=362_000))
        (tmp_path / name).write_bytes(script.encode(encoding))
        job.align(tmp_path / "talk.wav", tmp_path / name, tmp_path / "out.srt", history=False)
        return read_subtitles(tmp_path / "out.srt").cues

    return run


def words_of(cues):
    return [word for cue in cues for word in cue.text.split()]


def start_of(cues, line):
    return next(cue.start_ms for cue in cues if cue.text.split()[:3] == line.split()[:3])


@pytest.mark.parametrize("seed", range(8))
def test_mistakes_and_passages_missing_on_either_side_do_not_derail_the_rest(aligned, seed):
    chance, heard = random.Random(seed), transcript_of(*LINES, duration_ms=362_000)
    misheard = [
        Segment.of([replace(word, text="erm") if chance.random() < 0.15 else word for word in segment.words], "en")
        for segment in heard.segments
    ]
    cut, added = chance.randrange(20), chance.randrange(35, 61)
    kept = [at for at in range(len(LINES)) if not cut <= at < cut + 10]
    script = [LINES[at] for at in kept]
    script[added - 10 : added - 10] = babble(8, seed=99)

    cues = aligned("\n\n".join(script), replace(heard, segments=tuple(misheard)))

    assert words_of(cues) == " ".join(script).split()
    assert sum(abs(start_of(cues, LINES[at]) - STARTS[at]) > 250 for at in kept) <= 1
    assert all(a.end_ms <= b.start_ms for a, b in pairwise(cues))


def test_a_long_unspoken_opening_is_kept_and_named(aligned, events):
    script = [*babble(30, seed=5), *LINES[:50]]

    cues = aligned("\n".join(script))

    assert words_of(cues) == " ".join(script).split()
    assert start_of(cues, LINES[0]) == STARTS[0]
    assert [event.text for event in events] == [
        f"300 words from “{' '.join(script[0].split()[:6])}” were not heard. They are at 00:00.000.",
        "The speech from 05:01.000 to 05:59.000 is not in the script.",
    ]


def test_numbers_labels_and_spelling_stay_as_the_script_has_them(aligned):
    heard = transcript_of("in nineteen eighty four we met doctor gray at the harbor", "and then we all went home again")
    script = "JOHN: In 1984, we met Dr Grey at the harbour.\r\n\r\n[laughs] And then — we all went home again…\r\n"

    cues = aligned(script, heard, encoding="utf-16")

    assert words_of(cues) == script.split()
    assert [cue.start_ms for cue in cues] == [1000, 7000]


def test_a_script_without_spaces_is_timed_by_its_characters(aligned):
    sentences = ["今天天气很好我们去公园散步。", "明天可能下雨所以留在家里看书。"]
    segments = [
        Segment.of(
            [Word(letter, start + 250 * at, start + 250 * (at + 1)) for at, letter in enumerate(text[:-1])], "zh"
        )
        for text, start in zip(sentences, (1000, 9000), strict=True)
    ]

    cues = aligned("".join(sentences), Transcript(tuple(segments), "zh"))

    assert [(cue.start_ms, cue.text) for cue in cues] == [(1000, sentences[0]), (9000, sentences[1])]


def test_subtitles_as_a_script_keep_their_cues_and_styling(aligned):
    srt = "".join(f"{at + 1}\n00:00:0{at},000 --> 00:00:0{at},500\n<i>{LINES[at]}</i>\n\n" for at in range(3))

    cues = aligned(srt, name="script.srt")

    assert [(cue.start_ms, cue.text) for cue in cues] == list(zip(STARTS[:3], LINES, strict=False))
    assert all(cue.runs[0].style.italic for cue in cues)


@pytest.mark.parametrize(
    ("script", "reason"), [(" \n…", "has no words"), ("Quite another text. " * 40, "belong together")]
)
def test_an_empty_or_unrelated_script_is_refused(aligned, tmp_path, script, reason):
    with pytest.raises(CaptionerError, match=reason):
        aligned(script)

    assert not (tmp_path / "out.srt").exists()


def test_the_command_times_a_script_with_a_real_model(cli, clip, tmp_path):
    text = "The 12:00 train leaves at NOON!\n\nPlease keep your ticket until the end of the journey."
    (script := tmp_path / "script.txt").write_text(text)

    assert cli("align", clip.path, script, "--language", "en").status == 0

    cues = read_subtitles(tmp_path / "talk.srt").cues
    assert words_of(cues) == text.split()
    assert abs(cues[0].start_ms - 550) < 250
    assert words_of(Editor.open(clip.path).cues) == text.split()
    assert "exists already" in cli("align", clip.path, script).err
    assert cli("align", clip.path, script, "-o", script).status == 2


@pytest.mark.parametrize("word", ["ab ", "天", None])
def test_a_script_past_the_limits_is_refused_quickly_in_little_memory(tmp_path, word):
    script = oversized(tmp_path / "script.txt", 20)
    if word:
        script.write_text(word * 3_000_000, encoding="utf-8")

    assert ("500,000 words" if word else "20 MB") in refusal("align", tmp_path / "talk.wav", script)
