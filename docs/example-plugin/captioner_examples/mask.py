"""An enricher with an option: it hides the words that the user lists."""

import re
from dataclasses import replace

from pydantic import Field

from captioner.extension import Enricher, EnricherSpec, Options, hookimpl


class MaskOptions(Options):
    hide: str = Field("", description="Words to hide, with commas between them")


class Mask(Enricher):
    def __init__(self, setup):
        self.hidden = {word.strip().lower() for word in setup.options.hide.split(",")}

    def enrich(self, segment, audio):
        words = tuple(replace(word, text=self.masked(word.text)) for word in segment.words)
        return [replace(segment, text=self.masked(segment.text), words=words)]

    def masked(self, text):
        return re.sub(r"\w+", lambda word: "***" if word[0].lower() in self.hidden else word[0], text)


@hookimpl
def captioner_enrichers():
    yield EnricherSpec(name="mask", summary="Hides chosen words", licence="MIT", options=MaskOptions, load=Mask)
