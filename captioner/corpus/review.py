"""A person's verdict on a clip. Each one is on disk before it is shown."""

from collections.abc import Sequence
from pathlib import Path

from captioner.corpus.clips import ACCEPTABLE, BY_MODEL, BY_PERSON, RATINGS, Clip
from captioner.corpus.manifest import changing, read_manifest, reviews_of, rewrite
from captioner.domain.errors import UsageError

_REVIEWED = (
    *("transcript", "translation", "speaker", "dialect", "rating", "verified", "rejected", "corrected", "labels"),
    *("draft_transcript", "draft_translation"),
)


def reviewed(
    clip: Clip,
    *,
    rating: int | None = None,
    rejected: bool | None = None,
    transcript: str | None = None,
    translation: str | None = None,
    speaker: str | None = None,
    dialect: str | None = None,
) -> Clip:
    """None leaves a value as it is. A rating verifies the clip, unless it is under 3 and the draft is unchanged."""
    if rating is not None and (rating not in RATINGS or isinstance(rating, bool)):
        raise UsageError(f"A rating is a whole number from 1 to 5, not {rating}.")
    now = (clip.transcript, clip.translation)
    draft = (clip.draft_transcript, clip.draft_translation) if clip.corrected else now
    texts = (_edited(clip.transcript, transcript), _edited(clip.translation, translation))
    rejected = (clip.rejected and rating is None) if rejected is None else rejected
    if not rejected and (
        any(old and not new for old, new in zip(now, texts, strict=True)) or (rating and not any(texts))
    ):
        raise UsageError("A clip's text cannot be empty. Write what is said, or reject the clip.")
    corrected = [text.split() for text in texts] != [text.split() for text in draft]
    verified = clip.verified
    if (score := rating or clip.rating) and (rating or texts != now or clip.rejected):
        verified = score >= ACCEPTABLE or corrected
    if rejected and score:
        verified = False
    return clip._replace(
        transcript=texts[0],
        translation=texts[1],
        speaker=_edited(clip.speaker, speaker),
        dialect=_edited(clip.dialect, dialect),
        rating=score and int(score),
        verified=verified,
        rejected=rejected,
        corrected=corrected,
        draft_transcript=draft[0] if corrected else "",
        draft_translation=draft[1] if corrected else "",
        labels=clip.labels and (BY_PERSON if verified else BY_MODEL),
    )


def renamed(clips: Sequence[Clip], speaker: str, name: str) -> dict[int, Clip]:
    """By their places, a speaker's clips under another name."""
    return {at: clip._replace(speaker=name) for at, clip in enumerate(clips) if speaker and clip.speaker == speaker}


def save_reviews(manifest: Path, *changes: tuple[Clip, Clip]) -> None:
    """Each clip before and after. Quick at any size: they go into a journal, which every reader applies."""
    records = [
        {"id": after.id}
        | {name: getattr(after, name) for name in _REVIEWED if getattr(after, name) != getattr(before, name)}
        for before, after in changes
        if before != after
    ]
    if records:
        with changing(manifest):
            reviews_of(manifest).append(*records)


def settle(manifest: Path) -> None:
    """Write the journal into the manifest itself, for other programs to see."""
    if reviews_of(manifest).path.exists():
        with changing(manifest):
            current = read_manifest(manifest)
            rewrite(current, current.clips)


def _edited(old: str, new: str | None) -> str:
    return old if new is None or new.split() == old.split() else " ".join(new.split())
