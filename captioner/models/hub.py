"""Checkpoints from a folder or from Hugging Face, kept in the cache that other programs share."""

import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.events import Download, Progress, emit
from captioner.extension.specs import Checkpoint
from captioner.models.download import check_space, download, explained, partial_file
from captioner.storage.files import write_atomically
from captioner.storage.folders import prepared_folder

_REPO = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_SMALL_FILES = ("*.json", "vocab.txt", "merges.txt", "*.model", "*.spm", "*.jinja")
_VOCABULARIES = ("tokenizer.json", "vocab.*", "*.model", "*.spm")
# In order of preference. Pickles are only ever read by torch's weights-only loader.
_WEIGHTS = ("model.safetensors", "model-*-of-*.safetensors", "pytorch_model.bin", "pytorch_model-*-of-*.bin")


@dataclass(frozen=True)
class _Remote:
    name: str
    url: str
    size: int
    sha256: str | None


def is_repo(name: str) -> bool:
    return _REPO.fullmatch(name) is not None and ".." not in name


def weight_files(folder: Path) -> list[Path]:
    """Empty unless every shard is there."""
    for pattern in _WEIGHTS:
        if files := sorted(folder.glob(pattern)):
            shards = re.search(r"-of-(\d+)", files[0].name)
            if shards is None or int(shards[1]) == len(files):
                return files
    return []


def locate(name: str, files: Sequence[str] = ()) -> Checkpoint | None:
    """A folder, or a repository that is wholly on this computer. Never touches the network."""
    if (folder := Path(name).expanduser()).is_dir():
        return Checkpoint(name, (folder if files else _model_folder(folder)).resolve())
    if not is_repo(name) or not (ref := repo_folder(name) / "refs" / "main").is_file():
        return None
    folder = repo_folder(name) / "snapshots" / ref.read_text().strip()
    present = [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]
    if any(path.endswith(".incomplete") for path in present):
        return None
    if files:
        whole = all(_matching(present, [pattern]) for pattern in files)
    else:
        whole = bool("config.json" in present and weight_files(folder) and _matching(present, _VOCABULARIES))
    return Checkpoint(name, folder) if whole else None


def fetch(
    name: str,
    files: Sequence[str] = (),
    *,
    licence: str | None = None,
    check: Callable[[Checkpoint], object] | None = None,
) -> Checkpoint:
    """Locate `name`, or else download it: the patterns in `files`, or what transformers needs.

    `check` sees the config alone, and may refuse it before the weights are downloaded.
    """
    if found := locate(name, files):
        return found
    if not is_repo(name):
        raise UsageError(f"There is no model or folder called '{name}'. See 'captioner models' for the names.")
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    headers = build_hf_headers()
    revision, stated_licence, remotes = _list(name, files)
    checkpoint = Checkpoint(name, repo_folder(name) / "snapshots" / revision)
    checkpoint.folder.mkdir(parents=True, exist_ok=True)
    if check:
        for remote in remotes:
            if remote.name == "config.json":
                download(remote.url, checkpoint.folder / remote.name, lambda _: None, headers=headers)
        check(checkpoint)

    missing = {remote: path for remote in remotes if not (path := checkpoint.folder / remote.name).exists()}
    total = sum(remote.size for remote in missing)
    begun = sum(part.stat().st_size for part in map(partial_file, missing.values()) if part.exists())
    check_space(checkpoint.folder, total - begun, name)
    emit(Download(name, total - begun, licence or stated_licence))
    for path in missing.values():  # marks the snapshot as unfinished until the last file is whole
        path.parent.mkdir(parents=True, exist_ok=True)
        partial_file(path).touch()
    done = 0

    def report(so_far: int) -> None:
        emit(Progress(f"Downloading {name}", done + so_far, total))

    for remote, path in missing.items():
        download(remote.url, path, report, size=remote.size or None, sha256=remote.sha256, headers=headers)
        done += remote.size
    for leftover in checkpoint.folder.rglob("*.incomplete"):
        leftover.unlink(missing_ok=True)
    (refs := repo_folder(name) / "refs").mkdir(exist_ok=True)
    write_atomically(refs / "main", revision)
    return checkpoint


def remove(repo: str) -> None:
    """Delete a repository's files, finished or not, and what was prepared from them."""
    if is_repo(repo) and repo_folder(repo).exists():
        for snapshot in repo_folder(repo).glob("snapshots/*"):
            shutil.rmtree(prepared_folder(snapshot), ignore_errors=True)
        shutil.rmtree(repo_folder(repo))


def repo_folder(repo: str) -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE, f"models--{repo.replace('/', '--')}")


def _model_folder(folder: Path) -> Path:
    """Archives often nest the model a folder or two down."""
    for depth in range(3):
        configs = sorted(folder.glob("*/" * depth + "config.json"))
        if len(configs) > 1:
            raise UsageError(f"{folder} holds several models. Choose one, such as {configs[0].parent}.")
        if configs:
            return configs[0].parent
    raise CaptionerError(f"{folder} holds no config.json, so it is not a model. Choose the model's own folder.")


def _matching(names: Sequence[str], patterns: Sequence[str]) -> list[str]:
    return [name for name in names if any(fnmatch(name, pattern) for pattern in patterns)]


def _list(repo: str, patterns: Sequence[str]) -> tuple[str, str, list[_Remote]]:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, model_info

    def describe(name: str) -> _Remote:
        url = hf_hub_url(repo, name, revision=info.sha)
        about = get_hf_file_metadata(url)
        return _Remote(name, url, about.size or 0, about.etag if len(about.etag or "") == 64 else None)

    emit(Progress(f"Looking up {repo}"))
    with explained(repo):
        info = model_info(repo, timeout=20)
        names = [file.rfilename for file in info.siblings or () if ".." not in Path(file.rfilename).parts]
        if patterns:
            wanted = _matching(names, patterns)
        else:
            top = [name for name in names if "/" not in name]
            weights = next((found for pattern in _WEIGHTS if (found := _matching(top, [pattern]))), None)
            wanted = [*_matching(top, _SMALL_FILES), *weights] if weights else []
        if not wanted or not (info.sha or "").isalnum():
            raise CaptionerError(f"'{repo}' holds no weights that Captioner can read. Choose another model.")
        licence = info.card_data.get("license") if info.card_data else None
        return str(info.sha), str(licence or "unknown"), [describe(name) for name in wanted]
