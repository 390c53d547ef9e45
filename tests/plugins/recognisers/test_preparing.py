"""Preparing a model for the fast path, on a small Wav2Vec2 with random weights."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
import torch
from transformers import Wav2Vec2Config, Wav2Vec2ForCTC

from captioner.domain.choices import Choices
from captioner.domain.errors import Cancelled, CaptionerError
from captioner.domain.events import Progress, listening
from captioner.extension import RecogniserSpec
from captioner.models import catalogue
from captioner_plugins.graphs import quantise
from tests.support.speech import speak

PREPARE = """
import os, sys, numpy, captioner
from captioner.domain.choices import Choices
from captioner.extension import RecogniserSpec
from captioner.models import catalogue
from tests.support.speech import speak

def heard(event):
    if event.task.startswith("Preparing"):
        print("preparing", flush=True)
        if "die" in sys.argv and event.done > 1.5:
            os._exit(9)

with captioner.listening(heard):
    model = catalogue.load(RecogniserSpec, sys.argv[1], Choices())
numpy.save(sys.argv[1] + "/scores.npy", model._scores(speak("The train leaves at noon.")))
"""


def save_model(folder, seed=0, **settings):
    torch.manual_seed(seed)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = Wav2Vec2Config(**sizes, conv_dim=(64,) * 7, num_conv_pos_embedding_groups=2, **settings)
    Wav2Vec2ForCTC(config).save_pretrained(folder)
    (folder / "vocab.json").write_text(json.dumps({"<pad>": 0, "|": 1} | {chr(97 + at): at + 2 for at in range(26)}))
    return folder


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CAPTIONER_CACHE", str(tmp_path / "cache"))
    return save_model(tmp_path / "model")


def scores(folder, runtime="auto"):
    catalogue.unload_all()
    model = catalogue.load(RecogniserSpec, str(folder), Choices(options={"runtime": runtime}))
    return model._scores(speak("The train leaves at noon."))


def assert_right(found, folder):
    exact = scores(folder, "torch")
    assert np.abs(found - exact).mean() < 0.06 * exact.std()


def start(folder, *arguments, **variables):
    command = [sys.executable, "-c", PREPARE, folder, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | variables)


def test_it_happens_once_and_shows_progress(folder, events):
    assert_right(scores(folder), folder)
    shares = [event.done / event.total for event in events if isinstance(event, Progress)]
    events.clear()

    scores(folder)

    assert len(shares) > 10
    assert shares == sorted(shares)
    assert shares[-1] == 1
    assert not events


def test_the_large_models_layout_runs_too(folder):
    save_model(folder, do_stable_layer_norm=True, feat_extract_norm="layer", conv_bias=True)

    assert_right(scores(folder), folder)


def test_pickled_weights_run_too(folder):
    torch.save(Wav2Vec2ForCTC.from_pretrained(folder).state_dict(), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()

    assert_right(scores(folder), folder)


def test_new_weights_in_the_same_folder_are_prepared_anew(folder):
    scores(folder)

    assert_right(scores(save_model(folder, seed=1)), folder)


def test_a_damaged_cache_is_made_again(folder, tmp_path):
    scores(folder)
    catalogue.unload_all()
    (blob,) = tmp_path.glob("cache/prepared/*/*/*.blob")
    blob.unlink()
    blob.write_bytes(b"damaged")

    assert_right(scores(folder), folder)


def test_damaged_weights_get_a_clear_error(folder):
    (folder / "model.safetensors").write_bytes(b"damaged")

    with pytest.raises(CaptionerError, match="could not load"):
        scores(folder)


def test_it_can_be_cancelled(folder):
    def cancel(event):
        raise Cancelled

    with pytest.raises(Cancelled), listening(cancel):
        scores(folder)
    assert_right(scores(folder), folder)


def test_after_a_kill_one_of_two_processes_prepares_it_for_both(folder):
    killed = start(folder, "die")
    killed.communicate()
    both = [start(folder), start(folder)]
    printed = [process.communicate()[0] for process in both]

    assert [process.returncode for process in (killed, *both)] == [9, 0, 0]
    assert sum("preparing" in text for text in printed) == 1
    assert_right(scores(folder), folder)


@pytest.mark.skipif(not quantise.has_int8(), reason="needs an x86 processor")
def test_a_processor_without_vnni_gives_right_results(folder):
    start(folder, ONEDNN_MAX_CPU_ISA="AVX2").communicate()

    assert_right(np.load(folder / "scores.npy"), folder)


def test_the_graphs_for_arm_give_right_results(folder, monkeypatch):
    monkeypatch.setattr(quantise, "has_int8", lambda: False)

    assert_right(scores(folder), folder)
