import json

import pytest

from captioner.jobs.correlate import correlate


def test_the_telugu_table_gives_its_known_coefficients(cli, shared_data):
    done = cli("correlate", shared_data / "telugu-st-table.tsv", "--against", "judge", "--json")

    metrics = json.loads(done.out)["metrics"]
    expected = {"bleu": 0.942, "chrf++": 0.948, "ter": -0.82, "rouge-l": 0.965, "meteor": 0.902, "bertscore": 0.741}
    assert {name: round(each["pearson"], 3) for name, each in metrics.items()} == expected
    assert {each["n"] for each in metrics.values()} == {9}


def test_a_spreadsheet_with_a_title_commas_gaps_and_a_total_is_read(tmp_path):
    table = tmp_path / "scores.csv"
    table.write_text(
        "Our study;;;\n\nID;BLEU;Flat;Rating\n1;1,5;7;1\n2;2,5;7;3\n3;n/a;7;9\n4;3,5;7;2\n5;4,5;7;4\nTotal;12;35;19\n"
    )

    metrics = correlate(table, "rating").metrics

    bleu = metrics["BLEU"]
    assert (bleu.pearson, bleu.spearman, bleu.kendall, bleu.n) == pytest.approx((0.8, 0.8, 2 / 3, 4))
    assert (list(metrics), metrics["Flat"].pearson) == (["BLEU", "Flat"], None)


@pytest.mark.parametrize(
    ("against", "status", "cause"), [("judge", 2, "Choose one of bleu, mos"), ("note", 1, "Row 2 ")]
)
def test_a_wrong_column_is_refused(cli, tmp_path, against, status, cause):
    (tmp_path / "t.csv").write_text("bleu,mos,note\n1,2,good\n2,3,bad\n")

    done = cli("correlate", tmp_path / "t.csv", "--against", against)

    assert done.status == status
    assert cause in done.err


def test_a_mistyped_number_is_not_skipped(cli, tmp_path):
    (tmp_path / "t.csv").write_text("bleu,mos\n1,2\n2O,3\n3,4\n")

    assert "Row 3" in cli("correlate", tmp_path / "t.csv", "--against", "mos").err
