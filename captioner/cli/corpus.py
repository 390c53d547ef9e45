"""`captioner corpus`."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from captioner.cli.choices import with_choices
from captioner.cli.terminal import printable
from captioner.corpus.clips import RATINGS, Clip
from captioner.corpus.manifest import read_manifest
from captioner.corpus.stats import Amount, Stats, format_hours, state_of
from captioner.domain.choices import Choices
from captioner.domain.errors import UsageError
from captioner.jobs import corpus

command = Typer(help="Build, verify, split and count a speech corpus.", no_args_is_help=True, rich_markup_mode=None)

ManifestPath = Annotated[Path, Argument(metavar="MANIFEST", help="A manifest, or a corpus's folder.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


@command.command()
@with_choices(
    "model", "language", "translate_to", "translator", "vocabulary", "speaker_count", "device", "threads", "options"
)
def build(
    sources: Annotated[list[Path], Argument(help="Recordings, folders, documents, subtitles or manifests.")],
    *,
    output: Annotated[
        Path, Option("--output", "-o", metavar="FOLDER", help="The corpus; one that exists is added to.")
    ],
    choices: Choices,
    speaker: Annotated[str, Option(metavar="NAME", help="Who speaks in these sources.")] = "",
    dialect: Annotated[str, Option(metavar="NAME", help="Their dialect.")] = "",
    verified: Annotated[bool, Option("--verified", help="A person has checked the documents' texts.")] = False,
    max_seconds: Annotated[float, Option(metavar="S", help="The longest clip to cut.")] = corpus.MAX_SECONDS,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Spread the work over a Dask cluster.")] = None,
) -> None:
    """Turn recordings into clips with draft transcripts and translations."""
    manifest = corpus.build_corpus(
        sources,
        output,
        speaker=speaker,
        dialect=dialect,
        verified=verified,
        max_seconds=max_seconds,
        scheduler=scheduler,
        **vars(choices),
    )
    found = corpus.corpus_stats(manifest)
    drafts = f"{found.states['draft'].clips:,} to verify, {found.flagged:,} flagged"
    print(printable(f"{manifest}: {found.total.clips:,} clips, {format_hours(found.total.hours)}; {drafts}."))


@command.command()
def verify(
    manifest: ManifestPath,
    clip_id: Annotated[
        str | None, Argument(metavar="[ID]", help="Without one, lists the clips that await review.")
    ] = None,
    *,
    rating: Annotated[
        int | None, Option(metavar="1-5", help="; ".join(f"{n} {w.lower()}" for n, w in RATINGS.items()))
    ] = None,
    transcript: Annotated[str | None, Option(metavar="TEXT", help="The corrected transcript.")] = None,
    translation: Annotated[str | None, Option(metavar="TEXT", help="The corrected translation.")] = None,
    reject: Annotated[bool | None, Option("--reject/--restore", help="Leave the clip out, or take it back.")] = None,
    speaker: Annotated[str | None, Option(metavar="NAME")] = None,
    rename: Annotated[bool, Option("--rename", help="Give the name to all the clips of this clip's speaker.")] = False,
    dialect: Annotated[str | None, Option(metavar="NAME")] = None,
) -> None:
    """Rate, correct or reject a clip. A rating under 3 verifies it only with a correction."""
    texts = {"transcript": transcript, "translation": translation, "speaker": speaker, "dialect": dialect}
    changes = rename or any(value is not None for value in (rating, reject, *texts.values()))
    if clip_id is None and changes:
        raise UsageError("Name the clip by its id. Without any option, this lists those that await review.")
    if clip_id is None:
        clips = [clip for clip in read_manifest(manifest).kept if not clip.verified]
    elif changes:
        clips = [corpus.verify_clip(manifest, clip_id, rating=rating, rejected=reject, rename=rename, **texts)]
    else:
        clips = [corpus.find_clip(read_manifest(manifest), clip_id)]
    print(printable("\n".join(map(_line, clips))) or "No clip awaits review.")


@command.command()
def split(
    manifest: ManifestPath,
    *,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FOLDER", help="Write here, and leave the manifest as it is.")
    ] = None,
    ratio: Annotated[str, Option(metavar="A:B:C", help="Train, dev and test, by verified duration.")] = "30:8:8",
    seed: Annotated[int, Option(metavar="N")] = 0,
    force: Annotated[bool, Option("--force", help="Replace files of the same names that hold other work.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write train, dev and test manifests: no speaker in two, dialects balanced, dev and test verified."""
    found = corpus.split_corpus(manifest, output, ratio=ratio, seed=seed, force=force)
    print(json.dumps(found.as_record()) if as_json else _table("Part", found.parts))


@command.command()
def stats(manifest: ManifestPath, *, as_json: AsJson = False) -> None:
    """Hours, ratings, dialects and the share retained."""
    found = corpus.corpus_stats(manifest)
    print(json.dumps(found.as_record()) if as_json else "\n\n".join(_sections(found)))


def _line(clip: Clip) -> str:
    cells = (
        clip.id,
        state_of(clip),
        str(clip.rating or ""),
        clip.flags,
        str(clip.audio),
        clip.transcript,
        clip.translation,
    )
    return "\t".join(" ".join(cell.split()) for cell in cells).rstrip()


def _sections(found: Stats) -> list[str]:
    retained = "nothing is reviewed yet" if found.retained is None else f"{found.retained:.1%} of the reviewed audio"
    summary = (
        f"{found.total.clips:,} clips, {found.total.hours:,.2f} hours, {found.total.speakers:,} speakers\n"
        f"Retained: {retained}; {found.verified_share:.1%} of all audio is verified\n"
        f"Flagged and not yet rated: {found.flagged:,}"
    )
    ratings = [f"{rating}  {RATINGS[rating]:<35}{count:>8,}" for rating, count in found.ratings.items()]
    return [
        summary,
        _table("State", found.states),
        "\n".join([f"Ratings (mean {found.mean_rating:.2f})", *ratings]) if found.mean_rating else "No ratings yet.",
        _table("Dialect", found.dialects),
        *([_table("Part", found.parts)] if found.parts else []),
    ]


def _table(title: str, amounts: Mapping[str, Amount]) -> str:
    rows = [(title, "Clips", "Audio", "Verified", "Speakers")]
    for name, each in amounts.items():
        hours = map(format_hours, (each.hours, each.verified_hours))
        rows.append((" ".join(name.split()), f"{each.clips:,}", next(hours), next(hours), f"{each.speakers:,}"))
    width = max(len(row[0]) for row in rows)
    return printable("\n".join(name.ljust(width) + "".join(cell.rjust(11) for cell in cells) for name, *cells in rows))
