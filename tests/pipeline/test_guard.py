import numpy as np
import pytest

from captioner.domain.transcript import Word
from captioner.pipeline.guard import believable
from captioner.pipeline.stretches import Stretch


@pytest.mark.parametrize(
    ("speech", "probability", "believed"),
    [([0.9] * 6, 0.7, False), ([0.9] * 5 + [0.99], 0.7, True), ([0.9] * 6, 0.9, True), ([0.9] * 30, 0.3, True)],
)
def test_doubtful_words_over_a_note_of_music_are_not_believed(speech, probability, believed):
    sound = Stretch.of(np.zeros(512 * len(speech), np.float32), np.array(speech, np.float32))

    assert believable([Word("one", 0, 100, probability)], sound) is believed
