import pytest

from captioner.domain.errors import CaptionerError, UsageError
from captioner.storage.files import check_output, read_text, replacing
from captioner.storage.journal import Journal
from captioner.storage.settings import Settings
from captioner.storage.vocabulary import read_vocabulary


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (path := tmp_path / "out.srt").write_text("old")

    with pytest.raises(OSError, match="full"), replacing(path) as draft:
        draft.write_text("half")
        raise OSError("full")

    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_an_output_that_is_an_input_by_another_name_is_refused(tmp_path):
    (source := tmp_path / "talk.wav").touch()
    (link := tmp_path / "talk.srt").symlink_to(source)

    with pytest.raises(UsageError, match="also an input"):
        check_output(link, [source])


def test_a_file_past_the_limit_is_refused(tmp_path):
    (path := tmp_path / "big.txt").write_text("x" * 101)

    with pytest.raises(CaptionerError, match="larger than the limit"):
        read_text(path, 100)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_vocabulary_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (path := tmp_path / "names.txt").write_bytes("São Paulo\r\n\r\n  José Muñoz \r\nSão Paulo\r\n".encode(encoding))

    assert list(read_vocabulary(path)) == ["São Paulo", "José Muñoz"]


def test_a_line_torn_by_a_kill_costs_only_itself(tmp_path):
    journal = Journal(tmp_path / "journal")
    journal.append({"n": 1}, {"n": 2})
    journal.path.write_bytes(journal.path.read_bytes()[:-3])

    journal.append({"n": 3})

    assert journal.read() == [{"n": 1}, {"n": 3}]
    assert journal.path.stat().st_mode & 0o077 == 0


def test_damaged_settings_are_set_aside(events):
    class Mine(Settings):
        section = "mine"
        size: int = 1

    assert Mine.change(size=2) == Mine.load()
    Mine.path().write_text("{")

    assert Mine.load().size == 1
    assert Mine.path().with_suffix(".damaged").read_text() == "{"
    assert "reset" in events[0].text
