"""Says what an error means, and recognises a student's request for that."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

from hinttutor_ext.exercises.outcome import Raised
from hinttutor_ext.hints.lexicon import read_data

Request = Literal["meaning", "plainer"]

_ERROR_NAME = re.compile(r"\b[a-z]+(?:error|exception|warning)\b")
_PASTED_MESSAGE = re.compile(r"\b([A-Z]\w+(?:Error|Exception)):.*?(?=\b(?:[Ww]hat|means?)\b|$)", re.DOTALL)
_QUOTATION = re.compile(r"""(?<!\w)(["'`]).+?\1(?!\w)|“.+?”""")


@dataclass(frozen=True)
class Meaning:
    kinds: tuple[str, ...]
    means: str
    plainer: str
    message: str = ""


@dataclass(frozen=True)
class _Requests:
    meaning: tuple[str, ...]
    plainer: tuple[str, ...]
    filler: frozenset[str]


def meaning_of(error: Raised, plainer: bool = False) -> str | None:
    """A line or two that name no cause and no fix. None for an error that the catalogue does not have."""
    if (key := key_of(error)) is None:
        return None
    return meanings()[key].plainer if plainer else meanings()[key].means


def key_of(error: Raised) -> str | None:
    """The error's entry in the catalogue."""
    for key, meaning in meanings().items():
        if error.kind in meaning.kinds and re.search(meaning.message, error.message):
            return key
    return None


def asks_for_meaning(text: str) -> Request | None:
    """What the text asks for, if it does nothing else. A question that holds a theory is a theory."""
    is_pasted = bool(_PASTED_MESSAGE.match(text.strip())) and not re.search(
        r"\b(?:because|so|since|I|i|my)\b", text
    )
    plain = _QUOTATION.sub(" this ", _PASTED_MESSAGE.sub(r"\1 ", text)).casefold()
    plain = re.sub("['\N{RIGHT SINGLE QUOTATION MARK}]", "", _ERROR_NAME.sub("error", plain))
    plain, requests = " ".join(re.findall(r"\w+", plain)), _requests()
    asked: list[Request] = []
    kinds: dict[Request, tuple[str, ...]] = {"plainer": requests.plainer, "meaning": requests.meaning}
    for kind, wordings in kinds.items():
        plain, count = re.subn(rf"\b(?:{'|'.join(wordings)})\b", " ", plain)
        asked += [kind] * count
    if not requests.filler.issuperset(plain.split()):
        return None
    return asked[0] if asked else "meaning" if is_pasted else None


@cache
def meanings() -> dict[str, Meaning]:
    return read_data("meanings.toml", dict[str, Meaning])


@cache
def _requests() -> _Requests:
    return read_data("language/requests.toml", _Requests)
