"""A translator that looks sentences up, and leaves those it does not know."""

from captioner.extension import Translator, TranslatorSpec, hookimpl

PHRASES = {"Good morning.": "Guten Morgen.", "Thank you.": "Danke.", "Loud.": "Laut.", "Soft.": "Leise."}


class Phrasebook(Translator):
    def supports(self, source, target):
        return (source, target) == ("en", "de")

    def translate(self, sentences, source, target):
        return [PHRASES.get(sentence, sentence) for sentence in sentences]


@hookimpl
def captioner_translators():
    yield TranslatorSpec(name="phrasebook", summary="A few phrases", licence="MIT", load=lambda setup: Phrasebook())
