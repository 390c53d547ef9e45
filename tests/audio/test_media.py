"""However a file stores it, the sound comes out as the clean recording, at the times that a player shows."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from captioner.audio.media import load_audio, probe, read_audio, speech_track
from captioner.audio.media_mixing import Mixer
from captioner.domain.errors import CaptionerError
from captioner.domain.events import Notice
from captioner.domain.sound import SAMPLE_RATE
from tests.support.files import BLANK_VIDEO, ffmpeg, music
from tests.support.speech import silence, write_wav


@pytest.fixture
def clean(clip):
    return load_audio(clip.path)


def place_of(part, audio):
    """Where `part` fits best, in seconds, and its correlation there."""
    audio = np.pad(audio, (SAMPLE_RATE, 0))  # it may start a moment early
    size = 1 << (len(audio) + len(part)).bit_length()
    at = int(np.abs(np.fft.irfft(np.fft.rfft(audio, size) * np.fft.rfft(part, size).conj())[: len(audio)]).argmax())
    found = audio[at : at + len(part)]
    assert found.std() > 0.4 * part.std()
    return at / SAMPLE_RATE - 1, abs(np.corrcoef(part[: len(found)], found)[0, 1])


def at(seconds):
    return pytest.approx(seconds, abs=0.03), pytest.approx(1, abs=0.1)


def notices(events):
    return [event.text for event in events if isinstance(event, Notice)]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("a.mp3", "-ar 44100"),
        ("a.m4a", "-ar 48000 -ac 2"),
        ("a.opus", ""),
        ("a.ogg", ""),
        ("a.flac", "-ar 96000 -sample_fmt s32"),
        ("a.wav", "-ar 8000 -c:a pcm_mulaw"),
        ("a.wav", "-c:a pcm_u8"),
        ("a.wav", "-c:a pcm_f64le"),
        ("a.aiff", "-c:a pcm_s24be"),
        ("a.webm", ""),
        ("a.ts", "-ar 48000"),
    ],
)
def test_every_encoding_keeps_the_sound_and_its_time(clip, clean, tmp_path, events, name, arguments):
    audio = load_audio(ffmpeg("-i", clip.path, *arguments.split(), tmp_path / name))

    assert place_of(clean, audio) == at(0)
    assert len(audio) == pytest.approx(len(clean), abs=SAMPLE_RATE // 10)
    assert notices(events) == []


@pytest.mark.parametrize(
    "layout",
    [
        "stereo|c0=c0|c1=-1*c0",
        "stereo|c1=c0",
        "5.1|FC=c0",
        "5.1|FL=c0|FR=-1*c0",
        "5.1|BL=c0",
        "7.1|SR=c0",
        "quad|c0=c0|c1=-1*c0|c2=c0|c3=-1*c0",
        "hexadecagonal|c13=c0",
    ],
)
def test_speech_survives_any_channel_layout(clip, clean, tmp_path, layout):
    audio = load_audio(ffmpeg("-i", clip.path, "-af", f"pan={layout}", tmp_path / "mix.wav"))

    assert place_of(clean, audio) == at(0)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([-1, -0.5, 0, 0.5, 1]), min_size=2, max_size=8).filter(any))
def test_copies_of_one_sound_never_cancel(gains):
    sound = np.random.default_rng(0).uniform(-0.9, 0.9, 4000).astype(np.float32)

    mixed = Mixer(["NONE"] * len(gains)).mix(sound[:, None] * np.float32(gains))

    assert 0.49 <= mixed.std() / sound.std() <= 1.01


@pytest.mark.parametrize("name", ["late.mkv", "late.mp4", "late.ts"])
def test_audio_that_starts_after_the_video_keeps_its_place(clip, clean, tmp_path, name):
    path = ffmpeg(*BLANK_VIDEO, "-itsoffset", 3, "-i", clip.path, "-t", 10, "-ar", 48000, tmp_path / name)

    assert place_of(clean, load_audio(path)) == at(3)
    assert probe(path).frame_rate == 25


def test_a_clock_that_does_not_start_at_zero_counts_from_the_start(clip, clean, tmp_path):
    path = ffmpeg("-i", clip.path, "-ar", 48000, "-output_ts_offset", 600, tmp_path / "broadcast.ts")

    assert place_of(clean, load_audio(path)) == at(0)


@pytest.mark.parametrize(("name", "codec"), [("gap.mkv", "flac"), ("gap.mp4", "aac"), ("gap.webm", "libopus")])
def test_a_gap_in_the_timestamps_does_not_move_later_words(clip, clean, tmp_path, name, codec):
    path = ffmpeg("-i", clip.path, "-af", "asetpts='PTS+gte(T,2)*4/TB'", "-c:a", codec, tmp_path / name)

    audio = load_audio(path)

    assert place_of(clean[: 3 * SAMPLE_RATE // 2], audio) == at(0)
    assert place_of(clean[3 * SAMPLE_RATE :], audio) == at(7)


def test_joined_recordings_of_different_formats_follow_one_another(clip, clean, tmp_path):
    tune = write_wav(tmp_path / "tune.wav", music(4))
    first = ffmpeg("-i", tune, "-ar", 48000, "-ac", 2, tmp_path / "1.ts")
    second = ffmpeg("-i", clip.path, "-ar", 32000, tmp_path / "2.ts")
    (joined := tmp_path / "joined.ts").write_bytes(first.read_bytes() + second.read_bytes())

    assert place_of(clean, load_audio(joined)) == (pytest.approx(4, abs=0.1), pytest.approx(1, abs=0.1))


@pytest.mark.parametrize("name", ["a.mp3", "a.m4a", "a.opus", "a.flac", "a.ts", "a.mka"])
def test_reading_from_the_middle_gives_the_same_sound(clip, tmp_path, name):
    path = ffmpeg("-i", clip.path, "-af", "adelay=9000", "-ar", 48000, tmp_path / name)

    part = load_audio(path, start_ms=10_000, end_ms=12_000)

    assert len(part) == 2 * SAMPLE_RATE
    assert place_of(part, load_audio(path)) == (pytest.approx(10, abs=0.003), pytest.approx(1, abs=0.1))


@pytest.mark.parametrize("first", [silence(8), music(8)], ids=["silence", "music"])
def test_the_track_with_speech_is_found(clip, clean, tmp_path, first):
    other = write_wav(tmp_path / "other.wav", first)
    path = ffmpeg("-i", other, "-i", clip.path, "-map", 0, "-map", 1, "-c:a", "flac", tmp_path / "two.mka")

    assert speech_track(probe(path)).number == 2
    assert place_of(clean, load_audio(path)) == at(0)
    assert len(load_audio(path, track=1)) == len(first)


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.mp3", "a.mka", "a.m4a"])
def test_a_file_that_is_cut_short_gives_its_beginning_and_says_so(clip, clean, tmp_path, events, name):
    path = ffmpeg("-i", clip.path, "-movflags", "faststart", tmp_path / name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 7 // 10])

    assert place_of(clean[: 3 * SAMPLE_RATE // 2], load_audio(path)) == at(0)
    assert any("cut short" in text for text in notices(events))


@pytest.mark.parametrize("name", ["a.flac", "a.opus", "a.m4a", "a.ts", "a.mka", "a.mp3"])
def test_damage_in_the_middle_is_skipped_and_reported(clip, clean, tmp_path, events, name):
    path = ffmpeg("-i", write_wav(tmp_path / "long.wav", music(30), clean), "-ar", 48000, tmp_path / name)
    data, tenth = bytearray(path.read_bytes()), path.stat().st_size // 10
    data[3 * tenth : 4 * tenth] = np.random.default_rng(0).bytes(tenth)
    path.write_bytes(data)

    assert place_of(clean, load_audio(path)) == (pytest.approx(30, abs=0.3), pytest.approx(1, abs=0.1))
    assert any("skipped" in text for text in notices(events))


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.wmv"])
def test_sound_that_ends_before_the_picture_is_not_taken_for_damage(clip, tmp_path, events, name):
    load_audio(ffmpeg(*BLANK_VIDEO, "-i", clip.path, "-t", 30, tmp_path / name))

    assert events == []


def test_the_tags_between_joined_mp3_files_take_no_time(clip, clean, tmp_path):
    tagged = ffmpeg("-i", clip.path, "-metadata", f"comment={'x' * 40_000}", tmp_path / "a.mp3").read_bytes()
    (joined := tmp_path / "joined.mp3").write_bytes(2 * tagged)

    assert len(load_audio(joined)) == pytest.approx(2 * len(clean), abs=SAMPLE_RATE // 2)


def test_a_playlist_cannot_be_read_when_its_parts_are_missing(tmp_path):
    (path := tmp_path / "list.m3u8").write_text(
        "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\ngone.ts\n#EXT-X-ENDLIST\n"
    )

    with pytest.raises(CaptionerError, match="not audio or video"):
        next(read_audio(path))
