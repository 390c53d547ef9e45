"""Which language a text is in."""

from collections.abc import Sequence

from captioner.domain.errors import UsageError
from captioner.domain.events import Notice, emit
from captioner.domain.languages import NAMES, in_wrong_script, language_name

_SAMPLES, _SAMPLE_LENGTH = 200, 200
_LEAD = 2  # how many times likelier than the runner-up the best guess must be
_LEAST_SHARE = 0.35


def text_language(texts: Sequence[str], stated: str | None) -> str:
    """The language that a file states, unless the script rules it out: film.hi.srt is often for the hard of hearing."""
    sample = " ".join(text[:_SAMPLE_LENGTH] for text in texts[:: len(texts) // _SAMPLES + 1])
    if stated and not in_wrong_script(sample, stated):
        return stated
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    ranked = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True).rank(sample.lower())
    (best, share), (_, second) = [pair for pair in ranked if pair[0] in NAMES][:2]
    if share < max(_LEAD * second, _LEAST_SHARE):
        raise UsageError("There is too little text to tell which language it is in. Give it with --language.")
    emit(Notice(f"The text seems to be in {language_name(best)}."))
    return str(best)
