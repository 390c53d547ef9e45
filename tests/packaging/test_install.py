"""Captioner installed in a fresh environment, far from this checkout. Needs the package index and uv."""

import sys
from importlib.metadata import version

import pytest

import captioner
from tests.support.installing import PROJECT, run, window_of

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800), pytest.mark.skipif(sys.platform != "linux", reason="uses X")]

UV = (sys.executable, "-m", "uv")
CPU_TORCH = ("--no-deps", "--index-url", "https://download.pytorch.org/whl/cpu")


@pytest.fixture(scope="module")
def torch_wheel(tmp_path_factory):
    """The build without CUDA."""
    folder, release = tmp_path_factory.mktemp("torch"), version("torch").partition("+")[0]
    run(sys.executable, "-m", "pip", "download", *CPU_TORCH, "--dest", folder, f"torch=={release}")
    return next(folder.glob("*.whl"))


@pytest.fixture(params=["wheel", "git"])
def program(request, tmp_path, torch_wheel):
    source = f"git+{PROJECT.as_uri()}"
    if request.param == "wheel":
        run(*UV, "build", "--out-dir", tmp_path / "dist", PROJECT)  # through the source archive, which tests that too
        [source] = (tmp_path / "dist").glob("*.whl")
    run(*UV, "venv", "--python", sys.executable, tmp_path / "env")
    install = (*UV, "pip", "install", "--python", tmp_path / "env" / "bin" / "python")
    run(*install, torch_wheel, source, cwd=tmp_path)
    return tmp_path / "env" / "bin" / "captioner"


def test_an_installed_captioner_transcribes_offline_and_opens_its_window(program, clip, tmp_path):
    captioner.download_model("parakeet")

    run(program, "transcribe", clip.path, "--language", "en", cwd=tmp_path, HF_HUB_OFFLINE=1)

    assert "keep your ticket" in clip.path.with_suffix(".srt").read_text()
    assert "failed to load" not in run(program, "plugins", cwd=tmp_path)
    with window_of(program) as (process, _):
        assert not [each.path for each in process.memory_maps() if each.path.startswith(f"{PROJECT}/")]
