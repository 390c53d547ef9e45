"""Keeps our dependencies from reporting home."""

import os

_SWITCHES = (
    "OPENVINO_TELEMETRY_OPTOUT",
    "NNCF_CI",
    "ORT_DISABLE_TELEMETRY",
    "HF_HUB_DISABLE_TELEMETRY",
    "HF_HUB_DISABLE_UPDATE_CHECK",
)


def switch_telemetry_off() -> None:
    """Must run before those libraries are imported. Child processes inherit it."""
    os.environ.update(dict.fromkeys(_SWITCHES, "1"))
