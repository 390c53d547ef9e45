"""Where the desktop bundle starts."""

import multiprocessing
import os
import runpy
import site
import sys


def main() -> None:
    _give_other_programs_their_own_libraries()
    for name in ("stdout", "stderr"):  # a program without a console has neither
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115

    from captioner.storage.folders import data_folder

    site.addsitedir(str(data_folder("plugins")))
    multiprocessing.freeze_support()  # in a worker, this does the work and never returns
    if sys.argv[1:3] == ["-P", "-m"] and sys.argv[3].startswith("captioner."):  # a job's own child process
        runpy.run_module(sys.argv[3], run_name="__main__")
        return

    from captioner.cli.main import main as run_command

    run_command()


def _give_other_programs_their_own_libraries() -> None:
    """The bundle's library path would break the system's ffmpeg. The bundle's own children set it up again."""
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original
        os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


main()
