"""The desktop bundle. Build it with: python -m PyInstaller packaging/captioner.spec"""

import re
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.depend.bindepend import resolve_library_path
from PyInstaller.utils.hooks import collect_data_files, collect_submodules
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

HERE, WORK = Path(CONF["specpath"]), Path(CONF["workpath"])
sys.path.insert(0, str(HERE))

from libraries import distributions, kept_from_analysis, whole_files  # noqa: E402
from notices import write_notices  # noqa: E402

from captioner import __version__  # noqa: E402
from captioner_resources import FOLDER  # noqa: E402

OURS = ("captioner", "captioner_plugins", "captioner_resources")
ICON = FOLDER / "icons" / "captioner.svg"
# readline and the dbm back ends link GPL libraries.
LEFT_OUT = {"readline", "_gdbm", "_dbm", "nis", "antigravity", "this", "idlelib", "lib2to3", "ensurepip", "distutils"}
LEFT_OUT |= {"tkinter", "_tkinter", "turtle", "turtledemo", "test"}
# Qt's virtual keyboard is GPL only, and brings QML with it. A desktop's graphics drivers need its own C++ runtime.
UNWANTED = re.compile(r"virtualkeyboard|Qt6?(Qml|Quick|Pdf)|qpdf|^lib(stdc\+\+|gcc_s|gbm)\.so", re.IGNORECASE)


def standard_library():
    """All of it, for the libraries that go in whole and for plugins."""
    for name in sorted(sys.stdlib_module_names - LEFT_OUT):
        if spec := find_spec(name):
            yield from collect_submodules(name, on_error="ignore") if spec.submodule_search_locations else [name]


def own_modules():
    for package in OURS:
        folder = Path(find_spec(package).origin).parent
        for path in folder.rglob("*.py"):
            yield ".".join(path.relative_to(folder.parent).with_suffix("").parts).removesuffix(".__init__")


def loaded_by_name():
    """Qt brings libpulse along, and the system's libpulse-simple would not match it."""
    if sys.platform != "linux":
        return []
    if not (path := resolve_library_path("libpulse-simple.so.0")):
        raise SystemExit("PulseAudio's client library is missing. Install libpulse0.")
    return [(path, ".")]


def icon(suffix):
    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(256, 256))
    path = str(WORK / f"captioner{suffix}")
    if not reader.read().save(path):
        raise SystemExit(f"Qt could not write {path}.")
    return path


def program(name, console):
    picture = icon(".ico") if sys.platform == "win32" else None
    options = [("X utf8", None, "OPTION")]
    return EXE(archive, analysis.scripts, options, exclude_binaries=True, name=name, console=console, icon=picture)


found = distributions()
analysis = Analysis(
    [str(HERE / "launcher.py")],
    binaries=loaded_by_name(),
    hiddenimports=[*own_modules(), *standard_library()],
    excludes=[*kept_from_analysis(), *LEFT_OUT],
    datas=[data for package in OURS for data in collect_data_files(package, include_py_files=True, excludes=["**/*.pyc"])],
)
archive = PYZ(analysis.pure)
files = [entry for entry in (*analysis.binaries, *analysis.datas) if not UNWANTED.search(entry[0])]
files += whole_files(found, WORK)
write_notices(WORK / "licences", found, files)

# On Windows and macOS, a program that has a console cannot also start without one.
programs = [program("captioner", console=True)]
if sys.platform != "linux":
    programs.insert(0, program("captioner-window", console=False))
folder = COLLECT(*programs, files, name="captioner")
top = Path(folder.name)
shutil.copytree(WORK / "licences", top / "licences")
if sys.platform == "linux":
    for path in (ICON, HERE / "captioner.desktop", HERE / "add-to-menu.sh"):
        shutil.copy(path, top)
elif sys.platform == "darwin":
    BUNDLE(
        folder,
        [(str(path.relative_to(WORK)), str(path), "DATA") for path in (WORK / "licences").rglob("*") if path.is_file()],
        name="Captioner.app",
        icon=icon(".icns"),
        bundle_identifier="app.captioner.Captioner",
        version=__version__,
        info_plist={
            "CFBundleExecutable": "captioner-window",
            "LSBackgroundOnly": False,
            "NSMicrophoneUsageDescription": "Captioner listens in order to show live captions.",
        },
    )
