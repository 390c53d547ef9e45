import pytest

from captioner.domain.errors import CaptionerError, UsageError
from captioner.subtitles.counting import text_length
from captioner.subtitles.profiles import load_profile, profile_folder, profile_names


@pytest.mark.parametrize(
    ("language", "length", "speed"), [("en", 42, 20), ("de", 42, 17), ("te", 42, 22), ("zh", 16, 9), ("ja", 13, 4)]
)
def test_netflix_limits_depend_on_the_language(language, length, speed):
    limits = load_profile().limits(language)

    assert (limits.line_length, limits.characters_per_second, limits.min_duration_ms) == (length, speed, 833)


@pytest.mark.parametrize(
    ("text", "unit", "length"),
    [
        ("తెలుగు", "cluster", 3),
        ("తెలుగు", "code-point", 6),
        ("స్త్రీ", "cluster", 1),
        ("\u200fab\ncd", "cluster", 4),
        ("我用iPhone。", "full-width", 6),
        ("한국 말", "full-width", 3.5),
    ],
)
def test_text_is_counted_in_the_unit_of_the_profile(text, unit, length):
    assert text_length(text, unit) == length


def test_a_profile_of_the_users_own_is_listed_and_overrides_its_base():
    profile_folder().mkdir()
    text = 'base = "netflix"\r\ncharacters_per_second = 15\r\n[languages.German]\r\nline_length = 38\r\n'
    (profile_folder() / "House.toml").write_text(text, encoding="utf-16", newline="")

    profile = load_profile("house")

    assert profile_names() == ["netflix", "netflix-children", "bbc", "dcmp", "house"]
    assert (profile.limits("en").characters_per_second, profile.limits("en").line_length) == (15, 42)
    assert (profile.limits("de").line_length, profile.limits("ja").line_length) == (38, 13)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("line_lenght = 30", "no rule 'line_lenght'"),
        ("line_length = 0", "from 8 to 200"),
        ('line_length = "30"', "whole number"),
        ("min_duration_ms = 9000", "less than max_duration_ms"),
        ('base = "mine"', "base must be"),
        ("format = 2", "only format 1"),
        ("[languages.klingon]", "not a language"),
        ("line_length: 30", "line 1"),
    ],
)
def test_a_wrong_profile_is_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text)

    with pytest.raises(CaptionerError, match=cause):
        load_profile(tmp_path / "mine.toml")


def test_an_unknown_profile_lists_the_known_ones():
    with pytest.raises(UsageError, match="bbc, dcmp"):
        load_profile("hbo")
