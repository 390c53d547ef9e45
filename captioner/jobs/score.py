"""Scores outputs against references."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.events import Event, Notice, emit, listening
from captioner.domain.languages import language_code
from captioner.domain.transcript import Transcript
from captioner.evaluation import pairing
from captioner.evaluation.labels import without_labels
from captioner.evaluation.reading import Reader
from captioner.evaluation.report import Item, Report, System, find_system
from captioner.evaluation.scoring import Scorer
from captioner.evaluation.significance import SAMPLES
from captioner.evaluation.texts import Text, composed, matching_sides

Source = str | Path | Text | Transcript  # a string is a path; `Text.of` wraps the text itself
Sources = Source | Sequence[Source]


def score(
    references: Sources,
    outputs: Sources | Mapping[str, Source],
    *,
    metrics: str | Iterable[str] | None = None,
    normalize: str | None = None,
    pair: str = "auto",
    baseline: str | None = None,
    samples: int = SAMPLES,
    language: str | None = None,
    ref_columns: Sequence[str] = (),
    hyp_columns: Sequence[str] = (),
    options: Mapping[str, object] | None = None,
    device: str = "auto",
    threads: int | None = None,
    details: bool = True,
) -> Report:
    """Each output is a system, and the first is the baseline unless another is named.

    `details=False` leaves out the scores of segments and groups, and the confusions.
    """
    with noting() as notes:
        scorer = Scorer(metrics, normalize, samples, options, device, threads)
        wanted_from = _listed(references)
        given_from = list(outputs.values()) if isinstance(outputs, Mapping) else _listed(outputs)
        if not wanted_from or not given_from:
            raise UsageError("Scoring needs a reference and an output. Give at least one of each.")
        wanted = [text for source in wanted_from for text in _read(source, Reader(_read_timed, ref_columns))]
        found = [_read(source, Reader(_read_timed, hyp_columns, wanted)) for source in given_from]
        given = _named(found, list(outputs) if isinstance(outputs, Mapping) else _names(given_from))
        first = find_system([text.name for text in given], baseline) if baseline else 0
        texts = matching_sides([*wanted, *given])
        if scorer.normaliser != "none":
            texts = without_labels(list(map(composed, texts)))
        items, systems = _paired(texts[: len(wanted)], texts[len(wanted) :], pair)
        spoken = {line.language for line in texts[0].lines}
        scorer.prepare(items, language_code(language) if language else spoken.pop() if len(spoken) == 1 else None)
        report = scorer.report(systems, details=details)
    paths = [Path(source).resolve() for source in (*wanted_from, *given_from) if isinstance(source, str | Path)]
    return replace(report, baseline=first, notes=tuple(notes), sources=paths)


@contextmanager
def noting() -> Iterator[dict[str, None]]:
    """Keeps the notices for the report, and passes each on once."""
    notes: dict[str, None] = {}

    def keep(event: Event) -> None:
        if isinstance(event, Notice):
            if event.text in notes:
                return
            notes[event.text] = None
        emit(event)

    with listening(keep):
        yield notes


def distinct(names: Sequence[str]) -> list[str]:
    """Numbered where they would clash."""
    taken: dict[str, None] = {}
    for name in names:
        forms = (name, *(f"{name} ({number})" for number in range(2, len(names) + 2)))
        taken[next(form for form in forms if form not in taken)] = None
    return list(taken)


def _listed(sources: Sources) -> list[Source]:
    return [sources] if isinstance(sources, Source) else list(sources)


def _read(source: Source, reader: Reader) -> list[Text]:
    if isinstance(source, str | Path):
        return [_as_reviewed(text, *text.corpus) if text.corpus else text for text in reader.read(Path(source))]
    return [source if isinstance(source, Text) else Text.of(source, "transcript")]


def _as_reviewed(text: Text, path: Path, translated: bool) -> Text:
    """A model's draft that nobody has checked is no reference."""
    from captioner.corpus.manifest import read_manifest

    lines = [
        replace(
            line,
            text=clip.text(translated),
            translation=clip.translation if line.translation else "",
            verified=clip.verified and not clip.rejected,
        )
        for line, clip in zip(text.lines, read_manifest(path).clips, strict=True)
    ]
    if not (count := sum(line.verified for line in lines)):
        raise CaptionerError(f"{path} has no verified clip. Review some clips first.")
    if count < len(lines):
        emit(Notice(f"Left out: {len(lines) - count:,} of {len(lines):,} clips that are rejected or not verified."))
    return Text(text.name, lines)


def _read_timed(path: Path) -> Transcript:
    from captioner.storage.documents import SUFFIX, load_document

    if path.suffix.lower() == SUFFIX:
        return load_document(path).transcript
    from captioner.subtitles.reading import read_transcript

    return read_transcript(path)


def _names(sources: Sequence[Source]) -> list[str]:
    """As short as still tells them apart."""
    forms = []
    for source in sources:
        if isinstance(source, str | Path):
            path = Path(source).absolute()
            path = path.resolve() if path.name in ("", "..") else path
            forms.append([path.name if path.is_dir() else path.stem, path.name, f"{path.parent.name}/{path.name}"])
        else:
            forms.append([source.name if isinstance(source, Text) else "transcript"] * 3)
    counts = [Counter(column) for column in zip(*forms, strict=True)]
    return [next((name for name, seen in zip(row, counts, strict=True) if seen[name] == 1), row[0]) for row in forms]


def _named(found: Sequence[Sequence[Text]], names: Sequence[str]) -> list[Text]:
    """The columns of one table keep their own names."""
    texts = [
        text if len(some) > 1 else replace(text, name=name)
        for some, name in zip(found, names, strict=True)
        for text in some
    ]
    return [replace(text, name=name) for text, name in zip(texts, distinct([t.name for t in texts]), strict=True)]


def _paired(references: Sequence[Text], outputs: Sequence[Text], by: str) -> tuple[list[Item], list[System]]:
    first = references[0]
    if not any(line.text.strip() for line in first.lines if line.verified):
        raise CaptionerError(
            f"The reference {first.name} is empty, so there is nothing to score against. Choose another."
        )
    others = [pairing.pair(first, text, by).lines for text in references[1:]]
    paired = [pairing.pair(first, text, by) for text in outputs]
    sizes, seen = Counter(line.id for line in first.lines), Counter[str]()
    items, kept = [], []
    for index, line in enumerate(first.lines):
        seen[line.id] += 1
        texts = [text for text in (line.text, *(other[index].text for other in others)) if text.strip()]
        given = [each.lines[index] for each in paired]
        # A line that is blank everywhere is no segment.
        if line.verified and (texts or any(output.text.strip() for output in given)):
            name = f"{line.id} #{seen[line.id]}" if line.id and sizes[line.id] > 1 else line.id or str(index + 1)
            # An output's recording serves only where the place in it is known.
            placed = line.start_ms is not None or (line.id and sizes[line.id] == 1)
            audio = line.audio or next((output.audio for output in given if placed and output.audio), None)
            items.append(Item(name, tuple(texts or [""]), str(audio or ""), line.start_ms, line.end_ms, line.groups))
            kept.append(index)
    systems = []
    for text, each in zip(outputs, paired, strict=True):
        ratings = [each.lines[index].rating for index in kept]
        systems.append(
            System(
                text.name,
                [each.lines[index].text for index in kept],
                {place: each.failures[index] for place, index in enumerate(kept) if index in each.failures},
                ratings if any(rating is not None for rating in ratings) else (),
                each.recut,
            )
        )
    return items, systems
