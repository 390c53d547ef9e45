from collections import Counter

import pytest

from captioner.corpus.training.data import choose_data
from captioner.corpus.training.presets import presets
from captioner.corpus.training.recipe import Wishes, make_recipe
from captioner.domain.errors import CaptionerError, UsageError
from tests.support.corpus import clip_of


def clips(count, prefix="v", **fields):
    return [clip_of(f"{prefix}{number}", **{"speaker": f"{prefix}{number}"} | fields) for number in range(count)]


@pytest.mark.parametrize(
    ("preset", "drafts", "rate", "batch"),
    [("1", 0, 1e-5, 10), ("2", 15, 1e-5, 10), ("3", 50, 1e-5, 10), ("4", 50, 1e-6, 10), ("5", 50, 1e-6, 32)],
)
def test_the_presets_are_the_papers(preset, drafts, rate, batch):
    corpus = [*clips(30, split="train"), *clips(50, "u", verified=False, split="train"), *clips(8, "d", split="dev")]
    wishes = Wishes(preset)

    data = choose_data(corpus, wishes.unverified, 0)
    recipe = make_recipe(wishes, data.train, 1, 30_000)

    assert Counter(clip.verified for clip in data.train) == Counter({True: 30, False: drafts})
    assert (recipe.learning_rate, recipe.batch_size, recipe.warmup_steps) == (rate, batch, 100)
    assert ("(ours)" in str(presets()[preset])) == (preset in "12")


def test_an_option_overrides_its_preset():
    assert Wishes("4", learning_rate=0.5).learning_rate == 0.5


@pytest.mark.parametrize(
    "wish", [{"preset": "9"}, {"epochs": 0}, {"epochs": 1001}, {"learning_rate": float("nan")}, {"batch_size": -1}]
)
def test_impossible_settings_are_refused(wish):
    with pytest.raises(UsageError):
        Wishes(**wish)


def test_without_a_split_whole_verified_speakers_are_held_out():
    data = choose_data([*clips(40), *(clip_of(f"u{n}", speaker=f"v{n}", verified=False) for n in range(40))], None, 0)

    assert len(data.dev) == 5
    assert all(clip.verified for clip in data.dev)
    assert not {clip.voice for clip in data.dev} & {clip.voice for clip in data.train}


def test_held_out_speakers_and_faulty_clips_are_never_trained_on():
    corpus = [
        *(clip_of(part, speaker=part, split=part) for part in ("train", "dev", "test")),
        clip_of("added later", speaker="Test"),
        clip_of("poor", rating=1, verified=False, split="train"),
        clip_of("rejected", rejected=True, split="train"),
    ]

    data = choose_data(corpus, float("inf"), 0)

    assert [[clip.id for clip in part] for part in (data.train, data.dev, data.held_out)] == [
        ["train"],
        ["dev"],
        ["test"],
    ]


def test_one_speakers_clips_are_held_out_with_a_warning(events):
    data = choose_data(clips(25, speaker="me"), None, 0)

    assert (len(data.train), len(data.dev)) == (22, 3)
    assert "too few speakers" in events[0].text


def test_drafts_alone_are_refused():
    with pytest.raises(CaptionerError, match="no verified clips"):
        choose_data(clips(20, verified=False), None, 0)


def test_each_epoch_plays_every_clip_within_the_models_limit():
    train = [*clips(20), clip_of("long", duration_ms=29_900)]
    recipe = make_recipe(Wishes(epochs=7), train, 1e-4, 30_000)

    batches = list(recipe.batches(train))

    assert Counter(take.clip.id for batch in batches for take in batch) == {clip.id: 7 for clip in train}
    assert all(sum(take.clip.duration_ms / take.speed for take in batch) <= 30_000 for batch in batches)
    assert len(batches) == recipe.steps
    assert max(map(recipe.rate_at, range(1, recipe.steps + 1))) == 1e-4 > 10 * recipe.rate_at(recipe.steps) > 0


def test_more_data_gets_fewer_epochs_and_larger_batches():
    small, large = (make_recipe(Wishes(), clips(count), 1e-4, 30_000) for count in (50, 10_000))

    assert small.epochs > large.epochs
    assert small.batch_ms < large.batch_ms
