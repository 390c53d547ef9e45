"""Cutting, guarding and following the language."""

import numpy as np
import pytest

import captioner
from captioner.domain.choices import Choices
from captioner.domain.transcript import Word, spread_words
from captioner.evaluation.alignment import word_error_rate
from captioner.extension import Recogniser, RecogniserSpec, Recognition, hookimpl
from captioner.pipeline.engine import Engine
from captioner.pipeline.guard import without_loops
from captioner.pipeline.recognition import recognise_stream
from captioner.pipeline.stretches import Stretch, cut_at_pauses, speech_in
from tests.support.speech import silence, speak, write_wav

LINES = ("The train leaves at noon.", "Please keep your ticket until the end of the journey.")


def passage(pause=0.7):
    return np.concatenate([speak(LINES[0]), silence(pause), speak(LINES[1]), silence(pause), speak(LINES[0], "linda")])


def test_the_size_of_the_blocks_does_not_change_what_counts_as_speech():
    audio = np.concatenate([silence(3), passage(2)])

    found = [
        np.concatenate([piece.times for piece in speech_in(np.array_split(audio, count))]) for count in (1, 7, 400)
    ]

    assert found[0].tolist() == found[1].tolist() == found[2].tolist()
    assert 2500 < found[0][0] < 3200


def test_cutting_keeps_every_frame_and_every_stretch_within_the_limit():
    chance = np.random.default_rng(0)
    for _ in range(30):
        speech = np.repeat(chance.random(40), chance.integers(1, 90, 40)).astype(np.float32)
        whole = Stretch.of(chance.normal(size=len(speech) * 512).astype(np.float32), speech)

        parts = list(cut_at_pauses([whole[:100], whole[100:]], 2_000, 5_000))

        assert np.array_equal(np.concatenate([part.audio for part in parts]), whole.audio)
        assert max(part.length_ms for part in parts) <= 5_000


def test_words_after_a_long_pause_keep_their_place_in_the_recording(tmp_path):
    first = speak(LINES[0])
    path = write_wav(tmp_path / "pause.wav", first, silence(60), speak(LINES[1]))

    transcript = captioner.transcribe(path)

    assert word_error_rate(" ".join(LINES), transcript.text) == 0
    assert transcript.words[4].end_ms <= len(first) / 16 + 100
    assert transcript.words[5].start_ms == pytest.approx(len(first) / 16 + 60_000, abs=250)


def spoilt_by(fault):
    """A recogniser that gives five words a second, but for `fault` on its first try."""

    class Flawed(Recogniser):
        def recognise(self, clips, request):
            spans = [(len(clip) // 3200, len(clip) // 16) for clip in clips]
            right = [spread_words([f"w{at}" for at in range(count)], 0, ms) for count, ms in spans]
            return [Recognition(words) if request.careful else fault(words) for words in right]

    class Plugin:
        @hookimpl
        def captioner_recognisers(self):
            return [RecogniserSpec(name="flawed", load=lambda setup: Flawed())]

    return Plugin()


def respelt(words, text):
    return Recognition([Word(text(at), word.start_ms, word.end_ms) for at, word in enumerate(words)])


@pytest.mark.parametrize(
    "fault",
    [
        lambda words: Recognition(),
        lambda words: Recognition(words[:8]),
        lambda words: Recognition(words[:8] + words[-8:]),
        lambda words: Recognition(words[:-2], truncated=True),
        lambda words: respelt(words, lambda at: "again"),
        lambda words: respelt(words, lambda at: f"слово{at}"),
    ],
    ids=["empty", "stops early", "skips the middle", "cut off", "loops", "wrong script"],
)
def test_a_spoilt_pass_is_decoded_again(add_plugin, fault):
    add_plugin(spoilt_by(fault))
    audio = passage()

    heard = recognise_stream([audio], Engine(Choices("flawed", "en")))

    words = [word for each in heard for segment in each.segments for word in segment.words]
    assert all(word.text.startswith("w") for word in words)
    assert len(words) >= 0.8 * len(audio) / 3200
    assert words[-1].end_ms > len(audio) / 16 - 500


def test_a_word_said_a_few_times_is_no_loop():
    words = spread_words(["no", "no", "no", "no", "please"], 0, 2000)

    assert without_loops(words) == list(words)


def test_the_language_comes_from_the_speech_and_not_from_what_leads_it(tmp_path):
    tone = (0.2 * np.sin(np.arange(16_000 * 35) * 0.17)).astype(np.float32)
    german = speak("Guten Morgen. Das Wetter ist heute sehr schön, und wir gehen mit den Kindern in den Garten.", "de")

    transcript = captioner.transcribe(write_wav(tmp_path / "de.wav", tone, silence(5), german))

    assert transcript.language == "de"
    assert "Wetter" in transcript.text


@pytest.mark.slow
def test_the_default_model_writes_read_english_at_a_wer_under_5(shared_data, tmp_path, cli):
    folder = shared_data / "read-english"

    assert cli("transcribe", *folder.glob("*.opus"), "-o", tmp_path).status == 0

    report = captioner.score(folder / "manifest.tsv", tmp_path, metrics="wer", normalize="whisper-english")
    assert report.systems[0].scores["wer"].value < 5
