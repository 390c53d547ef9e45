import json

import numpy as np
import pytest

import captioner
from captioner.audio.media import load_audio
from captioner.corpus.clips import BY_MODEL, BY_PERSON
from captioner.corpus.manifest import read_manifest
from captioner.domain.transcript import Segment
from captioner.evaluation.alignment import word_error_rate
from captioner.jobs.corpus import verify_clip
from captioner.storage.documents import Document, save_document
from tests.support.corpus import spoken_corpus
from tests.support.speech import silence, speak, write_wav
from tests.support.translation import Scripted, offer

FIRST, SECOND = "Please keep your ticket until the end of the journey.", "The weather will be cold and wet tomorrow."
TINY = ("--model", "whisper-tiny", "--language", "en")


@pytest.fixture
def recording(tmp_path):
    return write_wav(tmp_path / "talk.wav", silence(1), speak(FIRST), silence(2), speak(SECOND), silence(1))


def test_a_recording_becomes_clips_with_model_labelled_drafts(cli, recording, tmp_path, add_plugin):
    offer(add_plugin, Scripted())
    translating = ("--translate-to", "de", "--translator", "scripted")

    result = cli("corpus", "build", recording, "-o", tmp_path / "corpus", "--dialect", "US", *TINY, *translating)

    first, second = clips = read_manifest(tmp_path / "corpus", audio=True).clips
    assert (result.status, "2 clips" in result.out) == (0, True)
    assert word_error_rate([FIRST, SECOND], [first.transcript, second.transcript]) < 15
    assert {(c.verified, c.labels, c.language, c.dialect, c.flags) for c in clips} == {
        (False, BY_MODEL, "en", "US", "")
    }
    assert second.translation == second.transcript.upper()
    assert word_error_rate(SECOND, captioner.transcribe(second.audio, model="whisper-tiny", language="en").text) < 15


def test_building_again_adds_new_sources_and_keeps_reviews(cli, recording, tmp_path):
    corpus = tmp_path / "corpus"
    cli("corpus", "build", recording, "-o", corpus, *TINY)
    first = verify_clip(corpus, read_manifest(corpus).clips[0].id, rating=1, transcript="Mine")
    (tmp_path / "more").mkdir()
    write_wav(tmp_path / "more" / "talk.wav", speak(FIRST))
    write_wav(tmp_path / "more" / "hush.wav", silence(2))

    result = cli("corpus", "build", tmp_path, "-o", corpus, *TINY)

    clips = read_manifest(corpus).clips
    assert (len(clips), clips[0]) == (3, first)
    assert "No speech was found" in result.err
    assert "Already in the corpus" in result.err


def test_a_person_heard_in_two_recordings_is_one_speaker(tmp_path):
    for name, text, voice in (("a", FIRST, "john"), ("b", FIRST, "linda"), ("c", SECOND, "john")):
        sound = np.tile(np.concatenate([speak(text, voice), speak("The museum is closed on Monday.", voice)]), 3)
        segment = Segment(0, len(sound) // 16, f"{text} The museum is closed on Monday. " * 3)
        document = Document(media=write_wav(tmp_path / f"{name}.wav", sound), language="en", segments=(segment,))
        save_document(document, tmp_path / f"{name}.captioner")

    a, b, c = read_manifest(captioner.build_corpus(sorted(tmp_path.glob("*.captioner")), tmp_path / "corpus")).clips

    assert a.speaker == c.speaker != b.speaker


def test_a_corrected_document_keeps_its_text_and_speakers(recording, tmp_path):
    end_ms = 1000 + len(speak(FIRST)) // 16
    segment = Segment(1000, end_ms, "As I corrected it.", speaker="Ann", translation="So.")
    save_document(Document(media=recording, language="en", segments=(segment,)), path := tmp_path / "d.captioner")

    [clip] = read_manifest(captioner.build_corpus(path, tmp_path / "corpus", verified=True)).clips

    assert (clip.transcript, clip.translation, clip.speaker, clip.labels) == (segment.text, "So.", "Ann", BY_PERSON)
    assert load_audio(clip.audio)[4000:-4000] == pytest.approx(speak(FIRST)[: (end_ms - 1000) * 16], abs=1e-3)


def test_a_manifest_gets_flags_and_the_drafts_that_it_lacks(tmp_path):
    clean = np.concatenate([speak(FIRST), silence(0.3)])
    sounds = {
        "clean": clean,
        "noisy": clean + np.random.default_rng(0).normal(0, 0.04, len(clean)),
        "loud": clean * 12,
        "two": np.concatenate([clean, speak(SECOND, "linda")]),
        "blank": speak(SECOND),
    }
    texts = dict.fromkeys(sounds, FIRST) | {"two": f"{FIRST} {SECOND}", "blank": ""}
    rows = [
        f"{name}\t{write_wav(tmp_path / f'{name}.wav', sound).name}\t{texts[name]}" for name, sound in sounds.items()
    ]
    (path := tmp_path / "in.tsv").write_text("\n".join(["id\taudio\ttranscript", *rows]))

    clips = read_manifest(captioner.build_corpus(path, tmp_path / "corpus", model="whisper-tiny", language="en")).clips

    assert [clip.flags for clip in clips] == ["", "noise", "clipping", "several speakers", ""]
    assert [clip.verified for clip in clips] == [True, True, True, True, False]
    assert word_error_rate(SECOND, clips[-1].transcript) < 15


def test_a_long_row_is_cut_and_keeps_its_own_words(tmp_path):
    write_wav(tmp_path / "long.wav", *[speak(FIRST), silence(13), speak(SECOND), silence(1)] * 2)
    text = f"{FIRST} {SECOND} {FIRST} {SECOND}".upper()
    (path := tmp_path / "in.tsv").write_text(f"id\taudio\ttranscript\tspeaker\n../x\tlong.wav\t{text}\tJo\n")

    clips = read_manifest(captioner.build_corpus(path, tmp_path / "corpus", model="whisper-tiny", language="en")).clips

    assert [clip.transcript for clip in clips] == [FIRST.upper(), SECOND.upper()] * 2
    assert {(clip.speaker, clip.audio.parent) for clip in clips} == {("Jo", tmp_path / "corpus" / "clips")}


def test_a_bad_source_stops_the_build_before_any_work(cli, recording, tmp_path):
    result = cli("corpus", "build", recording, tmp_path / "gone.mp3", "-o", tmp_path / "corpus")

    assert (result.status, "There is no file" in result.err, (tmp_path / "corpus").exists()) == (1, True, False)


def test_clips_are_verified_from_the_command_line(cli, tmp_path):
    manifest = spoken_corpus(tmp_path, verified=False)

    cli("corpus", "verify", manifest, "c0", "--rating", "5")
    cli("corpus", "verify", manifest, "c1", "--rating", "2", "--translation", "Besser")
    poor = cli("corpus", "verify", manifest, "c2", "--rating", "2")
    cli("corpus", "verify", manifest, "c3", "--reject")

    stats = json.loads(cli("corpus", "stats", manifest, "--json").out)
    assert poor.out.startswith("c2\tneeds correction\t2")
    assert cli("corpus", "verify", manifest).out == poor.out
    assert [amount["clips"] for amount in stats["states"].values()] == [2, 0, 1, 1]
    assert stats["ratings"] == {"5": 1, "4": 0, "3": 0, "2": 2, "1": 0}
    assert f"Retained: {stats['retained']:.1%}" in cli("corpus", "stats", manifest).out
    assert cli("corpus", "verify", manifest, "c9", "--reject").status == 2


def test_a_speaker_is_renamed_in_one_clip_or_in_all(cli, tmp_path):
    manifest = spoken_corpus(tmp_path)
    cli("corpus", "verify", manifest, "c0", "--speaker", "s3")

    cli("corpus", "verify", manifest, "c3", "--speaker", "Ravi", "--rename")

    assert [clip.speaker for clip in read_manifest(manifest).clips] == ["Ravi", "s1", "s2", "Ravi"]


def test_a_split_writes_three_manifests_and_can_be_repeated(cli, tmp_path):
    manifest = spoken_corpus(tmp_path, 12)
    cli("corpus", "split", manifest)
    verify_clip(manifest, "c0", rating=2, transcript="Corrected")
    cli("corpus", "split", manifest)
    verify_clip(manifest, "c0", transcript="Corrected again")

    result = cli("corpus", "split", manifest, "--ratio", "2:1:1", "--seed", "3")

    parts = {part: read_manifest(tmp_path / f"{part}.tsv", audio=True).clips for part in ("train", "dev", "test")}
    assert result.status == 0
    assert [len(clips) for clips in parts.values()] == [6, 3, 3]
    assert {c.id: c.split for c in read_manifest(manifest).clips} == {c.id: p for p in parts for c in parts[p]}


def test_a_split_into_another_folder_leaves_the_manifest_alone(cli, tmp_path):
    manifest = spoken_corpus(tmp_path / "corpus")
    before = manifest.read_bytes()

    cli("corpus", "split", manifest, "-o", tmp_path / "parts")

    assert manifest.read_bytes() == before
    assert len(read_manifest(tmp_path / "parts", audio=True).clips) == 4


@pytest.mark.parametrize("work", [{"transcript": "Only here"}, {"dialect": "Only here"}])
def test_a_split_does_not_replace_work_done_in_a_part(cli, tmp_path, work):
    manifest = spoken_corpus(tmp_path)
    cli("corpus", "split", manifest)
    [clip] = read_manifest(tmp_path / "dev.tsv").clips
    verify_clip(tmp_path / "dev.tsv", clip.id, **work)

    result = cli("corpus", "split", manifest)

    assert (result.status, "--force" in result.err) == (1, True)
    assert "Only here" in (tmp_path / "dev.tsv").read_text()
    assert cli("corpus", "split", manifest, "--force").status == 0
