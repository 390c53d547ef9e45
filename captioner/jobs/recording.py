"""One media file through the pipeline, carrying on from wherever an interrupted run stopped."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path

from captioner.audio.media import probe, read_audio, speech_track
from captioner.domain.choices import Choices
from captioner.domain.events import Notice, Progress, Recognised, emit
from captioner.domain.sound import SAMPLES_PER_MS, Audio
from captioner.domain.transcript import Segment, Transcript
from captioner.extension import TranslatorSpec
from captioner.jobs.recording_translation import translate_passages
from captioner.jobs.resuming import Step, Tape, Trail
from captioner.models import catalogue
from captioner.pipeline.engine import Engine
from captioner.pipeline.enrichment import Enrichment, sound_of
from captioner.pipeline.priority import give_way
from captioner.pipeline.recognition import recognise_stream
from captioner.pipeline.translation import Translation

_READ_AHEAD_MS = 240_000  # reading further than this beyond the last words means that nobody speaks


def prepare(choices: Choices) -> Engine:
    """Refuses a wrong model, translator or option before any work, and even where nobody speaks."""
    engine = Engine(choices)
    if choices.model:
        engine.recogniser(choices.language)
    if choices.translator:
        catalogue.resolve(TranslatorSpec, choices.translator)
    Translation(choices).warm_up()
    return engine


class Recording:
    """Making one reads the headers only, and fails if the file or the track is unusable."""

    def __init__(self, path: Path, track: int | None, choices: Choices) -> None:
        self.info = probe(path)
        self.track = None if track is None else self.info.track(track).number
        self.trail = Trail(path, track, choices)
        self._choices = choices
        self._heard_ms = self._read_ms = 0

    def transcribe(self) -> Transcript:
        """The trail stays, for the caller to remove once the result is safe."""
        give_way()
        engine, enrichment = prepare(self._choices), Enrichment(self._choices)
        self._choose_track()
        segments: list[Segment] = []
        spoken: Counter[str] = Counter()
        for step in self._steps(engine, enrichment):
            for segment in step.segments:
                emit(Recognised(segment))
                if step.spoken:
                    spoken[step.spoken] += segment.end_ms - segment.start_ms
            segments += step.segments
            self._report()
        segments = enrichment.finish(segments)
        duration_ms = max(self._read_ms, self.info.duration_ms or 0)
        emit(Progress(self._task, duration_ms, duration_ms))
        if not segments:
            emit(Notice(f"No speech was found in {self.info.path.name}."))
        elif self._choices.translate_to:
            segments = translate_passages(segments, Translation(self._choices), self.trail)
        language = max(spoken, key=spoken.__getitem__, default=self._choices.language)
        return Transcript(tuple(segments), language, self._choices.translate_to, duration_ms, self.info.frame_rate)

    def _choose_track(self) -> None:
        if self.track is None:
            track, usual = speech_track(self.info), self.info.track()
            self.track = track.number
            if track != usual:
                emit(Notice(f"{self.info.path.name} has no speech in track {usual}, so track {track} is used."))

    def _steps(self, engine: Engine, enrichment: Enrichment) -> Iterator[Step]:
        """With their segments enriched: first those of the trail, then new ones."""
        tape = Tape(self._blocks())
        yield from self._replayed(tape, engine, enrichment)
        for heard in recognise_stream(tape.rest(self._heard_ms), engine, self._heard_ms):
            step = Step(self._heard_ms, heard.stretch.end_ms, heard.spoken, heard.segments)
            self.trail.add(step)
            self._heard_ms = step.to_ms
            enriched = enrichment.enrich(heard.segments, partial(sound_of, heard.stretch), heard.recogniser)
            yield replace(step, segments=tuple(enriched))
            give_way()

    def _replayed(self, tape: Tape, engine: Engine, enrichment: Enrichment) -> Iterator[Step]:
        """Enrichers hear the earlier sound again, so that a voice keeps its name across the interruption."""
        if not (steps := self.trail.steps()):
            return
        emit(Notice(f"Carrying on with {self.info.path.name} from {timedelta(seconds=steps[-1].to_ms // 1000)}."))
        for step in steps:
            enriched: list[Segment] = []
            for segment in step.segments:
                enriched += enrichment.enrich([segment], partial(tape.part, segment), engine.recogniser(step.spoken))
            self._heard_ms = step.to_ms
            yield replace(step, segments=tuple(enriched))

    def _blocks(self) -> Iterator[Audio]:
        samples = 0
        for block in read_audio(self.info.path, self.track):
            samples += len(block)
            self._read_ms = samples // SAMPLES_PER_MS
            give_way()
            self._report()
            yield block

    def _report(self) -> None:
        total = self.info.duration_ms
        done = max(self._heard_ms, self._read_ms - _READ_AHEAD_MS)
        emit(Progress(self._task, min(done, total - 1) if total else done, total))

    @property
    def _task(self) -> str:
        return f"Transcribing {self.info.path.name}"
