import pytest

from captioner.corpus.clips import Clip
from captioner.corpus.durations import measured
from captioner.corpus.manifest import BadManifest, read_manifest, write_manifest
from tests.support.speech import silence, write_wav


def test_every_row_counts_as_verified_without_that_column(tmp_path):
    (tmp_path / "manifest.csv").write_text("Audio;Language;Rating\nsub\\a.wav;Telugu;4,0\n")

    [clip] = read_manifest(tmp_path).clips

    assert (clip.audio, clip.language, clip.rating, clip.verified) == (tmp_path / "sub" / "a.wav", "te", 4, True)


def test_bad_rows_are_reported_together_by_row(tmp_path):
    write_wav(tmp_path / "a.wav", silence(1))
    rows = [
        "id\taudio\ttranscript\trating",
        "a\ta.wav\tfine\t5",
        "a\ta.wav\tagain\t",
        "b\tgone.wav\tx\t",
        "c\ta.wav\t\t7",
    ]
    (path := tmp_path / "m.tsv").write_text("\n".join(rows))

    with pytest.raises(BadManifest) as refusal:
        read_manifest(path, audio=True, text="transcript")

    assert str(refusal.value).splitlines()[1:] == [
        "  row 3: the id 'a' is already used in row 2",
        f"  row 4: the audio file {tmp_path / 'gone.wav'} is missing",
        "  row 5: '7' under rating is not a whole number from 1 to 5",
        "  row 5: the transcript is empty",
    ]


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".jsonl"])
def test_a_manifest_keeps_every_field_and_the_users_own_columns(tmp_path, suffix):
    full = Clip("007", str(tmp_path / "a.wav"), "te", "-రైలు", '"Train"', "Ravi", "coastal", 2, others={"Age": "9"})
    clips = [full._replace(duration_ms=1234, split="dev"), full._replace(id="b", verified=False, rejected=True)]
    (tmp_path / "elsewhere").mkdir()
    write_manifest(path := tmp_path / "elsewhere" / f"m{suffix}", clips)

    assert [clip._replace(file=str(clip.audio.resolve()), line=0) for clip in read_manifest(path).clips] == clips


def test_durations_follow_a_file_that_changes_and_name_one_that_is_not_sound(tmp_path):
    write_wav(tmp_path / "a.wav", silence(1.5))
    (tmp_path / "b.wav").write_text("not sound")
    (path := tmp_path / "m.tsv").write_text("id\taudio\na\ta.wav\nb\tb.wav\n")

    first, problems = measured(read_manifest(path))
    write_wav(tmp_path / "a.wav", silence(2))

    assert [clip.duration_ms for clip in first.clips] == [1500, None]
    assert [(line, "is not audio" in text) for line, text in problems] == [(3, True)]
    assert measured(read_manifest(path))[0].clips[0].duration_ms == 2000


def test_a_duration_column_in_milliseconds_is_not_believed(tmp_path):
    write_wav(tmp_path / "a.wav", silence(1.5))
    (path := tmp_path / "m.tsv").write_text("audio\tduration\na.wav\t1500\n")

    assert measured(read_manifest(path))[0].clips[0].duration_ms == 1500
