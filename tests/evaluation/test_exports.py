import csv
import json
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from captioner.domain.errors import UsageError
from captioner.evaluation.exports import FORMATS, export
from captioner.evaluation.texts import Line, Text
from captioner.jobs.correlate import correlate
from captioner.jobs.score import score

NAME = r"=1+1 <b>x</b> | *y* [z](u) 5% & \input{a}_b"
WORDS = "<img src=x> =2+2 కాలం"


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), []
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= set(dict(attributes))

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture
def report():
    reference = Text("r", [Line("one two", WORDS, groups={"speaker": NAME}), Line("three", "b"), Line("four", "c")])
    output = Text("o", [Line(WORDS, WORDS, rating=1.0), Line("three", "b", rating=5), Line("for", "c", rating=2)])
    return score(reference, {NAME: output, "plain": reference}, metrics="wer,chrf++", normalize="none")


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_html_report_is_self_contained_and_shows_text_as_text(report, tmp_path):
    page = Page(export(report, tmp_path / "report.html").read_text())

    assert {NAME, WORDS, "కాలం", "125.00", "Correlation with rating", "WER by speaker"} <= set(page.texts)
    assert "svg" in page.tags
    assert not page.tags & {"script", "img", "link", "a"}
    assert not page.attributes & {"src", "href"}


def test_markdown_shows_text_as_text(report, tmp_path):
    page = Page(MarkdownIt().enable("table").render(export(report, tmp_path / "table.md").read_text()))

    assert NAME in page.texts
    assert "table" in page.tags
    assert not page.tags & {"b", "em", "a"}


def test_latex_shows_text_as_text(report, tmp_path):
    table = export(report, tmp_path / "table.tex").read_text()

    assert r"{*}y{*} {[}z{]}(u) 5\% \& \textbackslash{}input\{a\}\_b & 125.00" in table
    assert r"plain & \textbf{0.00}" in table


def test_a_spreadsheet_gets_no_formula(report, tmp_path):
    systems = rows_of(export(report, tmp_path / "scores.csv"))
    segments = rows_of(export(report, tmp_path / "segments.csv", segments=True))

    assert [(row["system"], row["wer"]) for row in systems] == [(f"'{NAME}", "125.0"), ("plain", "0.0")]
    assert [segments[0][key] for key in ("speaker", "output", "wer", "rating")] == [f"'{NAME}", WORDS, "200.0", "1.0"]


def test_json_has_values_signatures_and_tests(report, tmp_path):
    first, second = json.loads(export(report, tmp_path / "scores.json").read_text())["systems"]

    assert (first["name"], first["scores"]["wer"]["value"]) == (NAME, 125)
    assert "normaliser:none" in first["scores"]["wer"]["signature"]
    assert second["scores"]["wer"]["difference"]["value"] == -125


@pytest.mark.parametrize("suffix", FORMATS)
def test_correlations_export_in_every_format(suffix, tmp_path):
    result = correlate({"bleu": [1, 2, 3, 4], "flat": [1, 1, 1, 1], "rating": [1, 3, 2, 4]})

    assert "0.666" in export(result, tmp_path / f"out{suffix}").read_text().replace("0.667", "0.666")


def test_an_export_never_replaces_an_input(tmp_path):
    (table := tmp_path / "both.csv").write_text("reference,output\na,b\n")

    with pytest.raises(UsageError, match="also an input"):
        export(score(table, table), table)
    assert table.read_text() == "reference,output\na,b\n"
