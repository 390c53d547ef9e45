"""Our numpy features equal those that the models were trained with."""

import numpy as np
import pytest
from transformers import WhisperFeatureExtractor

from captioner_plugins.whisper.model import features
from tests.support.speech import speak


@pytest.mark.parametrize("bins", [80, 128])
def test_whisper_features_equal_the_reference(bins):
    audio = speak("The train leaves at noon.")

    expected = WhisperFeatureExtractor(feature_size=bins)(audio, sampling_rate=16_000).input_features[0].T

    np.testing.assert_allclose(features(audio, bins, 1500), expected, atol=2e-3)
