import pytest

from tests.support.editor import editor_of, make_video, open_in, three_cues


@pytest.fixture(scope="session")
def video(tmp_path_factory):
    return make_video(tmp_path_factory.mktemp("video") / "talk.mp4")


@pytest.fixture
def page(threaded, window, qtbot, video):
    """The editor, with three cues over a video."""
    return open_in(window, qtbot, editor_of(*three_cues(), media=video, frame_rate=25).save())
