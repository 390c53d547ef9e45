"""Matches an output's ids with the reference's, although one side may spell them more briefly."""

import re
from collections import defaultdict
from collections.abc import Sequence

from captioner.domain.errors import CaptionerError
from captioner.evaluation.texts import Text

_SUFFIX = re.compile(r"\.[a-z][a-z\d-]{1,4}$")


def owners_of(reference: Text, keys: Sequence[str], name: str) -> dict[str, str]:
    """For the reference's ids, the ones among `keys` that mean them."""
    audio = {line.id: line.audio for line in reference.lines}
    owners = {key: key for key in keys if key in audio}
    if len(owners) in (len(keys), len(audio)):
        return owners
    whole, brief = defaultdict(set), defaultdict(set)
    for known, path in audio.items():
        whole[_plain(known)].add(known)
        for form in (*_forms(known), *(_forms(path.name) if path else ())):
            brief[form].add(known)
    for key in keys:
        # Only one side is shortened, or a/1.wav would be taken for b/1.wav.
        meant = brief.get(_plain(key)) or next(filter(None, map(whole.get, _forms(key))), set())
        if key in audio or len(meant) != 1 or (known := min(meant)) == owners.get(known):
            continue
        if owners.setdefault(known, key) != key:
            raise CaptionerError(
                f"Both {owners[known]} and {key} of {name} could be the output for {known}. Remove one."
            )
    return owners


def _plain(key: str) -> str:
    """Without case, or the zeros that a spreadsheet drops."""
    return key.lstrip("0") if key.isdecimal() else key.casefold().replace("\\", "/")


def _forms(key: str) -> list[str]:
    """As it is, then without its suffix, its folders or both."""
    forms = (_plain(key), _plain(key).rpartition("/")[2])
    return [_plain(form) for whole in forms for form in (whole, _SUFFIX.sub("", whole))]
