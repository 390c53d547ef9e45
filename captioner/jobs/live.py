"""Live captions."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from captioner.audio.recording import Recording
from captioner.audio.sources import FileSource, PipeSource, Source
from captioner.domain.choices import Choices
from captioner.domain.errors import UsageError
from captioner.domain.events import Notice, emit
from captioner.domain.live import BOTH, MICROPHONE, PIPE, SYSTEM, Controls, Ended, Kept
from captioner.domain.transcript import Transcript
from captioner.jobs.live_keeping import Keeper, RollingFile, export_session
from captioner.pipeline.engine import Engine
from captioner.pipeline.live import caption
from captioner.pipeline.priority import claim_priority, release_priority
from captioner.storage.files import check_output
from captioner.storage.sessions import SessionSettings, recover_sessions
from captioner.subtitles.writing import format_of


def live(
    source: str | Path | Sequence[str | Path] = MICROPHONE,
    *,
    controls: Controls | None = None,
    output: str | Path | None = None,
    obs_file: str | Path | None = None,
    keep: bool | None = None,
    keep_audio: bool = False,
    second_pass: bool = False,
    **choices: Any,
) -> Transcript:
    """Caption a source until it ends or `controls` stop it. The captions come as the events of `domain.live`.

    `source` is "microphone", "system", "both", a device's name, a file or "-"; or a pair, labelled You and Them.
    `keep` says whether the session goes into the history, and follows the settings if None.
    """
    chosen, wanted = Choices(**choices), _listed(source)
    if keep is False and (keep_audio or second_pass):
        raise UsageError("Keeping the sound, which a second pass needs too, cannot go with --no-keep. Drop one.")
    keep_audio |= second_pass
    _check_outputs(output, obs_file, [Path(each) for each in wanted])
    sources, engine = [_source(each) for each in wanted], Engine(chosen)
    for entry in recover_sessions():
        name = entry.parent.name
        emit(Notice(f"An interrupted live session was recovered. It is {name} in the history ('captioner history')."))
    keep = keep_audio or (SessionSettings.load().keep if keep is None else keep)
    keeper = Keeper(chosen.translate_to)
    if keep:
        keeper.begin(or_fail=keep_audio)
    with _saved_afterwards(keeper, output, keep_audio), ExitStack() as stack:
        claim_priority()
        stack.callback(release_priority)
        recording = None
        if keeper.session and keep_audio:
            recording = stack.enter_context(closing(Recording(keeper.session.audio_path, len(sources))))
        rolling = stack.enter_context(closing(RollingFile(Path(obs_file)))) if obs_file else None
        for event in stack.enter_context(closing(caption(sources, engine, controls or Controls(), recording))):
            keeper.add(event)
            emit(event)
            if rolling:
                rolling.add(event)
    if second_pass and keeper.entry:
        from captioner.jobs.second_pass import second_pass as again

        return again(keeper.entry, output, **choices)
    return keeper.log.transcript()


@contextmanager
def _saved_afterwards(keeper: Keeper, output: str | Path | None, has_audio: bool) -> Iterator[None]:
    """However the session ends. Nothing is emitted until all is safe, since a listener may cancel."""
    try:
        yield
    finally:
        try:
            if output and keeper.listened:
                export_session(keeper.log.transcript(), output)
        finally:
            keeper.finish()
    emit(Ended())
    if keeper.entry:
        emit(Kept(keeper.entry, has_audio))


def _listed(source: str | Path | Sequence[str | Path]) -> list[str | Path]:
    given = [source] if isinstance(source, str | Path) else source
    wanted = [part for each in given for part in ((MICROPHONE, SYSTEM) if each == BOTH else (each,))]
    if not 1 <= len(wanted) == len(set(wanted)) <= 2 or "" in wanted:
        raise UsageError("Live captions take one input, or two different ones. 'captioner devices' lists the devices.")
    return wanted


def _check_outputs(output: str | Path | None, obs_file: str | Path | None, inputs: list[Path]) -> None:
    if output:
        format_of(Path(output))
    paths = [Path(each) for each in (output, obs_file) if each]
    for path in paths:
        check_output(path, inputs)
    if len({path.resolve() for path in paths}) < len(paths):
        raise UsageError("The output and the OBS file are the same file. Give each a name of its own.")


def _source(wanted: str | Path) -> Source:
    if wanted == PIPE:
        if sys.stdin is None:
            raise UsageError("There is no standard input to listen to. Pipe sound in, or name another input.")
        return PipeSource(sys.stdin.fileno())
    if isinstance(wanted, Path) or (wanted not in (MICROPHONE, SYSTEM) and Path(wanted).exists()):
        return FileSource(Path(wanted))
    from captioner.audio.device_source import DeviceSource

    return DeviceSource(wanted)
