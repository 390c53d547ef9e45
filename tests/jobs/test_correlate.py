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


@pytest.mark.parametrize(
    "rows",
    [
        "a;1,200;2.5\nb;950;1\nc;15,300.0;4\nd;2,400;3",
        "a;1,200;2.5\nb;950;1\nc;15,300;4\nd;2,400;3",
        "a;1.200;2,5\nb;950;1\nc;15.300;4\nd;2.400;3",
        "a;1\u00a0200;2,5\nb;950;1\nc;15 300;4\nd;2'400;3",
        "a;1200;2.5\nb;950;1\nc;15300;4\nd;2400;3\nMean (all);4962.5;2.6\nStd. dev.;6922;1.25\nMax;15300;4",
        "Max;1200;2.5\nMin;950;1\nc;15300;4\nd;2400;3",
        "a;1200;2.5\nb;950;1\nc;15300;4\nd;2400;3\n;19850;10.5",
        "a;1200;2.5\nb;950;1\nc;15300;4\nd;2400;3\n;4963;2.63",
    ],
)
def test_thousands_marks_and_rows_of_sums_change_no_number(tmp_path, rows):
    (tmp_path / "t.csv").write_text(f"Judge;;\nsystem;words;judge\n{rows}\n", encoding="utf-8")

    found = correlate(tmp_path / "t.csv", "judge").metrics["words"]

    assert (found.x.tolist(), found.y.tolist()) == ([1200, 950, 15300, 2400], [2.5, 1, 4, 3])


def test_a_number_that_may_be_thousands_or_decimals_is_refused_only_where_it_matters(cli, tmp_path):
    (tmp_path / "sure.tsv").write_text("x\tmos\n1,250\t1\n2\t2\n3,125\t3\n")
    (tmp_path / "unsure.tsv").write_text("x\tmos\n950\t1\n1,250\t2\n3,125\t3\n")

    assert correlate(tmp_path / "sure.tsv").metrics["x"].x.tolist() == [1.25, 2, 3.125]
    assert "Row 3 " in cli("correlate", tmp_path / "unsure.tsv", "--against", "mos").err
