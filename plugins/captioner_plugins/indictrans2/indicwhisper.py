"""IndicWhisper's Telugu model, which AI4Bharat publishes as an archive. The Whisper plugin runs it."""

import os
import shutil
import zipfile
import zlib
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

from captioner.domain.events import Download, Progress, emit
from captioner.extension import Checkpoint, ModelCard
from captioner.models.download import Unavailable, check_space, download, explained, partial_file
from captioner.models.hub import weight_files
from captioner.storage.folders import data_folder
from captioner.storage.locks import exclusively

NAME, LICENCE, SIZE_MB = "indicwhisper", "MIT", 1412
URL_VARIABLE = "CAPTIONER_INDICWHISPER_URL"
_URL = "https://indicwhisper.objectstore.e2enetworks.net/telugu_models.zip"
_WANTED = ("*.json", "*.txt", "*.safetensors", "pytorch_model*.bin")  # not the training state beside them


class Archive:
    def locate(self) -> Checkpoint | None:
        return Checkpoint(NAME, _folder()) if _folder().is_dir() else None

    def fetch(self) -> Checkpoint:
        with exclusively(_folder(), "Waiting for another download"):
            if not _folder().is_dir():
                _unpack(_downloaded(), _folder())
        return Checkpoint(NAME, _folder())

    def remove(self) -> None:
        for folder in (_folder(), _folder().with_suffix(".part")):
            if folder.exists():
                shutil.rmtree(folder)
        for path in (_archive(), partial_file(_archive())):
            path.unlink(missing_ok=True)


INDICWHISPER = ModelCard(
    name=NAME,
    summary="AI4Bharat's Whisper for Telugu; the best for it",
    own_files=Archive(),
    licence=LICENCE,
    size_mb=SIZE_MB,
    languages=("te",),
    rank=95,
)


def _folder() -> Path:
    return data_folder("downloads") / NAME


def _archive() -> Path:
    return _folder().with_suffix(".zip")


def _downloaded() -> Path:
    from huggingface_hub import get_session

    if (archive := _archive()).exists():
        return archive
    url = os.environ.get(URL_VARIABLE) or _URL
    if "://" not in url:
        raise Unavailable(f"'{NAME}' is not on this computer, and {URL_VARIABLE} turns its download off. Unset it.")
    with explained(NAME):  # nobody is asked to accept a download that cannot start
        about = get_session().head(url, follow_redirects=True, timeout=10).raise_for_status()
    size = int(about.headers.get("content-length", 0)) or None
    total = size or SIZE_MB * 10**6
    check_space(archive.parent, 2 * total, NAME)
    emit(Download(NAME, total, LICENCE))
    download(url, archive, lambda done: emit(Progress(f"Downloading {NAME}", done, total)), size=size)
    return archive


def _unpack(archive: Path, folder: Path) -> None:
    """The model's own files, by their bare names, so that nothing can land outside `folder`."""
    draft = folder.with_suffix(".part")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        with zipfile.ZipFile(archive) as opened:
            members = _model_members(opened)
            total, done = sum(member.file_size for member in members.values()), 0
            check_space(draft, total, NAME)
            for name, member in members.items():
                with opened.open(member) as source, (draft / name).open("wb") as target:
                    while block := source.read(1 << 24):
                        done += target.write(block)
                        emit(Progress(f"Unpacking {NAME}", done, total))
        whole = bool(weight_files(draft))
    except (zipfile.BadZipFile, zlib.error, EOFError):
        whole = False
    if whole:
        draft.rename(folder)
    archive.unlink()
    if not whole:
        shutil.rmtree(draft)
        raise Unavailable(f"The archive of '{NAME}' held no whole model and was discarded. Try again.")


def _model_members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    paths = {PurePosixPath(member.filename.replace("\\", "/")): member for member in archive.infolist()}
    homes = sorted((path.parent for path in paths if path.name == "config.json"), key=lambda home: len(home.parts))
    return {
        path.name: member
        for path, member in paths.items()
        if path.parent in homes[:1] and ":" not in path.name and any(fnmatch(path.name, want) for want in _WANTED)
    }
