"""One source becomes clips with draft texts. This is what runs on a cluster's workers, and it is safe to repeat."""

import hashlib
import io
import wave
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from captioner.audio.media import load_audio, read_audio
from captioner.corpus.clips import BY_MODEL, BY_PERSON, Clip
from captioner.corpus.cutting import cut_into_clips
from captioner.corpus.quality import SEVERAL_SPEAKERS, TOO_LONG, sound_flags
from captioner.domain.choices import Choices
from captioner.domain.errors import CaptionerError, UsageError, explain
from captioner.domain.events import Progress, emit
from captioner.domain.sound import SAMPLE_RATE, SAMPLES_PER_MS, Audio
from captioner.domain.text import ends_sentence, join_words, split_words
from captioner.domain.transcript import Segment, Transcript
from captioner.editing.timing import time_words
from captioner.jobs.corpus_sources import Source, file_name
from captioner.jobs.corpus_voices import has_several_voices, speaker_name
from captioner.jobs.resuming import Tape
from captioner.jobs.transcribe import transcribe
from captioner.models.download import Unavailable
from captioner.pipeline.recognition import sentences
from captioner.pipeline.sentences import sentence_spans
from captioner.pipeline.systems import pick_system, split_system
from captioner.pipeline.translation import Translation
from captioner.storage.files import write_atomically

LONGEST_MS = 30_000
_LEAST_MS = 200


@dataclass(frozen=True)
class Drafter:
    folder: Path  # for the clips
    choices: Choices
    max_ms: int
    speaker: str = ""
    dialect: str = ""
    verified: bool = False  # the documents' texts have been checked

    def __call__(self, source: Source) -> list[Clip] | str:
        """The clips, or why there are none."""
        try:
            clips = self._from_row(source, source.row) if source.row else self._from_recording(source)
            return self._translated(clips) or f"No speech was found in {source.media}."
        except (UsageError, Unavailable):
            raise
        except CaptionerError as error:
            return explain(error)

    @cached_property
    def _hearing(self) -> Choices:
        return replace(self.choices, model=split_system(self.choices)[0], translate_to=None, translator=None)

    def _from_row(self, source: Source, row: Clip) -> list[Clip]:
        """A row keeps its id and its file, unless it is too long for any model and can be cut."""
        clip = row._replace(
            language=self.choices.language or row.language,
            speaker=row.speaker or self.speaker,
            dialect=row.dialect or self.dialect,
        )
        if clip.rejected:
            return [clip]
        too_long = (clip.duration_ms or 0) > LONGEST_MS
        if too_long and not clip.translation:
            return self._from_recording(source, clip)
        if not clip.transcript and not (clip.translation and clip.verified):
            heard = _text_only(clip.audio, self._hearing, clip.language)
            if not (heard.text or clip.translation):
                return []
            clip = _as_draft(clip._replace(transcript=heard.text, language=clip.language or heard.language))
        flags = [TOO_LONG] if too_long else self._flags(load_audio(clip.audio), clip.transcript or clip.translation)
        return [clip._replace(flags=", ".join(dict.fromkeys(filter(None, (*clip.flags.split(", "), *flags)))))]

    def _from_recording(self, source: Source, row: Clip | None = None) -> list[Clip]:
        language = row.language if row else self.choices.language
        transcript = source.transcript or self._heard(source, row.transcript if row else "", language)
        checked = bool(self.verified and source.transcript)
        name = source.name if not row else f"{file_name(row.id)}-{hashlib.sha256(row.id.encode()).hexdigest()[:8]}"
        cuts = cut_into_clips(transcript.segments, self.max_ms, transcript.duration_ms)
        tape, clips = Tape(read_audio(source.media, source.track)), []
        for number, cut in enumerate(cuts, 1):
            emit(Progress(f"Cutting {source.media.name}", number - 1, len(cuts)))
            segment, audio = cut.segment, tape.part(cut.segment, cut.segment)
            if (duration_ms := len(audio) // SAMPLES_PER_MS) < _LEAST_MS:
                continue
            path = self.folder / f"{name}-{number:04}.wav"
            write_atomically(path, _wav(audio))
            flags = self._flags(audio, segment.text if source.transcript or row else "", cut.shared)
            wanted = self.choices.translate_to in (None, transcript.translated_to)
            clips.append(
                Clip(
                    path.stem,
                    str(path),
                    language or segment.language or transcript.language,
                    " ".join(segment.text.split()),
                    " ".join((segment.translation or "").split()) if wanted else "",
                    (row and row.speaker) or self.speaker or speaker_name(name, segment.speaker),
                    row.dialect if row else self.dialect,
                    verified=checked,
                    labels=BY_PERSON if checked else BY_MODEL,
                    flags=", ".join(flags + [TOO_LONG] * (duration_ms > LONGEST_MS)),
                    duration_ms=duration_ms,
                    split=row.split if row else "",
                    others={
                        **(row.others if row else {}),
                        "source": source.name,
                        "start": f"{segment.start_ms / 1000}",
                    },
                )
            )
        emit(Progress(f"Cutting {source.media.name}", len(cuts), len(cuts)))
        return clips

    def _heard(self, source: Source, script: str, language: str | None) -> Transcript:
        """A `script` keeps its words, and takes the times of those that are heard."""
        if not script:
            return transcribe(source.media, track=source.track, **vars(replace(self._hearing, language=language)))
        if not (heard := _text_only(source.media, self._hearing, language)).words:
            return heard
        texts = split_words(script)
        timing = time_words(texts, heard.words, {at for at, text in enumerate(texts, 1) if ends_sentence(text)})
        if timing.matched < len(texts) / 4:
            raise CaptionerError(f"Few words of its transcript are heard in {source.media}. Check that they match.")
        spoken = [word for word in timing.words if word.end_ms > word.start_ms]
        return replace(heard, segments=tuple(Segment.of(words, heard.language) for words in sentences(spoken)))

    def _flags(self, audio: Audio, text: str, shared: bool = False) -> list[str]:
        """With a `text`, the clip is searched for a second voice."""
        if text and self.choices.speakers and not shared and len(audio) >= SAMPLE_RATE:
            shared = has_several_voices(audio, text, self._hearing)
        return [SEVERAL_SPEAKERS] * shared + sound_flags(audio)

    def _translated(self, clips: list[Clip]) -> list[Clip]:
        """Each clip's own text is translated, so that the pair matches."""
        wanted: dict[str | None, list[int]] = {}
        for at, clip in enumerate(clips):
            if self.choices.translate_to and not (clip.translation or clip.rejected):
                wanted.setdefault(clip.language, []).append(at)
        for language, places in wanted.items():
            for at, text in zip(places, self._translations([clips[at] for at in places], language), strict=True):
                clips[at] = _as_draft(clips[at]._replace(translation=" ".join(text.split())))
        return clips

    def _translations(self, clips: Sequence[Clip], language: str | None) -> list[str]:
        if language is None:
            raise UsageError("The language to translate from is not known. Give it with --language.")
        if language == self.choices.translate_to:
            return [clip.transcript for clip in clips]
        if not pick_system(self.choices, language).direct:
            split = (split_words(clip.transcript) for clip in clips)
            parts = [[join_words(words[start:end]) for start, end in sentence_spans(words)] for words in split]
            found = Translation(self.choices).sentences([text for texts in parts for text in texts], language)
            return [join_words(found.get(text, "") for text in texts) for texts in parts]
        heard = (_text_only(clip.audio, self.choices, language) for clip in clips)
        return [join_words(segment.translation or segment.text for segment in each.segments) for each in heard]


def _text_only(media: Path, choices: Choices, language: str | None) -> Transcript:
    return transcribe(media, **vars(replace(choices, language=language, speakers=False, speaker_count=None)))


def _as_draft(clip: Clip) -> Clip:
    return clip._replace(verified=False, rating=None, labels=BY_MODEL, corrected=False)


def _wav(audio: Audio) -> bytes:
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes((np.clip(audio, -1, 1) * 32767).round().astype("<i2").tobytes())
    return content.getvalue()
