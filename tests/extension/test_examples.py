"""The examples of docs/plugins.md, installed as a package of their own."""

import json
import re
import sys

import pytest

from captioner.extension.testing import check_plugin
from tests.support.installing import EXAMPLES, PROJECT, install_examples, run


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return install_examples(tmp_path_factory.mktemp("site"))


@pytest.fixture
def command(site, tmp_path):
    return lambda *arguments: run(sys.executable, "-m", "captioner", *arguments, cwd=tmp_path, PYTHONPATH=site)


@pytest.mark.parametrize("name", ["numbers", "loudness", "phrasebook", "mask"])
def test_each_example_keeps_its_contract(site, monkeypatch, name):
    monkeypatch.syspath_prepend(site)

    check_plugin(f"captioner_examples.{name}")


def test_the_command_line_lists_one_example_for_each_hook(command):
    plugins = json.loads(command("plugins", "--json"))["plugins"]

    offers = [offer for plugin in plugins if plugin["package"] == "captioner-examples" for offer in plugin["offers"]]

    assert sorted(offer["kind"] for offer in offers) == ["enricher", "metric", "recogniser", "translator"]


def test_the_example_recogniser_enricher_and_translator_work_together(command, clip):
    common = ("transcribe", clip.path, "--model", "loudness", "--language", "en", "-o", clip.path.with_suffix(".txt"))

    command(*common, "--translate-to", "de", "--translator", "phrasebook")
    translated = set(clip.path.with_suffix(".txt").read_text().split())
    command(*common, "--option", "hide=loud,soft")

    assert {"Laut."} <= translated <= {"Laut.", "Leise."}
    assert set(clip.path.with_suffix(".txt").read_text().split()) == {"***."}


def test_the_tutorial_gives_the_score_that_it_promises(tmp_path):
    page = (PROJECT / "docs" / "plugins.md").read_text(encoding="utf-8")
    blocks = dict(reversed(re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL)))
    (tmp_path / "captioner_numbers.py").write_text(blocks["python"])
    (tmp_path / "pyproject.toml").write_text(blocks["toml"])
    (tmp_path / "ref.txt").write_text("Gate 12 closes at 9\n")
    (tmp_path / "out.txt").write_text("Gate 20 closes at 9\n")
    site = install_examples(tmp_path / "site", tmp_path)
    score = ("score", "--ref", tmp_path / "ref.txt", "--hyp", tmp_path / "out.txt", "--metric", "numbers", "--json")

    report = json.loads(run(sys.executable, "-m", "captioner", *score, PYTHONPATH=site))

    assert report["systems"][0]["scores"]["numbers"]["value"] == 50
    assert blocks["python"] in (EXAMPLES / "captioner_examples" / "numbers.py").read_text()
