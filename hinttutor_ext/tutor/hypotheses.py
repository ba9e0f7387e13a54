"""Tells a theory, however wrong or short, from a text that says nothing."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby

from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hints.meanings import asks_for_meaning
from hinttutor_ext.notebook.text import tokens
from hinttutor_ext.tutor.refusals import MAX_TEXT_CHARACTERS, Flaw

PROMPT = "I think the bug is because"


def _set_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


_PADDING = _set_of(PROMPT.lower()) | _set_of(
    "a an my maybe perhaps probably please pls plz really just again"
)
_EMPTY_WORDS = _PADDING | _set_of(
    """about all am and answer any anything are at bad be been blah bla broke broken bugs buggy but can cannot
    cant clue code confused correct could did didnt do does doesnt doing dont dunno error errors fail failed
    failing fails fix for get give go going got guess had happened happening has have hello help here hi hint
    hints hmm honestly how hypothesis id idea idek idk ill im in incorrect isnt issue it its ive know lol lost
    made me messed mistake more need next no nope not nothing of ok okay on problem program reason right show
    so solution some somehow something somewhere sorry still stuck stuff sure tell test testing thanks that
    thats there theres thing things this to uh um understand unsure up want was what whatever whats where why
    will with wont work working works wrong wtf yes you another bar foo lorem ipsum"""
)
_SHRUGS = {
    *("no sé", "no se", "no lo sé", "ni idea", "não sei", "non lo so", "je ne sais pas", "aucune idée"),
    *("keine ahnung", "ich weiss nicht", "geen idee", "nie wiem", "не знаю", "わかりません", "पता नहीं"),
}
"""The like of "idk" in some other languages. Any that is missing here buys one hint, once."""
_BLAMES_THE_CHECK = re.compile(r"\btests? (?:is|are|\w+ be) (?:wrong|incorrect)\b")
_KEY_ROWS = "qwertyuiop asdfghjkl zxcvbnm abcdefghijklmnopqrstuvwxyz"
_OPERATORS = "<>=+-*/%[]"
_LETTERS_IN_AN_UNSPACED_SENTENCE = 5


def flaw_in(hypothesis: str, earlier: Iterable[str]) -> Flaw | None:
    if len(hypothesis) > MAX_TEXT_CHARACTERS:
        return "too_long"
    if not hypothesis.strip():
        return "empty"
    words = _own_words(hypothesis)
    if not _says_something(words) or asks_for_meaning(hypothesis):
        return "contentless"
    return "repeated" if any(words == _own_words(text) for text in earlier) else None


def lines_of(cells: tuple[Cell, ...]) -> dict[str, int]:
    """Each line that a student can point at, as a hypothesis names it, and its line in the program."""
    program = Submission(cells)
    return {
        f"line {line}{f' of {cell.label}' * bool(cell.label)}": program.offset(index) + line
        for index, cell in enumerate(cells)
        for line, text in enumerate(cell.source.split("\n"), 1)
        if tokens(text) and not text.startswith("assert ")
    }


def pointed_line(hypothesis: str, cells: tuple[Cell, ...]) -> int | None:
    """The line of the program that a hypothesis opens with, as in `line 4` or `line 4: it stops early`."""
    opening = hypothesis.partition(":")[0].strip(" .?").replace("`", "").casefold()
    named = {name.replace("`", "").casefold(): line for name, line in lines_of(cells).items()}
    alike = [line for name, line in named.items() if name.startswith(f"{opening} of ")]
    return named.get(opening) or (alike[0] if len(alike) == 1 else None)


def _own_words(text: str) -> list[str]:
    plain = re.sub("['\N{RIGHT SINGLE QUOTATION MARK}]", "", unicodedata.normalize("NFKC", text).casefold())
    words = ("".join(characters) for kind, characters in groupby(plain, _kind) if kind)
    return [word for word in words if word not in _PADDING]


def _kind(character: str) -> str | None:
    """Marks belong to words, as the vowel signs of Indic scripts do; `\\w` would split there."""
    if character == "_" or unicodedata.category(character)[0] in "LMN":
        return "word"
    return "operator" if character in _OPERATORS else None


def _says_something(words: list[str]) -> bool:
    real = [word for word in words if not _is_mashed(word)]
    if " ".join(real) in _SHRUGS or not any(character.isalpha() for word in real for character in word):
        return False
    if _BLAMES_THE_CHECK.search(" ".join(real)):
        return True
    telling = [word for word in real if word not in _EMPTY_WORDS]
    if any(map(_is_unspaced_sentence, telling)):
        return True
    is_noise = all(word.isdigit() for word in telling) or all(len(w) == 1 and w.isalnum() for w in real)
    return not is_noise and len(set(words)) > 1


def _is_mashed(word: str) -> bool:
    if not (word.isascii() and word.isalpha()) or len(word) < 3:
        return False
    if re.fullmatch(r"(.{1,4})\1+.?|[^aeiouy]{5,}|[asdfghjkl]*[sdfghjk]{4}[asdfghjkl]*", word):
        return True
    return (
        word in _KEY_ROWS or word[::-1] in _KEY_ROWS or any(word[:5] == row[:5] for row in _KEY_ROWS.split())
    )


def _is_unspaced_sentence(word: str) -> bool:
    """Chinese, Japanese and Thai put no spaces between words; like all caseless letters they are "Lo"."""
    letters = {character for character in word if unicodedata.category(character) == "Lo"}
    return len(letters) + (len(letters) < len(set(word))) >= _LETTERS_IN_AN_UNSPACED_SENTENCE
