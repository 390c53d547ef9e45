import pytest

from captioner_plugins.metrics.judge import rating_in
from captioner_plugins.translators.prompting import Reply
from tests.support.scores import scored
from tests.support.service import MockService, chat_reply, use_memory_keyring


@pytest.fixture(autouse=True)
def no_stored_key(monkeypatch):
    use_memory_keyring(monkeypatch)


@pytest.mark.parametrize(
    "reply",
    [
        *("85", "85.", "**85**", "Score: 85/100", "The rating is 85.", '```json\n{"score": 85}\n```'),
        *("<think>70, or\n90\n</think>\n85", "85\n\nOnly 1 of the 3 names is wrong."),
    ],
)
def test_a_plain_rating_is_read(reply):
    assert rating_in(Reply(reply)) == 85


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Very good",
        "8/10",
        "150",
        "-5",
        "70-80",
        "70\n80",
        "I cannot rate this from 0 to 100.",
        "<think>\n85",
        "nan",
    ],
)
def test_anything_else_is_no_rating(reply):
    assert rating_in(Reply(reply)) is None


def test_a_reply_that_was_cut_off_is_no_rating():
    assert rating_in(Reply("8", truncated=True)) is None


def test_an_unreadable_reply_is_left_out_and_reported_and_an_empty_output_scores_nothing():
    with MockService(chat_reply("90"), chat_reply("Sorry, error 42."), chat_reply("60")) as service:
        options = {"judge.url": service.url, "judge.chat_model": "rater"}
        report = scored(["one", "two", "three", "four"], ["uno", "dos", "tres", ""], metrics="judge", options=options)

    score = report.systems[0].scores["judge"]
    assert (score.value, score.counts) == (50, {"rated": 3, "unrated": 1})
    assert "model:rater|via:service" in score.signature
    assert "model's rating" in report.measures[0].title
    assert any("no readable rating for 1 of the 4" in note for note in report.notes)
    assert 'Reference: "one"\nOutput: "uno"' in service.requests[0].body["messages"][0]["content"]


def test_a_judge_that_never_rates_has_no_score():
    with MockService(chat_reply("Good!")) as service:
        report = scored("a\nb", "a\nc", metrics="judge", options={"url": service.url, "chat_model": "rater"})

    assert report.systems[0].scores["judge"].value is None


@pytest.mark.weights
def test_a_local_model_is_asked_about_every_line():
    options = {"judge.chat_model": "HuggingFaceTB/SmolLM2-135M-Instruct"}

    score = (
        scored("It rains.\nWe left.", "It is raining.\n\n", metrics="judge", options=options).systems[0].scores["judge"]
    )

    assert "via:local" in score.signature
    assert score.lines[1] == 0
    assert score.counts == {"rated": 1, "unrated": 1} or 0 <= score.lines[0] <= 100


def test_a_segment_past_the_judges_limit_is_not_sent():
    with MockService(chat_reply("90")) as service:
        options = {"url": service.url, "chat_model": "rater"}
        report = scored(["one", "x" * 20_000], ["uno", "y"], metrics="judge", options=options)

    assert (len(service.requests), report.systems[0].scores["judge"].counts) == (1, {"rated": 1, "unrated": 1})
