"""captioner live"""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from captioner.cli.choices import with_choices
from captioner.cli.live_views import JsonLines, PlainLines, TerminalView, View
from captioner.domain.choices import Choices
from captioner.domain.events import Event, emit, listening
from captioner.domain.live import MICROPHONE, PIPE, Controls, Listening

_INPUT = (
    "A device from 'captioner devices', microphone, system, both, a file, or - for 16 kHz mono 16-bit samples. "
    "Given twice, the first is 'You' and the second 'Them'."
)


@with_choices()
def command(
    choices: Choices,
    sources: Annotated[list[str] | None, Option("--input", metavar="DEVICE|system|FILE|-", help=_INPUT)] = None,
    jsonl: Annotated[bool, Option("--jsonl", help="Print one JSON event a line.")] = False,
    output: Annotated[Path | None, Option("-o", "--output", metavar="OUT", help="Save subtitles or text.")] = None,
    obs_file: Annotated[Path | None, Option(metavar="FILE", help="Keep the last two lines in a text file.")] = None,
    keep: Annotated[
        bool | None, Option("--keep/--no-keep", help="Whether the session is journalled and kept in the history.")
    ] = None,
    keep_audio: Annotated[bool, Option("--keep-audio", help="Keep the sound with the session.")] = False,
    second_pass: Annotated[
        bool, Option("--second-pass", help="Afterwards, recognise it all again for a more accurate record.")
    ] = False,
    timings: Annotated[bool, Option("--timings", help="Show each utterance's duration and inference time.")] = False,
) -> None:
    """Caption speech as it is spoken. Ctrl+C stops, once the words already spoken are finished."""
    from captioner.jobs.live import live

    controls, sources = Controls(), sources or [MICROPHONE]
    keys = PIPE not in sources and sys.stdin is not None and sys.stdin.isatty()
    view: View = (
        JsonLines(timings)
        if jsonl
        else TerminalView(timings, controls, keys)
        if sys.stdout.isatty()
        else PlainLines(timings, wait_for_speakers=choices.speakers)
    )
    drawing = threading.Lock()  # a download reports from a thread of its own
    with ExitStack() as stack:

        def show(event: Event) -> None:
            if isinstance(event, Listening):
                stack.enter_context(_stopped_by_signals(controls))
                if keys:
                    threading.Thread(target=_pause_on_enter, args=[controls], daemon=True).start()
            try:
                with drawing:
                    view(event)
            except BrokenPipeError:  # the reader has gone, but the session is still to be saved
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                controls.stop()
            emit(event)

        stack.callback(view.close)
        stack.enter_context(listening(show))
        live(
            sources,
            controls=controls,
            output=output,
            obs_file=obs_file,
            keep=keep,
            keep_audio=keep_audio,
            second_pass=second_pass,
            **vars(choices),
        )


@contextmanager
def _stopped_by_signals(controls: Controls) -> Iterator[None]:
    """The first signal stops gently. A second one stops at once."""

    def stop(number: int, frame: object) -> None:
        if controls.stopped and number != getattr(signal, "SIGHUP", None):
            raise KeyboardInterrupt
        controls.stop()

    before = {}
    with suppress(ValueError):  # not the main thread
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            if number and not (name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN):
                before[number] = signal.signal(number, stop)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _pause_on_enter(controls: Controls) -> None:
    with suppress(OSError):
        while os.read(sys.stdin.fileno(), 1024):
            controls.paused = not controls.paused
