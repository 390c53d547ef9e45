"""A plugin with an option of every shape."""

from enum import Enum
from typing import Literal

from pydantic import Field, SecretStr

from captioner.extension import Options, RecogniserSpec, hookimpl


class Mood(Enum):
    CALM = "calm"
    LOUD = "loud"


class ToyOptions(Options):
    beam_width: int = Field(4, ge=1, description="Wider is slower")
    shout: bool = False
    size: Literal["small", "large"] | None = None
    mood: Mood = Mood.CALM
    token: SecretStr | None = None


@hookimpl
def captioner_recognisers():
    yield RecogniserSpec(name="toy", summary="A <b>toy</b>", options=ToyOptions, load=print)


class Broken:
    @hookimpl
    def captioner_metrics(self):
        raise ImportError("No module named 'missing'")
