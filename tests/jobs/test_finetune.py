import json
import os
import socket
import subprocess
import sys

import pytest

import captioner
from captioner.corpus.manifest import read_manifest
from captioner.corpus.training.curves import Evaluated, Trained
from captioner.corpus.training.folder import RunFolder
from captioner.domain.errors import Cancelled, CaptionerError, UsageError
from captioner.domain.events import listening
from captioner.evaluation.alignment import word_error_rate
from captioner.extension.training import Example, Label
from captioner.jobs.corpus import verify_clip
from captioner.models import hub
from captioner_plugins.training import whisper_trainee
from tests.support.corpus import SENTENCES, small_seamless, spoken_corpus, tiny_wav2vec2, tiny_whisper
from tests.support.speech import silence, speak, write_wav
from tests.support.translation import tiny_seamless

pytest.importorskip("peft")


@pytest.fixture
def manifest(tmp_path):
    return spoken_corpus(tmp_path / "corpus")


@pytest.fixture(scope="module")
def wav2vec2(tmp_path_factory):
    return tiny_wav2vec2(tmp_path_factory.mktemp("wav2vec2"))


@pytest.fixture(scope="module")
def whisper(tmp_path_factory):
    return tiny_whisper(tmp_path_factory.mktemp("whisper"))


def weights(folder):
    from safetensors.numpy import load_file

    return load_file(folder / "model.safetensors")


def changed(first, second):
    first, second = weights(first), weights(second)
    assert first.keys() == second.keys()
    return {name for name in first if (first[name] != second[name]).any()}


def test_a_cancelled_run_resumes_to_the_very_same_weights(manifest, wav2vec2, tmp_path):
    settings = {"epochs": 12, "learning_rate": 0.01}
    whole = captioner.finetune(manifest, wav2vec2, tmp_path / "whole", **settings)

    def stop(event):
        if isinstance(event, Trained) and event.step == 5:
            raise Cancelled

    with pytest.raises(Cancelled), listening(stop):
        captioner.finetune(manifest, wav2vec2, tmp_path / "resumed", **settings)
    with pytest.raises(UsageError, match="an unfinished run with other data or settings"):
        captioner.finetune(manifest, wav2vec2, tmp_path / "resumed")
    with listening((heard := []).append):
        resumed = captioner.finetune(manifest, wav2vec2, tmp_path / "resumed", **settings)

    assert "Resuming from step 5 of 12." in [getattr(event, "text", "") for event in heard]
    assert [event.step for event in heard if isinstance(event, Trained)] == list(range(1, 13))
    assert [event for event in heard if isinstance(event, Evaluated)] == whole.evaluations == resumed.evaluations
    assert whole.best.step
    assert changed(whole.folder, wav2vec2)
    assert not changed(whole.folder, resumed.folder)
    assert not (resumed.folder / ".training").exists()


def test_the_best_checkpoint_is_kept_rather_than_the_last(manifest, wav2vec2, tmp_path, monkeypatch):
    from captioner.corpus.training.learner import Learner

    texts, seen = iter([["x"] * 4, SENTENCES, ["x"] * 4]), []

    def evaluate(learner, clips):
        seen.append(learner.weights["lm_head.weight"].detach().numpy().copy())
        return 1 / len(seen), next(texts)

    monkeypatch.setattr(Learner, "evaluate", evaluate)
    tuned = captioner.finetune(manifest, wav2vec2, tmp_path / "out", epochs=2)

    assert [(point.score, point.kept) for point in tuned.evaluations] == [(100, True), (0, True), (100, False)]
    assert [(each == weights(tuned.folder)["lm_head.weight"]).all() for each in seen] == [False, True, False]


def test_a_blended_checkpoint_lies_between_the_base_and_the_trained_weights(wav2vec2, tmp_path, monkeypatch):
    from captioner.corpus.training.learner import Learner
    from captioner_plugins.training.wav2vec2 import Wav2Vec2Trainee

    manifest = spoken_corpus(tmp_path / "corpus", 16)
    losses = iter(range(100, 0, -1))
    monkeypatch.setattr(Learner, "evaluate", lambda learner, clips: (next(losses), ["x"] * len(clips)))
    whole = captioner.finetune(manifest, wav2vec2, tmp_path / "whole")
    monkeypatch.setattr(Wav2Vec2Trainee, "blend", 0.5)

    half = captioner.finetune(manifest, wav2vec2, tmp_path / "half")

    base, far, near = (weights(folder)["lm_head.weight"] for folder in (wav2vec2, whole.folder, half.folder))
    assert half.losses == whole.losses
    assert abs(far - base).max() > 1e-5
    assert near == pytest.approx((base + far) / 2, abs=1e-7)


def test_the_command_shows_curves_and_lists_the_model(cli, manifest, wav2vec2, tmp_path):
    command = ("finetune", manifest, "--model", wav2vec2, "-o", tmp_path / "mine", "--epochs", "3")

    result, again = cli(*command), cli(*command)

    assert (result.status, "Step 3: loss" in result.err, "Dev WER:" in result.out) == (0, True, True)
    assert (again.out, "already holds this model" in again.err) == (result.out, True)
    assert len((tmp_path / "mine" / "curves.tsv").read_text().splitlines()) == 5
    assert len(read_manifest(tmp_path / "mine" / "held-out.tsv", audio=True).clips) == 4
    assert captioner.list_models()[-1].name == "mine"
    assert cli(*command, "--lora").status == 2
    assert cli(*command, "--lora", "--force").status == 0


def test_wav2vec2_gains_the_letters_of_a_new_script(manifest, wav2vec2, tmp_path):
    verify_clip(manifest, "c0", transcript="రైలు!")

    tuned = captioner.finetune(manifest, wav2vec2, tmp_path / "out", epochs=1)

    alphabet = json.loads((tuned.folder / "vocab.json").read_text())
    assert set(alphabet) - set(json.loads((wav2vec2 / "vocab.json").read_text())) == set("రైలు")
    assert len(weights(tuned.folder)["lm_head.weight"]) == len(alphabet)


def test_whisper_with_lora_gives_an_ordinary_checkpoint_with_a_repaired_config(manifest, whisper, tmp_path):
    tuned = captioner.finetune(manifest, whisper, tmp_path / "out", lora=True, epochs=2, learning_rate=0.01)

    generation = json.loads((tuned.folder / "generation_config.json").read_text())
    assert {name.split(".")[-2] for name in changed(tuned.folder, whisper)} == {
        *("q_proj", "k_proj", "v_proj", "out_proj", "fc1", "fc2")
    }
    assert (generation["lang_to_id"]["<|te|>"], generation["language"]) == (50299, "<|en|>")
    assert {"tokenizer.json", "preprocessor_config.json"} <= {file.name for file in tuned.folder.iterdir()}


def test_whispers_cheap_loss_is_near_a_full_windows_with_shouted_labels_as_sentences():
    import torch
    from transformers import WhisperProcessor

    checkpoint = hub.fetch("openai/whisper-tiny")
    trainee, processor = whisper_trainee(checkpoint), WhisperProcessor.from_pretrained(checkpoint.folder)
    example = Example(speak("Then I met Billy at the market."), Label("THEN I MET BILLY AT THE STATION", "en"))
    trainee.load([example.label])
    prompt = "<|startoftranscript|><|en|><|transcribe|><|notimestamps|>"
    text = f"{prompt} Then I met Billy at the station.<|endoftext|>"
    tokens = torch.tensor(processor.tokenizer.encode(text, add_special_tokens=False))

    with torch.no_grad():
        loss, count = trainee.loss([example], augment=False)
        features = processor(example.audio, sampling_rate=16_000, return_tensors="pt").input_features
        logits = trainee.model(features, decoder_input_ids=tokens[None, :-1]).logits[0]

    assert count == len(tokens) - 4
    full = torch.nn.functional.cross_entropy(logits[3:], tokens[4:], reduction="sum")
    assert loss.item() == pytest.approx(full.item(), rel=0.1)


def test_bad_rows_are_reported_before_any_work(cli, manifest, whisper, tmp_path):
    write_wav(manifest.parent / "c1.wav", silence(31))
    verify_clip(manifest, "c2", transcript="రైలు మధ్యాహ్నం " * 40)

    result = cli("finetune", manifest, "--model", whisper, "-o", tmp_path / "out")

    assert result.status == 1
    assert "row 3: the clip is too long: 31.0 s" in result.err
    assert "row 4: its text takes" in result.err
    assert not (tmp_path / "out").exists()


def test_wrong_calls_are_refused(cli, manifest, whisper, wav2vec2, tmp_path):
    out = ("-o", tmp_path / "out")
    for arguments, message in (
        (("--model", "parakeet", *out), "cannot be fine-tuned"),
        (("--model", wav2vec2, "--translate-to", "de", *out), "cannot translate"),
        (("--model", whisper, "--translate-to", "de", *out), "only into English"),
        (("--model", whisper, "-o", whisper), "already holds other files"),
        (("--model", whisper, "-o", manifest), "is a file"),
    ):
        result = cli("finetune", manifest, *arguments)

        assert (result.status, message in result.err) == (2, True), result.err


def test_a_model_that_will_not_fit_is_refused_before_its_weights_are_read(manifest, tmp_path, monkeypatch):
    from transformers import SeamlessM4Tv2Config

    large = tiny_seamless(tmp_path / "large")
    SeamlessM4Tv2Config().save_pretrained(large)
    monkeypatch.setattr("captioner.corpus.training.machine.free_bytes", lambda device: 16e9)

    with pytest.raises(CaptionerError, match=r"needs about 2\d\.\d GB of memory, and 16.0 GB is free. Train with LoRA"):
        captioner.finetune(manifest, large, tmp_path / "out", translate_to="de")
    assert not (tmp_path / "out").exists()


def test_a_train_manifest_brings_the_dev_set_beside_it(wav2vec2, tmp_path):
    captioner.split_corpus(spoken_corpus(tmp_path, 6))

    tuned = captioner.finetune(tmp_path / "train.tsv", wav2vec2, tmp_path / "out", epochs=1)

    assert [c.id for c in read_manifest(tuned.held_out).clips] == [
        c.id for c in read_manifest(tmp_path / "dev.tsv").clips
    ]
    assert RunFolder(tuned.folder).count_learnt(read_manifest(tmp_path).clips) == 4


@pytest.mark.slow
def test_seamless_learns_a_few_translations_by_heart(manifest, tmp_path):
    texts = ["Tuer auf", "es tropft", "sie schlafen", "Tee holen"]  # in the few letters that it has
    for number, text in enumerate(texts):
        verify_clip(manifest, f"c{number}", translation=text)
    settings = {"translate_to": "de", "epochs": 150, "learning_rate": 0.005, "augment": False}

    tuned = captioner.finetune(manifest, small_seamless(tmp_path / "base"), tmp_path / "out", **settings)

    choices = {"model": tuned.folder, "language": "en", "translate_to": "de"}
    assert tuned.best.score == 100
    assert [captioner.transcribe(clip.audio, **choices).text for clip in read_manifest(manifest).clips] == texts


@pytest.mark.slow
@pytest.mark.parametrize(("model", "lora"), [("whisper-tiny", False), ("whisper-tiny", True), ("wav2vec2", False)])
def test_real_weights_learn_a_robotic_voice_and_run_on_the_fast_path(manifest, tmp_path, model, lora):
    tuned = captioner.finetune(manifest, model, tmp_path / "out", lora=lora, epochs=8)

    texts = [
        captioner.transcribe(clip.audio, model="out", language="en").text for clip in read_manifest(manifest).clips
    ]
    assert tuned.best.loss < tuned.evaluations[0].loss / 2
    assert word_error_rate(SENTENCES, texts) <= 25
    assert "out was trained on 4 of these 4 clips" in captioner.compare(manifest, "out").notes[0]


def command_for(manifest, model, output, epochs):
    settings = ["--epochs", str(epochs), "--learning-rate", "0.01", "--threads", "1"]
    return [sys.executable, "-m", "captioner", "finetune", manifest, "--model", model, "-o", output, *settings]


@pytest.mark.slow
def test_a_killed_run_resumes(manifest, wav2vec2, tmp_path):
    command = command_for(manifest, wav2vec2, tmp_path / "killed", 80)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("Step 20:"))
        process.kill()

    resumed = subprocess.run(command, capture_output=True, text=True, check=True)

    whole = captioner.finetune(manifest, wav2vec2, tmp_path / "whole", epochs=80, learning_rate=0.01, threads=1)
    assert "Resuming from step" in resumed.stderr
    assert not changed(whole.folder, tmp_path / "killed")


@pytest.mark.slow
def test_two_processes_share_the_training_through_accelerate(manifest, tmp_path):
    base = tiny_wav2vec2(tmp_path / "base")
    config = json.loads((base / "config.json").read_text())
    steady = {name: 0.0 for name in config if "dropout" in name} | {"apply_spec_augment": False}
    (base / "config.json").write_text(json.dumps(config | steady))
    with socket.create_server(("127.0.0.1", 0)) as free:
        group = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(free.getsockname()[1]), "WORLD_SIZE": "2"}
    environments = [
        os.environ | group | {"RANK": rank, "LOCAL_RANK": rank, "GLOO_SOCKET_IFNAME": "lo"} for rank in "01"
    ]

    command = command_for(manifest, base, tmp_path / "two", 4)
    processes = [subprocess.Popen(command, env=each, stdout=subprocess.PIPE, text=True) for each in environments]
    outputs = [process.communicate(timeout=300)[0] for process in processes]

    alone = captioner.finetune(manifest, base, tmp_path / "one", epochs=4, learning_rate=0.01)
    assert [process.returncode for process in processes] == [0, 0]
    assert list(map(bool, outputs)) == [True, False]
    assert json.loads((tmp_path / "two" / "training.json").read_text())["losses"] == pytest.approx(
        alone.losses, rel=0.01
    )
