"""The word lists in `language/`, as typed records."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import TypeVar

import msgspec

Record = TypeVar("Record")
Phrases = tuple[str, ...]


@dataclass(frozen=True)
class English:
    same_as: dict[str, str]
    function_words: frozenset[str]
    common_words: frozenset[str]


@dataclass(frozen=True)
class Verbs:
    inquiring: frozenset[str]
    either: frozenset[str]
    editing: frozenset[str]
    rewriting: frozenset[str]


@dataclass(frozen=True)
class EditWords:
    telling: Phrases = ()
    """These give the edit away even in a plain statement."""
    leaning: Phrases = ()
    """These give it away in a sentence that says what ought to be."""


@dataclass(frozen=True)
class CodeWords:
    parts: Phrases
    dictated: dict[str, str]
    spoken: dict[str, Phrases]


def read_data(path: str, record: type[Record]) -> Record:
    return msgspec.toml.decode(files(__package__).joinpath(path).read_bytes(), type=record)


@cache
def english() -> English:
    return read_data("language/english.toml", English)


@cache
def verbs() -> Verbs:
    return read_data("language/verbs.toml", Verbs)


@cache
def code_words() -> CodeWords:
    return read_data("language/code.toml", CodeWords)


@cache
def edit_words() -> dict[str, EditWords]:
    return read_data("language/edits.toml", dict[str, EditWords])


def spoken(token: str) -> Phrases:
    """The ways to say a token of code in a sentence."""
    text = token.strip("'\"")
    is_everyday_word = text.lower() in english().function_words
    written = () if is_everyday_word or not text.strip() else (text, text.replace("_", " "))
    return (*dict.fromkeys(written), *code_words().spoken.get(token, ()))


@lru_cache(maxsize=4096)
def everyday_forms(name: str, *, is_code: bool) -> Phrases:
    """The loose ways to refer to a name: by a part of it and, for a library's, by what it does."""
    parts = re.findall(r"[^\W\d_]{3,}", name.lower())
    forms = [
        part
        for part in parts
        if len(parts) > 1 or part != name.lower()
        if part not in english().function_words
    ]
    if is_code:
        forms += (*code_words().spoken.get(name, ()), *_library_words().get(name, ()))
    return tuple(forms)


@cache
def _library_words() -> dict[str, Phrases]:
    return read_data("language/libraries.toml", dict[str, Phrases])
