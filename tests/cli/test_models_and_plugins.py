import json
import re
import subprocess
import sys

import pytest

from captioner.extension import RecogniserSpec, hookimpl
from tests.support import option_plugin
from tests.support.fake_hub import FILES, WEIGHTS, fake_hub


@pytest.fixture
def own(tmp_path):
    (folder := tmp_path / "tuned").mkdir()
    for name, content in FILES.items():
        (folder / name).write_bytes(content)
    return folder


def listed(cli):
    return {model["name"]: model for model in json.loads(cli("models", "--json").out)["models"]}


def test_the_list_gives_sizes_and_says_plainly_what_is_non_commercial(cli):
    lines = {line.split()[0]: line for line in cli("models").out.splitlines()}

    assert "2.5 GB" in lines["parakeet"] and "non-commercial" not in lines["parakeet"]
    assert "non-commercial use only" in lines["seamless"]
    assert "English to German" in lines["opus-mt-en-de"]
    assert cli("models", "list").out == cli("models").out


def test_a_model_is_downloaded_with_its_size_shown_first_and_then_removed(monkeypatch, tmp_path):
    def models(*arguments):
        command = [sys.executable, "-m", "captioner", "models", *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True)

    with fake_hub(monkeypatch, tmp_path):
        assert "--model whisper-base" in models().stderr
        downloaded = models("download", "owner/tuned")
        assert "owner/tuned: 4 MB, licence unknown" in downloaded.stderr
        assert (tmp_path / downloaded.stdout.strip() / "model.safetensors").read_bytes() == WEIGHTS

        assert re.search(r"owner/tuned +recogniser +4 MB +downloaded", models().stdout)

        models("remove", "owner/tuned")

    assert not list(tmp_path.iterdir())


def test_an_unfinished_download_by_id_is_listed_so_that_it_can_be_resumed_or_removed(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    (snapshot := tmp_path / "models--owner--tuned" / "snapshots" / "abc").mkdir(parents=True)
    (snapshot / "config.json").write_bytes(FILES["config.json"])
    (snapshot / "model.safetensors.incomplete").write_bytes(WEIGHTS)

    assert re.search(r"owner/tuned +recogniser +- +unfinished", cli("models").out)


def test_ones_own_folder_is_added_and_forgotten_but_not_deleted(cli, own):
    assert cli("models", "add", own).status == 0
    assert (listed(cli)["tuned"]["plugin"], listed(cli)["tuned"]["size_bytes"]) == ("whisper", len(WEIGHTS))

    assert cli("models", "remove", "tuned").status == 0
    assert "tuned" not in listed(cli)
    assert (own / "model.safetensors").exists()


def test_a_folder_that_has_since_been_damaged_is_listed_with_the_reason(cli, own):
    cli("models", "add", own)
    (own / "config.json").write_text("{")

    assert not listed(cli)["tuned"]["ready"]
    assert "damaged" in listed(cli)["tuned"]["summary"]


def test_a_folder_that_no_plugin_can_run_is_refused(cli, own):
    (own / "config.json").write_text('{"model_type": "resnet"}')

    assert "No plugin runs" in cli("models", "add", own).err
    assert "tuned" not in listed(cli)


def test_a_folder_without_weights_is_refused(cli, own):
    (own / "model.safetensors").unlink()

    assert "no weights" in cli("models", "add", own).err


@pytest.mark.parametrize("verb", ["download", "remove", "add"])
def test_an_unknown_name_is_a_wrong_call(cli, verb):
    finished = cli("models", verb, "nonesuch")

    assert finished.status == 2 and "nonesuch" in finished.err


def test_plugins_are_listed_with_their_options_and_errors(cli, add_plugin):
    add_plugin(option_plugin, "toys")
    add_plugin(option_plugin.Broken(), "broken")

    finished = cli("plugins")

    assert finished.status == 0
    assert "--option beam_width=N [default: 4]  Wider is slower" in finished.out
    assert "--option mood=calm|loud [default: calm]" in finished.out
    assert (
        "broken\n  failed to load: ImportError: No module named 'missing' (option_plugin.py, line 32)" in finished.out
    )
    assert json.loads(cli("plugins", "--json").out)["plugins"][-2]["offers"][0]["name"] == "toy"


@pytest.mark.parametrize(
    ("hook", "function", "words"),
    [
        ("captioner_recognisers", lambda: (), "it implements no hook"),
        (
            "captioner_recognizers",
            hookimpl(lambda: ()),
            "no hook captioner_recognizers. Mark one of captioner_recognisers",
        ),
        ("captioner_recognisers", hookimpl(lambda: [RecogniserSpec(name="a", load=print)] * 2), "already called 'a'"),
    ],
)
def test_an_authors_slip_is_named(cli, add_plugin, hook, function, words):
    add_plugin(type("Slip", (), {hook: staticmethod(function)}), "slip")

    assert words in cli("plugins").out.partition("slip\n  failed to load")[2]
