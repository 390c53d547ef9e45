import csv
import json
from dataclasses import replace

import pysubs2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from captioner.domain.cues import Cue, Run, Style, Subtitles
from captioner.domain.errors import CaptionerError
from captioner.domain.transcript import Segment, Transcript, Word
from captioner.storage.documents import Document, save_document
from captioner.subtitles.fixes import fix_cues
from captioner.subtitles.formats import ass, srt, ttml, vtt
from captioner.subtitles.reading import read_content, read_subtitles
from captioner.subtitles.writing import render

MODULES = {"srt": srt, "vtt": vtt, "ass": ass, "ttml": ttml}
TALK = Transcript(
    (
        Segment(
            1200, 3400, "Guten Tag.", (Word("Guten", 1200, 1500, 0.98), Word("Tag.", 1500, 3400)), None, "Ann", "=Hi."
        ),
    ),
    "de",
    "en",
)
ASS = """[Script Info]
ScriptType: v4.00+

[V4+ Styles]
Format: Name, Fontname, Italic, Alignment
Style: Sign,Papyrus,-1,8

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:00.00,0:00:09.00,Sign,,0,0,0,,{\\p1}m 0 0 l 9 9{\\p0}
Dialogue: 2,0:00:01.00,0:00:01.20,Sign,Ann,5,6,7,,{\\pos(1,2)}One, {\\k20}two
"""


@pytest.fixture
def read(tmp_path):
    def call(text, name="talk.srt", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_content(tmp_path / name)

    return call


def plain(subtitles):
    return [(cue.start_ms, cue.end_ms, cue.text) for cue in subtitles.cues]


def test_the_public_files_are_read_as_their_table_says(shared_data):
    folder = shared_data / "subtitle-files"
    for row in csv.DictReader((folder / "expected.tsv").read_text(encoding="utf-8").splitlines(), delimiter="\t"):
        if row["cues"] == "reject":
            with pytest.raises(CaptionerError):
                read_subtitles(folder / row["file"])
            continue
        cues = read_subtitles(folder / row["file"]).cues
        span = [str(cues[0].start_ms), str(max(cue.end_ms for cue in cues))] if cues else ["-", "-"]
        assert [str(len(cues)), *span] == [row["cues"], row["first_start_ms"], row["last_end_ms"]], row["file"]


_TRAPS = r"<b> </i> <v < > & &amp; { } {\an8} \ \N \h --> 00:00:01,000 12 NOTE , a é తె ]]> <br/>"
_MARKUP = st.sampled_from([*_TRAPS.split(), " ", "\n"])


@pytest.mark.parametrize("name", MODULES)
@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.lists(_MARKUP, min_size=1, max_size=8).map("".join), min_size=1, max_size=3))
def test_text_that_looks_like_markup_comes_back_as_text(name, texts):
    texts = ["\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n")))) or "x" for text in texts]
    subtitles = Subtitles(tuple(Cue(n * 2000, n * 2000 + 1500, text) for n, text in enumerate(texts)))

    assert plain(MODULES[name].read(render(subtitles, name))) == plain(subtitles)


@pytest.mark.parametrize("name", MODULES)
def test_another_library_reads_what_is_written(name):
    subtitles = Subtitles((Cue(62_340, 64_000, "Tea, anyone?\nటీ"), Cue(3_600_000, 3_601_000, "Later.")))

    events = pysubs2.SSAFile.from_string(render(subtitles, name), format_=name)

    assert [(event.start, event.end, event.plaintext) for event in events] == plain(subtitles)


@pytest.mark.parametrize("name", MODULES)
def test_styles_positions_and_late_times_survive_every_format(name):
    runs = (Run("Very "), Run("loud", Style(True, True, True, "#ffff00")), Run(" indeed"))
    cue = Cue(40_000_000, 40_001_000, "Very loud indeed", runs=runs, position=7)

    [back] = MODULES[name].read(render(Subtitles((cue,)), name)).cues

    assert replace(back, native="") == cue


@pytest.mark.parametrize(("name", "speaker"), [("vtt", "A <&> B, Jr"), ("ttml", "A <&> B, Jr"), ("ass", "A <&> B; Jr")])
def test_a_speakers_name_cannot_break_the_file(name, speaker):
    subtitles = Subtitles((Cue(0, 1000, "Hi\x00\x1b.\n\nBye.", speaker="A <&>\nB, Jr"),))

    [back] = MODULES[name].read(render(subtitles, name)).cues

    assert (back.text, back.speaker) == ("Hi.\nBye.", speaker)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Où est passé le garçon qui était à côté de la fenêtre ?", "cp1252"),
        ("Куда пошёл мальчик, который стоял у окна?", "cp1251"),
        ("窓のそばにいた男の子はどこへ行きましたか。", "cp932"),
        ("站在窗户旁边的那个男孩去哪里了？", "gb18030"),
        ("అబ్బాయి ఎక్కడ?", "utf-16"),
        ("అబ్బాయి ఎక్కడ?", "utf-8-sig"),
    ],
)
def test_common_encodings_are_read(read, text, encoding):
    assert plain(read(f"1\r\n00:00:01,000 --> 00:00:02,000\r\n{text}\r\n", encoding=encoding)) == [(1000, 2000, text)]


@pytest.mark.parametrize(
    "text",
    [
        "1\n00:00:01,000 --> 00:00:02,500\nIn the year\n1984\n\n2\n00:00:03,000 --> 00:00:04,000\n42",
        "00:00:01 --> 00:00:02.5\nIn the year\n1984\n\n00:03,000-->00:04,000 X1:40\n42\n",
        "1\n00:00:01,000 --> 00:00:02,500\nIn the year\n1984\n2\n00:00:03,000 --> 00:00:04,000\n42\n",
        "Title\n\n1\n\n0:00:01,000 --> 0:00:02,500\n\nIn the year\n\n1984\n\n\n2\n\n0:00:03 --> 0:00:04\n\n42\n\n",
        "2\n00:00:03,000 --> 00:00:04,000\n42\n\n1\n00:00:01,000 --> 00:00:02,500 \n In the year \n1984\n \n",
        "1\n00:00:01,000 —> 00:00:02,500\nIn the year\n1984\n\n2\n00:00:03,000\xa0→\xa000:00:04,000\n42",
        "1.\n00: 00: 01,000 -> 00: 00: 02,500\nIn the year\n1984\n\n2.\n00:00:03:000 -- > 00:00:04:000\n42",
        "1\n00:00:01,000 - 00:00:02,500\nIn the year\n1984\n\n\u200f2\n\u200f00:00:03,000 --> 00:00:04,000\u200f\n42",
        "1 00:00:01,000 --> 00:00:02,500 In the year\n1984\n\n2 00:00:03,000 --> 00:00:04,000 42",
        "WEBVTT\n\na\n00:01.000 --> 00:02.500\nIn the year\n1984\n\nNOTE x\ny\n\nb\n00:03.000 --> 00:04.000\n42",
        "WEBVTT\n00:01.000 --> 00:02.500\nIn the year\n1984\n00:03.000 --> 00:04.000\n42",
        "WEBVTT\n\n00:01.000 --> 00:02.500\n\nIn the year\n\n1984\n\n00:03.000 --> 00:04.000\n\n42",
    ],
)
def test_untidy_files_give_the_tidy_files_cues(read, text):
    assert plain(read(text)) == [(1000, 2500, "In the year\n1984"), (3000, 4000, "42")]


def test_ttml_times_may_be_nested_in_sequence_or_in_ticks(read):
    text = """<tt xmlns:p="urn:p" p:tickRate="1000" xml:lang="de-AT"><body begin="10s"><div timeContainer="seq">
        <p dur="1500t">One</p><p begin="500ms" dur="1s">Two <span> and</span>
        a half</p></div><div><p><span begin="0.1m" end="7s">Three</span></p></div></body></tt>"""

    subtitles = read(text, "talk.ttml")

    assert plain(subtitles) == [(10_000, 11_500, "One"), (12_000, 13_000, "Two and a half"), (16_000, 17_000, "Three")]
    assert subtitles.language == "de"


def test_mending_an_ass_file_keeps_its_styles_effects_and_drawings(read):
    assert render(fix_cues(read(ASS, "talk.ass")), "ass") == ASS.replace("0:00:01.20", "0:00:01.84")


def test_mending_an_ass_file_keeps_its_comments(read):
    comment = "Comment: 0,0:00:05.00,0:00:06.00,Default,,0,0,0,,Ask the client, please\n"

    assert comment in render(fix_cues(read(ASS + comment, "talk.ass")), "ass")


def test_rewrapped_ass_text_keeps_its_place_and_only_its_own_italics(read):
    line = "Dialogue: 0,0:01:00.00,0:01:05.00,Other,,0,0,0,,"
    line += r"{\pos(1,2)\i1}Never,{\i0} she said, will I take that ferry again."

    text = render(fix_cues(read(ASS + line, "talk.ass")), "ass")

    assert text.endswith(r",,{\pos(1,2)}{\i1}Never, {\i0}she said,\Nwill I take that ferry again." + "\n")


def test_mending_a_webvtt_file_keeps_its_styles_and_settings(read):
    text = "WEBVTT\n\nSTYLE\n::cue { color: red }\n\n00:00:01.000 --> 00:00:01.200 size:35%\nHi.\n\n"

    assert render(fix_cues(read(text, "talk.vtt")), "vtt") == text.replace("01.200", "01.840")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.srt", "", "is empty"),
        ("a.srt", "Just words.", "no line of times"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nA\n\n2\n00:00:03,000 --> 00:0o:04,000\nB", "line 6"),
        ("a.vtt", "00:01.000 --> 00:02.000\nA", "not WEBVTT"),
        ("a.ass", ASS + "Dialogue: 0,soon,later", "line 12"),
        ("a.ttml", "<tt><body>", "XML is broken"),
        ("a.ttml", '<tt><body><p begin="soon">A</p></body></tt>', "'soon' is not a time"),
        ("a.ttml", '<!DOCTYPE tt [<!ENTITY a "b">]><tt>&a;</tt>', "entities"),
        ("a.ttml", f"<tt>{'<div>' * 5000}{'</div>' * 5000}</tt>", "nested more than 100"),
        ("a.json", "[" * 100_000, "JSON is broken"),
        ("a.json", '{"segments": [{"start": 1, "text": "A"}]}', "'end' is missing"),
        ("a.json", '{"segments": [{"start": NaN, "end": 1, "text": "A"}]}', "in seconds"),
        ("a.json", '{"format": 2, "segments": []}', "newer Captioner"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_file_is_refused_with_the_cause(read, name, text, cause):
    with pytest.raises(CaptionerError, match=cause):
        read(text, name)


def test_json_has_whispers_keys_and_reads_back_whole(read):
    words = [
        {"word": "Guten", "start": 1.2, "end": 1.5, "probability": 0.98},
        {"word": "Tag.", "start": 1.5, "end": 3.4},
    ]
    segment = {"start": 1.2, "end": 3.4, "text": "Guten Tag.", "translation": "=Hi.", "speaker": "Ann", "words": words}

    text = render(TALK, "json")

    assert (json.loads(text)["language"], json.loads(text)["segments"]) == ("de", [segment])
    assert read(text, "talk.json") == TALK


def test_cues_pass_through_json_unchanged(read):
    subtitles = Subtitles((Cue(0, 100, "Far\ntoo\nshort"),))

    assert read(render(subtitles, "json"), "talk.json") == subtitles


def test_a_document_of_the_editor_is_read_like_a_subtitle_file(tmp_path):
    cues = (Cue(0, 1000, "Edited."),)
    save_document(Document(cues=cues, language="en"), tmp_path / "talk.captioner")

    assert read_subtitles(tmp_path / "talk.captioner") == Subtitles(cues, "en")


def test_text_and_tsv_hold_speakers_and_translations_and_no_formula():
    assert render(TALK, "txt", show="both") == "Ann: Guten Tag.\n=Hi.\n"
    assert render(TALK, "tsv") == "start\tend\ttext\tspeaker\ttranslation\n1200\t3400\tGuten Tag.\tAnn\t'=Hi.\n"


@pytest.mark.parametrize("name", ["vtt", "ass", "ttml", "json"])
def test_silence_gives_a_valid_file_with_no_cues(tmp_path, name):
    (tmp_path / f"quiet.{name}").write_text(render(Transcript(duration_ms=5000), name))

    assert read_subtitles(tmp_path / f"quiet.{name}").cues == ()


@pytest.mark.parametrize("name", ["srt", "vtt"])
def test_text_that_looks_like_times_comes_back_as_text(read, name):
    text = "Cut from\n00:00:03,000 - 00:00:04,000"

    assert plain(read(render(Subtitles((Cue(0, 900, text),)), name), f"a.{name}")) == [(0, 900, text)]
