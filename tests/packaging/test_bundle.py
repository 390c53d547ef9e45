"""The Linux bundle. It is built afresh unless CAPTIONER_BUNDLE names the folder of one."""

import json
import os
import re
import shutil
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import captioner
from tests.support.installing import PROJECT, install_examples, run, wait_for, window_of

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800), pytest.mark.skipif(sys.platform != "linux", reason="uses X")]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    for name in ("parakeet", "whisper-tiny", "t5-small"):
        captioner.download_model(name)
    if built := os.environ.get("CAPTIONER_BUNDLE"):
        return Path(built, "captioner")
    folder = tmp_path_factory.mktemp("bundle")
    run(sys.executable, "-m", "PyInstaller", PROJECT / "packaging" / "captioner.spec", cwd=folder)
    return folder / "dist" / "captioner" / "captioner"


@pytest.fixture(autouse=True)
def offline_and_elsewhere(tmp_path, monkeypatch, program):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


def test_it_prepares_the_default_model_and_writes_subtitles(program, clip, tmp_path):
    run(program, "transcribe", clip.path, "--language", "en", CAPTIONER_CACHE=tmp_path / "cache")

    assert "keep your ticket" in clip.path.with_suffix(".srt").read_text()
    assert "problem" not in run(program, "doctor")


def test_its_window_transcribes_in_a_worker(program, clip):
    with window_of(program, clip.path) as (process, xdotool):
        xdotool("search", "--onlyvisible", "--name", "Captioner", "windowfocus")
        wait_for(lambda: xdotool("key", "ctrl+Return") or clip.path.with_suffix(".srt").exists())

        assert not [each.path for each in process.memory_maps() if "torch" in each.path]
    assert "keep your ticket" in clip.path.with_suffix(".srt").read_text()


def test_it_captions_live_and_runs_models_on_torch(program, clip):
    assert "ticket" in run(program, "live", "--input", clip.path, "--language", "en", "--jsonl")
    run(program, "transcribe", clip.path, "--language", "en", "--translate-to", "de", "--translator", "t5-small")

    assert "Zug" in clip.path.with_suffix(".srt").read_text()


def test_it_compares_systems_in_processes_of_their_own(program, clip, tmp_path):
    (tmp_path / "set.tsv").write_text(f"id\taudio\tlanguage\ttranscript\n1\t{clip.path}\ten\t{clip.text}\n")

    report = json.loads(run(program, "compare", "set.tsv", "--system", "parakeet", "--metric", "wer", "--json"))

    assert report["systems"][0]["scores"]["wer"]["value"] < 15


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
def test_it_runs_the_systems_ffmpeg(program, tmp_path):
    run("ffmpeg", "-f", "lavfi", "-i", "color=size=64x64:duration=2", "-c:v", "libx264", "in.mp4")
    (tmp_path / "in.srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nHello.\n")

    run(program, "embed", "in.mp4", "in.srt", "-o", "out.mp4")

    assert "Hello." in run("ffmpeg", "-i", "out.mp4", "-f", "srt", "-")


def test_it_finds_plugins_in_the_users_folder(program, home):
    install_examples(home / "data" / "plugins")

    assert "metric numbers" in run(program, "plugins")


def test_it_lists_licences_and_holds_no_gpl_library(program):
    index = (program.parent / "licences" / "README.md").read_text()
    parts = [path.name.split("-")[0].replace(".", "_") for path in (program.parent / "_internal").glob("*.dist-info")]
    libraries = list(program.parent.rglob("*.so*"))

    assert [name for name in parts if f"| {name.lower()} " not in re.sub("[-.]", "_", index.lower())] == []
    assert [path.stat().st_size < 50_000 for path in libraries if "libx26" in path.name] == [True, True]
    assert not [path for path in libraries if re.search("readline|gdbm|VirtualKeyboard", path.name)]


def test_it_holds_every_dependency_and_both_halves_of_the_audio_client(program):
    inside = program.parent / "_internal"
    needs = map(Requirement, tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["dependencies"])
    wanted = {canonicalize_name(need.name) for need in needs if not need.marker or need.marker.evaluate()}

    assert wanted - {canonicalize_name(path.name.split("-")[0]) for path in inside.glob("*.dist-info")} == set()
    assert (inside / "libpulse.so.0").exists() and (inside / "libpulse-simple.so.0").exists()


def test_it_adds_itself_to_the_menu(program, tmp_path):
    run(program.parent / "add-to-menu.sh", XDG_DATA_HOME=tmp_path)

    assert f'Exec="{program}" %F' in (tmp_path / "applications" / "captioner.desktop").read_text()
    assert (tmp_path / "icons/hicolor/scalable/apps/captioner.svg").exists()
