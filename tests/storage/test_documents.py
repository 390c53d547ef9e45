from pathlib import Path

import pytest

from captioner.domain.cues import Cue, Run, Style
from captioner.domain.errors import CaptionerError
from captioner.domain.transcript import Segment, Word
from captioner.editing.editor import Editor
from captioner.storage.documents import Document, load_document, save_document
from tests.support.capped import oversized, refusal

# These files stand for what users have stored. Never change them.
FIXTURES = Path(__file__).parent / "fixtures"
EDITED = (FIXTURES / "format-1-edited.captioner").read_bytes()


def test_an_edited_format_1_document_opens():
    document = load_document(FIXTURES / "format-1-edited.captioner")

    words = (Word("Good", 1000, 1300, 0.4), Word("morning.", 1300, 2000))
    runs = (Run("On "), Run("air", Style(italic=True, bold=True, colour="#ffff00")))
    assert document.cues == (
        Cue(1000, 3000, "Good\nmorning.", words, "Host", "శుభోదయం.", "en"),
        Cue(4000, 6000, "On air", runs=runs, position=8, native="line:0"),
    )
    assert (document.media, document.track, document.frame_rate) == (Path("/videos/interview.mp4"), 2, 25)
    assert (document.profile, document.show, document.labels, document.translated_to) == ("bbc", "both", True, "te")
    assert document.transcript.text == "Good morning. On air"


def test_a_recognised_format_1_document_opens_as_cues():
    path = FIXTURES / "format-1-recognised.captioner"

    words = (Word("Good", 1000, 1300, 0.9), Word("morning.", 1300, 2000, 1.0))
    assert load_document(path).segments == (Segment(1000, 2000, "Good morning.", words, "en", "You", "Guten Morgen."),)
    assert [(cue.text, cue.translation) for cue in Editor.open(path).cues] == [("Good morning.", "Guten Morgen.")]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (EDITED.replace(b'"format": 1', b'"format": 2'), "newer Captioner"),
        (EDITED[:-40], "damaged"),
        (b"\n".join(EDITED.splitlines()[:2]), "damaged"),
        (EDITED.replace(b'"end_ms":3000', b'"end_ms":null'), "damaged"),
        (EDITED.replace(b'"position":8', b'"position":80'), "damaged"),
        (EDITED.replace(b'"kind": "file"', b'"kind": 3'), "damaged"),
        (EDITED.replace(b"25.0", b"NaN"), "damaged"),
        (b"", "damaged"),
        (b"[1]", "damaged"),
        (bytes(range(256)), "damaged"),
    ],
    ids=range(10),
)
def test_a_newer_or_damaged_document_is_refused_and_left_untouched(tmp_path, content, reason):
    (path := tmp_path / "talk.captioner").write_bytes(content)

    with pytest.raises(CaptionerError, match=reason):
        Editor.open(path)

    assert path.read_bytes() == content


def test_a_document_is_private_and_keeps_a_file_name_that_is_not_unicode(tmp_path):
    document = Document("caf\udce9.mp4", media=tmp_path / "caf\udce9.mp4", cues=(Cue(0, 1, "a\u2028b"),))

    save_document(document, path := tmp_path / "talk.captioner")

    assert load_document(path) == document
    assert path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("content", [b"[" * 10**6, EDITED + b"[" * 10**6, None], ids=["header", "cue", "size"])
def test_a_document_that_is_too_deep_or_too_large_is_refused_quickly_in_little_memory(tmp_path, content):
    path = oversized(tmp_path / "talk.captioner", 200)
    if content:
        path.write_bytes(content)

    assert ("damaged" if content else "200 MB") in refusal("convert", path, "-o", tmp_path / "talk.srt")
