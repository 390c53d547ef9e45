"""The Python distributions that go into the bundle.

Apart from Qt, they go in whole and as installed: torch, transformers and OpenVINO find their parts at run time, in
ways that PyInstaller's analysis misses.
"""

import py_compile
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.metadata import Distribution, distribution, packages_distributions
from pathlib import Path, PurePath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

Entry = tuple[str, str, str]  # PyInstaller's: the path in the bundle, the source and the kind

GPL_ENCODERS = re.compile(r"libx26[45]\b")

_ANALYSED = re.compile(r"captioner|pyside6|shiboken6")
_UNNEEDED = re.compile(
    r"\.\./|.*(?:__pycache__/|/(?:direct_url\.json|RECORD)$|\.(?:a|lib|h|hpp|cmake|pth)$)"
    r"|torch/(?:test|include)/|torch/bin/(?!torch_shm_manager)|(?:numpy|scipy|sympy)/(?:.*/)?tests/"
)


def distributions(root: str = "captioner[all]") -> list[Distribution]:
    """`root` and all that it needs on this platform."""
    seen, waiting = set(), [Requirement(root)]
    while waiting:
        wanted = waiting.pop()
        for extra in ("", *wanted.extras):
            if (key := (canonicalize_name(wanted.name), extra)) not in seen:
                seen.add(key)
                needs = map(Requirement, distribution(wanted.name).requires or ())
                waiting += [need for need in needs if not need.marker or need.marker.evaluate({"extra": extra})]
    return [distribution(name) for name in sorted({name for name, _ in seen})]


def kept_from_analysis() -> list[str]:
    owners = packages_distributions().items()
    return [
        module
        for module, names in owners
        if module.isidentifier()
        and module not in sys.stdlib_module_names
        and not any(_ANALYSED.match(name.lower()) or name.lower() == "pyinstaller" for name in names)
    ]


def whole_files(found: Iterable[Distribution], work: Path) -> Iterator[Entry]:
    for each in found:
        for file in each.files or ():
            name, source = file.as_posix(), Path(str(file.locate()))
            if _UNNEEDED.match(name) or (_ANALYSED.match(each.name.lower()) and ".dist-info/" not in name):
                continue
            if GPL_ENCODERS.match(file.name):
                source = _stand_in(source, work)
            yield name, str(source), "DATA"
            if file.suffix == ".py":
                yield from _bytecode(file, source, work / "bytecode" / f"{each.name}-{each.version}")


def _bytecode(file: PurePath, source: Path, folder: Path) -> Iterator[Entry]:
    """Compiled now, because the bundle may be installed where it cannot write."""
    name = file.parent / "__pycache__" / f"{file.stem}.{sys.implementation.cache_tag}.pyc"
    with suppress(py_compile.PyCompileError):  # some libraries ship files for other versions of Python
        if not (folder / name).exists():
            mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
            py_compile.compile(str(source), str(folder / name), str(file), doraise=True, invalidation_mode=mode)
        yield str(name), str(folder / name), "DATA"


def _stand_in(encoder: Path, work: Path) -> Path:
    """An empty library in place of the GPL x264 or x265. FFmpeg is linked to them, but Captioner only decodes."""
    codecs = next(encoder.parent.glob("*avcodec*")).read_bytes()
    names = sorted(set(re.findall(rb"%s_\w+" % encoder.name[3:7].encode(), codecs)))
    source, library = work / f"{encoder.name}.c", work / encoder.name
    source.write_bytes(b"".join(b"void *%s(void) { return 0; }\n" % name for name in names))
    own_name = {"linux": [f"-Wl,-soname,{encoder.name}"], "darwin": ["-install_name", f"@loader_path/{encoder.name}"]}
    subprocess.run(["gcc", "-shared", "-fPIC", *own_name.get(sys.platform, []), "-o", library, source], check=True)
    return library
