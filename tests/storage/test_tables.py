import random

import pytest

from captioner.domain.errors import CaptionerError
from captioner.storage.tables import format_table, parse_number, read_table, write_table

ROWS = [["a", "Hello, world"], ["b", "రైలు café"]]


@pytest.mark.parametrize(
    "text",
    [
        "id\ttext\na\tHello, world\nb\tరైలు café\n",
        'id,text\r\na,"Hello, world"\r\nb,రైలు café',
        "My corpus;\n;\nID;Text\na;Hello, world\n;\n\nb;రైలు café\n",
        '"id"\t"text"\n"a"\t"Hello, world"\n"b"\t"రైలు café"\n',
        '{"id": "a", "text": "Hello, world"}\n\n{"text": "రైలు café", "id": "b"}\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_table_reads_alike_however_it_was_saved(tmp_path, text, encoding):
    (path := tmp_path / "table.txt").write_bytes(text.encode(encoding))

    table = read_table(path, ("id", "text"))

    assert [list(row.cells) for row in table.rows] == ROWS
    assert table.find("TEXT") == 1


def test_quotation_marks_in_a_plain_tsv_file_are_text(tmp_path):
    (path := tmp_path / "t.tsv").write_text('id\ttext\na\t"Stop," she said.\nb\t"An open quote\nc\tand a close"\n')

    assert [row.cells[1] for row in read_table(path).rows] == ['"Stop," she said.', '"An open quote', 'and a close"']


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".jsonl"])
def test_any_text_survives_writing_and_reading(tmp_path, suffix):
    chance = random.Random(0)
    for _ in range(150):
        texts = ["".join(chance.choices("ab \"',;|\t\n=-@é", k=chance.randint(1, 6))).strip() or "x" for _ in range(6)]
        rows = [[f"r{at}", *texts[2 * at : 2 * at + 2]] for at in range(3)]
        write_table(path := tmp_path / f"t{suffix}", ("id", "one", "two"), rows)

        assert [list(row.cells) for row in read_table(path, ("id", "one", "two")).rows] == rows


def test_a_spreadsheet_is_given_no_formula():
    assert format_table(("text", "score"), [("=1+1", -2.5), ("@cmd", None)]) == "text\tscore\n'=1+1\t-2.5\n'@cmd\t\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("id,text\na,one,two\n", "Row 2 .* has 3 cells"),
        ('id,text\na,"open\n', "Row 2 .* cannot be read"),
        ("id,Text,text\na,b,c\n", "2 columns named 'text'"),
        ('{"id": 1}\n[1]\n', "Row 2 .* not a JSON object"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(tmp_path, text, message):
    (path := tmp_path / "t.csv").write_text(text)

    with pytest.raises(CaptionerError, match=message):
        read_table(path, ("id",))


def test_numbers_may_have_a_decimal_comma():
    assert list(map(parse_number, ["1,5", "−2", "1e-5", "nan", "1_0", ""])) == [1.5, -2, 1e-5, None, None, None]
