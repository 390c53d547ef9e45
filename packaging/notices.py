"""Gathers the licences of everything in the bundle."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import Distribution, distribution
from pathlib import Path

from libraries import GPL_ENCODERS, Entry

_HERE = Path(__file__).parent
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|third.?party", re.IGNORECASE)


def write_notices(folder: Path, found: Sequence[Distribution], files: Iterable[Entry]) -> None:
    """A folder of texts for each part, and an index. Fails on a distribution that is GPL alone or states no licence."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(_HERE / "licences", folder)
    rows = [_python(folder), *(_distribution(each, folder) for each in (*found, distribution("pyinstaller")))]
    rows += _system_packages(files, folder)
    with (folder / "README.md").open("a", encoding="utf-8") as index:
        index.write("\n## Parts\n\n| Part | Licence |\n| --- | --- |\n")
        index.writelines(f"| {name} | {licence} |\n" for name, licence in rows)


def _python(folder: Path) -> tuple[str, str]:
    texts = (Path(home, "LICENSE.txt") for home in (sysconfig.get_path("stdlib"), sys.base_prefix))
    _copy(next(text for text in texts if text.exists()), folder / "python" / "LICENSE.txt")
    return f"Python {sys.version.split()[0]}", "PSF-2.0"


def _distribution(each: Distribution, folder: Path) -> tuple[str, str]:
    about = each.metadata
    texts = [
        file for file in each.files or () if _LICENCE_FILE.search(str(file)) and file.suffix not in (".py", ".pyc")
    ]
    for number, file in enumerate(texts, 1):
        _copy(Path(str(file.locate())), folder / each.name / f"{number}-{file.name}")
    if not texts:  # its authors and terms are then in its metadata
        (folder / each.name).mkdir()
        (folder / each.name / "METADATA.txt").write_text(each.read_text("METADATA") or "", encoding="utf-8")
    classified = (line.split(" :: ")[-1] for line in about.get_all("Classifier", []) if line.startswith("License ::"))
    licence = about.get("License-Expression") or " OR ".join(classified) or about.get("License", "").split("\n")[0]
    if not (licence or texts):
        raise SystemExit(f"{each.name} states no licence, so it cannot go into the bundle.")
    # PyInstaller's exception covers its loader, the only part of it that is shipped.
    if re.search(r"(?<!L)GPL", licence) and " OR " not in licence and each.name.lower() != "pyinstaller":
        raise SystemExit(f"{each.name} is under {licence}, so it cannot go into the bundle.")
    return f"{each.name} {each.version}", licence[:100] or "see its folder"


def _system_packages(files: Iterable[Entry], folder: Path) -> Iterator[tuple[str, str]]:
    """Debian's notices for native libraries, both the system's and those that wheels carry without a text."""
    if not shutil.which("dpkg-query"):
        return
    names = (Path(name).name for name, _, _ in files)
    stems = {match[1] for name in names if (match := re.match(r"(lib.+?)(?:-[0-9a-f]{8})*\.so", name))}
    patterns = [f"*/{stem}.so.*" for stem in stems if not GPL_ENCODERS.match(stem)]
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
    for package in sorted({line.split(":")[0] for line in owners.splitlines()}):
        if (text := Path("/usr/share/doc", package, "copyright")).exists():
            _copy(text, folder / "native" / f"{package}.txt")
            yield package, f"see native/{package}.txt"
    for text in Path("/usr/share/common-licenses").iterdir():  # those notices refer to these
        _copy(text, folder / "native" / "common-licenses" / text.name)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
