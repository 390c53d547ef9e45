import tracemalloc
from itertools import pairwise

import numpy as np
import pytest

from captioner.audio.media import load_audio
from captioner.domain.choices import Choices
from captioner.domain.live import Final, Partial, Utterance
from captioner.domain.transcript import Word, spread_words
from captioner.extension import Recognition
from captioner.pipeline.engine import Engine
from captioner.pipeline.guard import believable
from captioner.pipeline.live_channel import Channel
from captioner.pipeline.live_gate import Gate
from captioner.pipeline.live_window import echoes, unsettled
from captioner.pipeline.stretches import Stretch
from tests.support.live import SENTENCES, Script, final_text, play
from tests.support.speech import silence, speak


@pytest.fixture
def channel_for(add_plugin):
    def make(script):
        add_plugin(script)
        return Channel(Engine(Choices(model="script")))

    return make


def test_words_show_as_partials_and_settle_while_the_sentence_is_still_being_spoken(channel_for):
    script = Script()

    events = play(channel_for(script), script.audio)

    assert final_text(events) == script.text
    assert isinstance(events[0][1], Partial)
    delays = [at - word.end_ms for at, event in events if isinstance(event, Final) for word in event.segment.words]
    assert max(delays) < 1_300
    assert sum(isinstance(event, Utterance) for _, event in events) == len(SENTENCES)


def test_a_guess_at_a_cut_off_word_is_not_shown(channel_for):
    script = Script()

    shown = {
        word for _, e in play(channel_for(script), script.audio) if isinstance(e, Partial) for word in e.text.split()
    }

    assert "ticket" in shown
    assert shown <= set(script.text.replace(".", "").split()) | set(script.text.split())


@pytest.mark.parametrize("seed", range(8))
def test_passes_that_drop_or_mistime_speech_lose_and_repeat_no_word(channel_for, seed):
    script = Script(pause_s=(0.1, 0.4, 1.0, 4.0)[seed % 4], faults=0.4, seed=seed)

    events = play(channel_for(script), script.audio, step_ms=(100, 250, 700)[seed % 3])

    assert final_text(events) == script.text
    finals = [event.segment for _, event in events if isinstance(event, Final)]
    assert all(one.start_ms < one.end_ms <= other.start_ms for one, other in pairwise(finals))


@pytest.mark.parametrize("step_ms", [3_000, 40_000])
def test_a_slow_machine_makes_fewer_passes_and_loses_nothing(channel_for, step_ms):
    script = Script(pause_s=0.2)

    events = play(channel_for(script), np.tile(script.audio, 4), step_ms)

    assert final_text(events) == " ".join([script.text] * 4)
    assert len(script.clips_ms) <= 16
    assert max(script.clips_ms) <= 20_000


def test_a_recogniser_with_no_word_times_settles_a_phrase_at_a_time(channel_for):
    script = Script(timed=False)

    events = play(channel_for(script), script.audio)

    assert [event.segment.text for _, event in events if isinstance(event, Final)] == list(SENTENCES)
    assert any(isinstance(event, Partial) for _, event in events)


def test_unclear_speech_shows_at_once_but_settles_later_with_more_sound_in_view(channel_for):
    script, runs = Script(pause_s=0.9), {}
    channel_for(script)
    for script.probability in (0.99, 0.75):
        script.clips_ms = []
        events = play(Channel(Engine(Choices(model="script"))), script.audio)
        assert final_text(events) == script.text
        shown, final = (
            next(at for at, event in events if isinstance(event, kind) and "noon" in str(event))
            for kind in (Partial, Final)
        )
        runs[script.probability] = shown, final, np.mean(script.clips_ms)

    clear, unclear = runs.values()
    assert unclear[0] == clear[0]
    assert unclear[1] > clear[1] + 1_000
    assert unclear[2] > clear[2] + 500


def test_a_word_that_is_timed_in_the_pause_before_it_is_not_lost(channel_for):
    script = Script((SENTENCES[0], "I want a ticket."), pause_s=1.4)
    heard, late = script._heard, script.words[5]

    def early(clip, request):
        words = list(heard(clip, request).words)
        for at, (before, word) in enumerate(pairwise(words), 1):
            if word.text == late.text:
                words[at] = Word(word.text, before.end_ms + 200, before.end_ms + 300, 0.99)
        return Recognition(words)

    script._heard = early

    assert final_text(play(channel_for(script), script.audio)) == script.text


def test_a_voice_with_no_words_in_it_holds_up_the_words_after_it_only_briefly(channel_for):
    script = Script(pause_s=0.1)
    del script.words[6:12]

    events = play(channel_for(script), script.audio)

    assert final_text(events) == " ".join(word.text for word in script.words)
    shown_at = next(at for at, event in events if isinstance(event, Partial) and "journey" in event.text)
    assert shown_at - script.words[8].end_ms < 400
    assert max(at - event.segment.words[0].end_ms for at, event in events if isinstance(event, Final)) < 3_000


def test_speech_that_never_gives_words_is_not_tried_for_ever(channel_for):
    script = Script(pause_s=0)
    script.words = []

    assert play(channel_for(script), np.tile(script.audio[8192:], 4), step_ms=500) == []
    assert max(script.clips_ms) < 14_000


@pytest.mark.parametrize("minutes", [1, pytest.param(60, marks=pytest.mark.slow)])
def test_delay_and_memory_stay_flat_in_unbroken_speech(channel_for, minutes):
    script = Script(pause_s=0)
    channel, audio, sizes, worst, words = channel_for(script), script.audio[8192:], [], 0, 0
    turns = minutes * 60 * 16_000 // len(audio)
    play(channel, script.audio[:8192], finish=False)
    tracemalloc.start()
    for turn in range(turns):
        for at, event in play(channel, audio, 320, 8192 + turn * len(audio), finish=False):
            if isinstance(event, Final):
                worst, words = max(worst, at - event.segment.words[0].end_ms), words + len(event.segment.words)
        assert max(script.clips_ms) < 13_000
        script.clips_ms.clear()
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()

    assert 0 <= turns * len(script.words) - words < 6
    assert worst < 1_800
    assert max(sizes[2:]) < sizes[1] + 1_000_000


def passed(audio):
    gate = Gate()
    return [time for at in range(0, len(audio), 700) for time in gate.feed(audio[at : at + 700]).times]


@pytest.mark.parametrize("peak", [0.6, 0.004])
def test_the_gate_passes_loud_and_quiet_speech_with_a_margin_on_both_sides(peak):
    speech = speak(SENTENCES[1])
    loud = np.flatnonzero(np.abs(speech) > 0.02) // 16

    times = passed(np.concatenate([silence(5), speech * peak / 0.6, silence(5)]))

    assert 4_400 < times[0] < 5_000 + loud[0] - 100
    assert 5_000 + loud[-1] + 300 < times[-1] < 5_000 + loud[-1] + 1_200
    assert set(np.diff(times)) == {32}


def test_the_gate_stays_shut_for_silence_hiss_and_hum():
    hiss = np.random.default_rng(1).normal(0, 0.1, 64_000)
    hum = 0.3 * np.sin(np.arange(64_000) * 2 * np.pi * 120 / 16_000)

    assert passed(np.concatenate([silence(2), hiss, hum]).astype(np.float32)) == []


def test_a_brief_noise_gives_words_only_if_the_recogniser_is_sure_of_them():
    blip, talk = (Stretch.of(silence(1), np.float32([0.9] * frames + [0.1] * (30 - frames))) for frames in (4, 20))
    doubtful, sure = ([Word("Yeah.", 0, 200, probability)] for probability in (0.2, 0.9))

    assert [believable(doubtful, blip), believable(sure, blip), believable(doubtful, talk)] == [False, True, True]


@pytest.mark.slow
def test_noises_and_music_give_no_words_and_very_quiet_speech_does(shared_data):
    def shown(path, language):
        events = play(Channel(Engine(Choices(language=language))), load_audio(path))
        return [event for _, event in events if isinstance(event, Partial | Final)]

    assert {path.name: events for path in shared_data.glob("nonspeech/*.opus") if (events := shown(path, "en"))} == {}
    assert len(final_text(shown(shared_data / "translation-speech" / "fr-000.opus", "fr")).split()) > 10


def test_settled_words_are_known_again_though_respelt_and_retimed():
    settled = spread_words(["an", "ice", "cream"], 0, 1_000)
    again = [Word("An", 0, 100), Word("ice-cream", 150, 700), Word("cone", 750, 1_100), Word("fell", 1_200, 1_500)]

    assert [word.text for word in unsettled(again, settled, 1_000)] == ["cone", "fell"]


def test_what_the_microphone_overhears_is_an_echo_but_talking_over_someone_is_not():
    played = spread_words(["please", "keep", "your", "ticket", "until", "the", "end"], 0, 3_000)
    overheard = spread_words(["please", "keep", "you're", "ticket", "until", "the", "end"], 80, 3_080)
    over = spread_words(["sorry", "could", "you", "repeat", "that", "at", "the", "start"], 0, 3_000)

    assert echoes(overheard, played) == set(overheard)
    assert echoes(over, played) == set()
