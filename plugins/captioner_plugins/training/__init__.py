"""How the built-in recognisers are fine-tuned. Their specs pass these functions as `trainee`."""

from captioner.extension.specs import Checkpoint
from captioner.extension.training import Trainee


def whisper_trainee(checkpoint: Checkpoint) -> Trainee:
    from captioner_plugins.training.whisper import WhisperTrainee

    return WhisperTrainee(checkpoint)


def wav2vec2_trainee(checkpoint: Checkpoint) -> Trainee:
    from captioner_plugins.training.wav2vec2 import Wav2Vec2Trainee

    return Wav2Vec2Trainee(checkpoint)


def seamless_trainee(checkpoint: Checkpoint) -> Trainee:
    from captioner_plugins.training.seamless import SeamlessTrainee

    return SeamlessTrainee(checkpoint)
