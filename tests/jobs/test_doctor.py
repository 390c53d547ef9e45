import json
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from huggingface_hub import constants
from safetensors.numpy import save

import captioner
from captioner.audio import devices
from captioner.extension.registry import registry


@pytest.fixture(autouse=True)
def bare_computer(tmp_path, monkeypatch):
    """With a microphone, room on the disk and no models."""
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(devices, "served_devices", list)
    monkeypatch.setattr(devices, "list_devices", lambda: [devices.Device("Headset", "microphone", True)])
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=100e9))


def faults(area):
    return [each for each in captioner.doctor() if each.area == area and each.status != "ok"]


def test_a_new_computer_has_warnings_with_remedies_but_no_problem(cli):
    status, out, _ = cli("doctor", "--json")
    findings = json.loads(out)["findings"]

    assert status == 0
    assert {each["area"] for each in findings} == {"System", "Audio", "Models", "Acceleration", "Disk", "Plugins"}
    assert all(each["remedy"] for each in findings if each["status"] != "ok")
    assert "Microphone: Headset." in out
    assert "captioner models download parakeet" in out


def test_truncated_weights_are_found(tmp_path):
    repo = tmp_path / "hub" / "models--openai--whisper-tiny"
    weights = save({"weight": np.zeros(100, np.float32)})
    files = {"refs/main": b"a", "snapshots/a/config.json": b"{}", "snapshots/a/vocab.json": b"{}"}
    for name, content in (files | {"snapshots/a/model.safetensors": weights[:-8]}).items():
        (repo / name).parent.mkdir(parents=True, exist_ok=True)
        (repo / name).write_bytes(content)

    assert [each.text for each in faults("Models") if each.status == "problem"] == [
        "The weights of whisper-tiny are damaged."
    ]


def test_a_full_disk_is_a_problem(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1e6))

    assert {(each.status, each.remedy[:15]) for each in faults("Disk")} == {("problem", "Free some space")}


def test_a_folder_that_cannot_be_made_is_a_problem(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("CAPTIONER_CACHE", str(tmp_path / "file" / "cache"))

    [fault] = faults("Disk")

    assert (fault.status, "CAPTIONER_CACHE" in fault.remedy) == ("problem", True)


def test_a_broken_plugin_is_named_and_its_error_gives_no_secret_away(cli, add_plugin, monkeypatch):
    def load():
        raise RuntimeError("key opensesame1 was refused by https://ann:hunter2@service.invalid/v1?token=abc123")

    monkeypatch.setenv("CAPTIONER_SERVICE_KEY", "opensesame1")
    registry().add("leaky", load, "leaky-package")

    status, out, err = cli("doctor")

    assert status == 1
    assert "Remedy: Update or remove the package leaky-package." in out
    assert not [secret for secret in ("opensesame1", "hunter2", "abc123") if secret in out + err]
