import json
import subprocess
import sys

import pytest

from captioner.extension import MeanMetric, MetricSpec, hookimpl
from captioner.jobs.score import score
from tests.support.capped import oversized, refusal
from tests.support.scores import scored, value

MANIFEST = "id\taudio\ttranscript\tspeaker\na\ta.wav\tThe train leaves at noon.\tS1\nb\tb.wav\tKeep your ticket.\tS2\n"
SRT = "1\n00:00:00,000 --> 00:00:01,000\n<i>The train</i>\n\n2\n00:00:01,000 --> 00:00:03,000\nleaves at\nnine.\n"


@pytest.fixture
def write(tmp_path):
    def save(name, text, encoding="utf-8"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding=encoding)
        return tmp_path / name

    return save


def wer(reference, output, **choices):
    return score(reference, output, metrics="wer", **choices).systems[0].scores["wer"].value


def transcript(text, translation):
    return json.dumps(
        {"language": "de", "segments": [{"start": 0, "end": 2, "text": text, "translation": translation}]}
    )


def test_error_rates_ignore_case_and_punctuation_unless_told_not_to():
    assert value("Hello, world!", "hello world", "wer") == 0
    assert value("Hello, world!", "hello world", "wer", normalize="none") == 100
    assert value("Hello, world!", "hello world", "chrf++") < 100


def test_letters_saved_in_pieces_match_whole_ones_unless_the_text_is_to_stand():
    assert value("రైలు café", "ర\u0c46\u0c56లు cafe\u0301", "chrf++") == 100
    assert value("రైలు café", "ర\u0c46\u0c56లు cafe\u0301", "chrf++", normalize="none") < 100


@pytest.mark.parametrize(
    "labelled",
    [
        "[Speaker 1] Hello there.\nSpeaker 2: Good day.\n(Speaker 1) Thanks.",
        "HOST: Hello there.\nGood day.\nHOST: Thanks.",
    ],
)
def test_speakers_labels_are_not_words(labelled):
    assert value("hello there\ngood day\nthanks", labelled, "wer") == 0
    assert value(labelled, "hello there good day thanks", "wer") == 0


def test_a_spoken_word_before_a_colon_is_scored():
    assert value("Note: it rains.\nNote: it snows.", "note it rains\nnot it snows", "wer") == pytest.approx(100 / 6)


def test_the_command_prints_the_documented_json(cli, write):
    reference, output = write("r.txt", "a b c d\n"), write("mine.txt", "a b x d\n")

    done = cli("score", "--ref", reference, "--hyp", output, "--hyp", reference, "--metric", "WER,bleu", "--json")

    systems = json.loads(done.out)["systems"]
    assert [(each["name"], each["scores"]["wer"]["value"]) for each in systems] == [("mine", 25), ("r", 0)]
    assert systems[0]["scores"]["wer"]["counts"] == {"hits": 3, "substitutions": 1, "deletions": 0, "insertions": 0}
    assert "tok:13a" in systems[0]["scores"]["bleu"]["signature"]


def test_the_command_marks_an_alignment_with_letters(cli, write):
    done = cli("score", "--ref", write("r.txt", "so a cat sat"), "--hyp", write("h.txt", "a hat sat up"), "--alignment")

    assert "REF so a cat sat **\nOUT ** a hat sat up\n    D    S       I" in done.out


def test_a_folder_of_subtitles_pairs_with_a_manifest_by_name(write):
    write("out/a.srt", SRT)
    folder = write("out/b.txt", "keep your\nticket").parent

    report = score(write("manifest.tsv", MANIFEST), folder, metrics="wer")

    assert report.systems[0].scores["wer"].value == 12.5
    assert [(group.name, group.scores["wer"]) for group in report.systems[0].groups] == [("S1", 20), ("S2", 0)]
    assert report.items[0].audio.endswith("a.wav")


def test_a_draft_that_nobody_has_verified_is_no_reference(write):
    manifest = write("manifest.csv", "audio,transcript,verified\na.wav,a wrong draft,no\nb.wav,one two,yes\n")

    report = score(manifest, write("h.txt", "something else\none too"), metrics="wer")

    assert report.systems[0].scores["wer"].value == 50
    assert "1 of 2 clips" in report.notes[0]


def test_a_missing_output_counts_against_the_system(write):
    report = score(write("manifest.tsv", MANIFEST), write("out/b.txt", "keep your ticket").parent, metrics="wer")

    assert (report.systems[0].scores["wer"].value, list(report.systems[0].failures)) == (62.5, [0])


def test_two_folders_pair_by_name_and_then_within_each_file(write):
    write("r/a.srt", SRT)
    write("h/a.txt", "the train leaves at nine")
    report = score(write("r/b.txt", "one two\nthree").parent, write("h/b.txt", "one two free").parent, metrics="wer")

    assert report.systems[0].outputs == ["the train", "leaves at nine", "one two", "free"]
    assert [item.id for item in report.items] == ["a #1", "a #2", "b #1", "b #2"]


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("h.csv", 'Results;\n\nID;Output\nb;"keep; your ticket"\n;\na;the train leaves at nine\n', "utf-8-sig"),
        ("h.tsv", "audio\ttext\r\na.wav\tthe train leaves at nine\r\nb.wav\tkeep your ticket\r\n", "utf-16"),
        ("h.txt", "id\ttext\r\nb\tkeep your ticket\r\na\tthe train leaves at nine\r\n", "utf-16"),
        ("h.jsonl", '{"id": "b", "hyp": "keep your ticket"}\n{"id": "a", "hyp": "the train leaves at nine"}', "utf-8"),
        ("h.csv", "hypothesis\nthe train leaves at nine\nkeep your ticket\n", "cp1252"),
        ("h.txt", "the train leaves at nine keep\nyour\nticket", "utf-8"),
        ("h.srt", SRT + "\n3\n00:00:04,000 --> 00:00:05,000\nKeep your ticket.\n", "utf-8"),
    ],
)
def test_every_form_of_an_output_gives_the_same_score(write, name, text, encoding):
    assert wer(write("manifest.tsv", MANIFEST), write(name, text, encoding)) == 12.5


@pytest.mark.parametrize("layout", ["utt-{0} {1}", "84-121-{0} {1}", "00003011{0} {1}", "{0}\t{1}", "{1} (spk_{0})"])
def test_ids_beside_the_words_pair_the_lines_and_are_not_scored(write, layout):
    reference = write("text", f"{layout.format(1, 'a b')}\n{layout.format(2, 'c d')}\n")

    assert wer(reference, write("decoded", f"{layout.format(2, 'c x')}\n{layout.format(1, 'a b')}\n")) == 25


def test_a_column_added_to_a_copy_of_the_manifest_is_the_output(write):
    rows = ["\twhisper\tRemarks", "\tthe train leaves at nine\tchecked", "\tkeep your ticket\tnoisy"]
    copy = write("copy.tsv", "\n".join(map(str.__add__, MANIFEST.splitlines(), rows)))

    for reference in (copy, write("manifest.tsv", MANIFEST)):
        assert [each.scores["wer"].value for each in score(reference, copy, metrics="wer").systems] == [12.5]


def test_a_table_may_have_a_row_for_each_system_and_segment(write):
    table = write("t.csv", "id,system,reference,output,rating\n1,A,a b,a x,2\n1,B,a b,a b,5\n2,B,c d,c,3\n2,A,c d,,1\n")

    report = score(table, table, metrics="wer")

    assert [(each.name, each.scores["wer"].value, each.ratings) for each in report.systems] == [
        ("A", 75, [2, 1]),
        ("B", 25, [5, 3]),
    ]


def test_a_reference_in_capitals_is_pointed_out_where_case_counts():
    notes = [scored("A B C", "A b c.", metrics=metric).notes for metric in ("bleu", "wer")]

    assert ["in capitals" in " ".join(each) for each in notes] == [True, False]


def test_a_column_of_numbers_is_no_system(write):
    table = write("t.csv", "ref_text,pred_text,pred_confidence\na b,a x,0.5\n")

    assert [each.scores["wer"].value for each in score(table, table, metrics="wer").systems] == [50]


def test_a_long_recordings_transcript_fits_in_one_cell(write):
    text = "one, two " * 20_000

    assert wer(write("r.csv", f'id,text\na,"{text}"\n'), write("h.txt", text)) == 0


def test_a_number_that_begins_a_line_is_a_word(write):
    assert wer(write("r.txt", "1984 was\n2nd place\n"), write("h.txt", "1985 was\n2nd place\n")) == 25


def test_one_table_can_hold_the_references_and_several_systems(write):
    table = write("all.csv", "id,reference,Old,New,duration\n1,a b,a x,a b,1.5\n2,c d,c,c d,2\n")

    report = score(table, table, metrics="wer")

    assert {system.name: system.scores["wer"].value for system in report.systems} == {"Old": 50, "New": 0}
    assert wer(table, table, ref_columns=["old"], hyp_columns=["new"]) == pytest.approx(200 / 3)


def test_the_translation_is_scored_when_the_reference_is_in_its_language(write):
    output = write("talk.json", transcript("Der Zug fährt ab", "The train is leaving"))

    assert wer(write("en.txt", "The train is going"), output) == 25
    assert wer(write("de.txt", "Der Zug fährt ab"), output) == 0


def test_error_rates_use_the_first_reference_and_the_others_use_all(write):
    report = score(
        [write("r1.txt", "a b c d"), write("r2.txt", "w x y z")], write("h.txt", "w x y z"), metrics="wer,ter"
    )

    assert [each.value for each in report.systems[0].scores.values()] == [100, 0]
    assert report.notes == ("Only the first reference is used for WER.",)


def test_words_on_a_line_with_no_reference_are_insertions_but_the_line_has_no_rate():
    result = scored(["a b", ""], ["a b", "noise"], metrics="wer").systems[0].scores["wer"]

    assert (result.value, str(result.lines[1])) == (50, "nan")


def test_outputs_with_the_same_file_name_are_told_apart(write):
    report = score(write("r.txt", "a"), [write("x/out.txt", "a"), write("y/out.txt", "b")], baseline="y/out.txt")

    assert ([system.name for system in report.systems], report.baseline) == (["x/out.txt", "y/out.txt"], 1)


def test_a_plugins_metric_gets_intervals_like_any_other(add_plugin):
    class Exact(MeanMetric):
        def rate(self, hypothesis, reference):
            return 100 * (hypothesis == reference)

    class Plugin:
        @hookimpl
        def captioner_metrics(self):
            yield MetricSpec(name="exact", load=lambda setup: Exact())

    add_plugin(Plugin())

    result = scored("a\nb", "a\nx", metrics="exact").systems[0].scores["exact"]
    assert (result.value, result.interval) == (50, (0, 100))


@pytest.mark.parametrize(
    ("reference", "more", "status", "cause"),
    [
        (("r.txt", " \n"), (), 1, "is empty"),
        (("r.csv", "a,hello there\nb,good day\n"), (), 1, "Head that column 'reference'"),
        (("r.csv", "id,text\n1,a\n1,b\n"), (), 1, "Rows 2 and 3"),
        (("r.xlsx", "PK"), (), 1, "Save it as CSV"),
        (("r.txt", "a"), ("--metric", "blue"), 2, "no metric 'blue'"),
        (("r.txt", "a"), ("--hyp", "absent.txt"), 1, "no file absent.txt"),
        (("r.txt", "a"), ("--pair", "time"), 2, "needs times"),
        (("r.txt", "a"), ("-o", "report.pdf"), 2, ".html"),
    ],
)
def test_bad_input_is_refused_with_its_cause(cli, write, reference, more, status, cause):
    done = cli("score", "--ref", write(*reference), "--hyp", write("h.txt", "a"), *more)

    assert (done.status, done.out) == (status, "")
    assert cause in done.err


@pytest.mark.parametrize(
    ("name", "parts", "more", "cause"),
    [
        ("r.txt", [("a\n", 2_000_001)], (), "2,000,000 lines"),
        ("r.csv", [("id,text", 1), (",x", 1_000), ("\na,b", 1)], (), "1,002 columns"),
        ("r.csv", [("id,text\n", 1), (",", 40_000_001)], (), "40,000,000 cells"),
        ("r.tsv", [("\t".join(["id", *map(str, range(999))]), 1), ("\na", 41_000)], (), "40,000,000 cells"),
        ("r.jsonl", [('{"id": ', 1), ("[", 1_000_000)], (), "Row 1 "),
        ("r.txt", [("a", 1_000_001)], (), "the limit is 1,000,000"),
        ("r.txt", [("a ", 3_001)], ("--metric", "ter"), "up to 3,000 words"),
        ("r.txt", [("a", 1)], ("--samples", "100001"), "100,000 samples"),
    ],
)
def test_input_past_a_limit_is_refused_in_little_memory(write, name, parts, more, cause):
    reference = write(name, "".join(text * times for text, times in parts))

    assert cause in refusal("score", "--ref", reference, "--hyp", write("h.txt", "a"), "--metric", "wer", *more)


def test_a_table_past_the_size_limit_is_refused_unread(tmp_path):
    assert "200 MB" in refusal("correlate", oversized(tmp_path / "t.csv", 200), "--against", "mos")


def test_scoring_text_imports_no_inference_library(write):
    script = (
        "import sys, captioner; captioner.score(*sys.argv[1:] * 2, metrics='wer,bleu,chrf++,ter,rouge-l');"
        "print({'torch', 'transformers', 'openvino', 'PySide6'} & set(sys.modules))"
    )

    assert subprocess.check_output([sys.executable, "-c", script, write("r.txt", "a b")], text=True) == "set()\n"
