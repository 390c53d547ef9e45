"""The manual's examples and links."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import typer

import captioner
from captioner.cli.main import _app

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
# These need a device, a server, a corpus or a model that the tests lack, or they never end. They are only parsed.
NOT_RUN = re.compile(r"captioner (live|watch|corpus|finetune|compare)|NAME|--scheduler|whisper-small|path/to|\.mkv")
TABLE = "system,bleu,judge\na,10,20\nb,20,45\nc,30,50\nd,35,70\n"


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", PAGES[page].read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def commands(page):
    lines = (line for _, block in blocks(page) for line in block.replace("\\\n", " ").splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("captioner ")]


@pytest.fixture
def desk(tmp_path, clip, monkeypatch):
    """The files that the examples speak of."""
    monkeypatch.chdir(tmp_path)
    picture = ("-f", "lavfi", "-i", "color=s=160x90:r=25")
    subprocess.run(["ffmpeg", "-v", "error", *picture, "-i", clip.path, "-shortest", "talk.mp4"], check=True)
    Path("lectures").mkdir()
    shutil.move(clip.path, "lectures")
    Path("results.csv").write_text(TABLE)
    for name in ("talk.txt", "script.txt"):
        Path(name).write_text(clip.text)

    def provide(text):
        for name in set(re.findall(r"\b(?:talk|old|new)\.(?:srt|json)", text)):
            if not Path(name).exists():
                captioner.write_subtitles(Path(name), captioner.transcribe("talk.mp4", language="en"))

    return provide


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page) and page != "plugins.md"])
def test_the_commands_run(page, desk, cli):
    for arguments in commands(page):
        line = shlex.join(["captioner", *arguments])
        if NOT_RUN.search(line):
            command = typer.main.get_command(_app(arguments))
            while arguments and hasattr(command, "commands"):
                command, arguments = command.commands[arguments[0]], arguments[1:]
            command.make_context("captioner", arguments)
            continue
        if arguments[0] == "transcribe":
            for made in (*Path().glob("talk*.srt"), *Path().glob("talk.json")):
                made.unlink()
        desk(line.partition(" -o ")[0])
        if "--show both" in line and arguments[0] == "convert":
            captioner.write_subtitles(Path("talk.json"), captioner.transcribe("talk.mp4", translate_to="de"))
        finished = cli(*arguments)
        assert finished.status == 0 or (arguments[0] == "check" and finished.out), f"{line}\n{finished.err}"


@pytest.mark.parametrize("page", [page for page in PAGES if "python" in dict(blocks(page)) and page != "plugins.md"])
def test_the_python_runs(page, desk):
    for language, code in blocks(page):
        if language == "python":
            desk(code)
            exec(code.replace('"microphone"', '"talk.mp4"'), {})


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page].read_text(encoding="utf-8")):
        path = PAGES[page].parent / target if target else PAGES[page]
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_name_of_the_api_exists_and_is_in_the_manual():
    page = PAGES["api.md"].read_text(encoding="utf-8")

    assert [name for name in captioner.__all__ if not (getattr(captioner, name) and name in page)] == []
