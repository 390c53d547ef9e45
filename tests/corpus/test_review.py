import pytest

from captioner.corpus.clips import BY_MODEL, BY_PERSON
from captioner.corpus.manifest import read_manifest, reviews_of, write_manifest
from captioner.corpus.review import reviewed, save_reviews, settle
from captioner.corpus.stats import stats_of
from captioner.domain.errors import UsageError
from tests.support.corpus import clip_of

DRAFT = clip_of(translation="draft", verified=False, labels=BY_MODEL)


@pytest.mark.parametrize("rating", [3, 4, 5])
def test_a_rating_from_three_up_verifies_a_draft(rating):
    clip = reviewed(DRAFT, rating=rating)

    assert (clip.verified, clip.labels, clip.rating) == (True, BY_PERSON, rating)


@pytest.mark.parametrize("rating", [1, 2])
def test_a_pair_under_three_is_verified_only_while_it_differs_from_its_draft(rating):
    rated = reviewed(DRAFT, rating=rating, translation=" draft ")
    corrected = reviewed(rated, translation="better")
    reverted = reviewed(corrected, translation="draft")

    assert (rated.needs_correction, rated.labels) == (True, BY_MODEL)
    assert (corrected.verified, corrected.rating, corrected.draft_translation) == (True, rating, "draft")
    assert reverted == rated


def test_a_correction_alone_verifies_nothing():
    assert not reviewed(DRAFT, transcript="other").verified


def test_a_rejected_clip_can_be_restored_as_it_was():
    for clip in (DRAFT, reviewed(DRAFT, rating=5), reviewed(DRAFT, rating=1), clip_of()):
        rejected = reviewed(clip, rejected=True)

        assert not rejected.counts_as_verified
        assert reviewed(rejected, rejected=False) == clip


@pytest.mark.parametrize("change", [{"rating": 0}, {"rating": 6}, {"rating": 4.5}, {"translation": " "}])
def test_an_impossible_review_is_refused(change):
    with pytest.raises(UsageError):
        reviewed(DRAFT, **change)


def test_reviews_outlive_a_kill_and_then_go_into_the_manifest(tmp_path):
    write_manifest(path := tmp_path / "m.tsv", [DRAFT])
    [first] = read_manifest(path).clips
    save_reviews(path, (first, second := reviewed(first, rating=1)))
    with reviews_of(path).path.open("a") as journal:
        journal.write('\n{"id": "a", "rat')
    save_reviews(path, (second, third := reviewed(second, translation="better")))

    assert read_manifest(path).clips == [third]
    settle(path)
    assert "better" in path.read_text()
    assert not reviews_of(path).path.exists()
    assert read_manifest(path).clips == [third]


def test_stats_count_hours_ratings_dialects_and_the_share_retained():
    hour = {"duration_ms": 3_600_000}
    found = stats_of(
        [
            clip_of("a", rating=5, dialect="Coastal", speaker="x", duration_ms=3 * 3_600_000),
            clip_of("b", rating=2, verified=False, dialect="coastal", speaker="X", **hour),
            clip_of("c", rejected=True, dialect="hill", **hour),
            clip_of("d", verified=False, flags="noise", **hour),
        ]
    )

    assert (found.total.hours, found.total.verified_hours, found.total.speakers) == (6, 3, 1)
    assert (found.retained, found.verified_share, found.mean_rating, found.flagged) == (0.6, 0.5, 3.5, 1)
    assert {name: amount.hours for name, amount in found.dialects.items()} == {"(none)": 1, "Coastal": 4}
