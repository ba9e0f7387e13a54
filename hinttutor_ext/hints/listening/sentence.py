"""Finds in a student's sentence what it refers to, and which ideas it states."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from typing import Literal

from hinttutor_ext.hints.lexicon import english, everyday_forms
from hinttutor_ext.hints.listening.ideas import ideas, kindred_words, wordings_of
from hinttutor_ext.hints.listening.terms import Term
from hinttutor_ext.hints.prose import Prose, opening_of, spelled_out, stem, without_line_numbers

Strength = Literal["claims", "said", "cues"]

MAX_CHARACTERS = 1000
_ALIKE = 0.88
_SIGNS_IN_WORDS = {
    r"(?<![\w\])])\(\)": " parens ",
    "&": " ampersand ",
    r"\|": " pipe ",
    r"\^": " caret ",
    "@": " matmul ",
    r"(?<=[\s'\"])\?(?=[\s'\"])": " question mark ",
    r"\$": " dollar sign ",
    r"(?<=[\s'\"]);(?=[\s'\"]|$)": " semicolon ",
    r"\b(that|there|what)s\b": r"\1 is",
    r"(?<!\bin )(?<!\bof )(?<!\bon )(?<!\bto )(?<!\bby )(?<!ing )\bits\b(?! own)": "it is",
    r"\bim\b": "i am",
    r"\bi (?:just )?(?:changed|fixed|tried|think|guess)\b": "",
}
_CLAUSE_BREAK = re.compile(r"((?:[,;.!?]\s|\bbut\b)\s*)")
_DISMISSAL = re.compile(
    r"""\b(?:is|are|was|were|looks?|seems?|works?)\ (?:all\ )?(?:fine|ok|okay|correct)\W*$
    | \b(?:is|was)\ not\ (?:the|an?)\ (?:[\w-]+\ ){0,3}(?:error|bug|problem|issue|mistake)\W*$
    | \b(?:bug|problem|issue|mistake)\ (?:is|was)\ not\ (?:in|on|with|the|about)\b
    | ^\W*(?:it|this)\ (?:is|was)\ not\ (?:the\ \w+|line\ \d+)\W*$
    | \bdid\ not\ forget\b | \bnothing\ (?:(?:is|was)\ )?wrong\ with\b | \bnothing\ to\ do\ with\b""",
    re.VERBOSE,
)
_NEGATIONS = frozenset(("not", "never", "no", "without"))
_ORDERS = ("add", "put", "make", "move", "insert")
_WISHES = frozenset(
    map(
        stem,
        [
            "should",
            "must",
            "need",
            "want",
            "expect",
            "supposed",
            "meant",
            "would",
            "could",
            "if",
            "unless",
            "only",
        ],
    )
)
_REACH_OF_A_NEGATION, _REACH_OF_A_WISH = 2, 3
_ARTICLES = frozenset(("my", "the", "an"))
_ADJECTIVES = frozenset(("first", "last", "next", "other", "right", "most", "only", "above", "before", "i"))
_AFTER_A_LETTER = frozenset(("is", "starts", "goes", "gets", "has", "stays", "+", "-", "=", "["))


@dataclass(frozen=True)
class Mention:
    term: Term
    span: range
    is_exact: bool
    """The term is named as the code has it, by a word that could hardly mean anything else."""
    is_literal: bool = False
    """It is named by its own word, in any form."""


@dataclass(frozen=True)
class Statement:
    idea: str
    strength: Strength
    span: range
    is_denied: bool
    is_supposed: bool
    """It is wished for, is part of an order such as "add a line that...", or follows an "if"."""

    @property
    def is_asserted(self) -> bool:
        return not (self.is_denied or self.is_supposed)


class Sentence:
    def __init__(self, text: str, terms: Sequence[Term]) -> None:
        self.text = without_dismissals(_with_lines_in_english(text[:MAX_CHARACTERS]))
        self.prose = plain_prose(_respelt(self.text, terms))
        self.effect = self._effect()
        """The positions of the words that tell what came of the cause."""
        self.mentions = [mention for term in terms for mention in self._mentions(term)]
        self.statements = [
            Statement(name, strength, span, self._is_denied(span), self._is_supposed(span))
            for opening, name, strength, phrase in _phrases()
            if not opening.isdisjoint(self.prose.vocabulary)
            for span in self.prose.spans(phrase)
        ]

    def _effect(self) -> range:
        words = self.prose.words
        for position, word in enumerate(words[2:-1], 2):
            if word in ("because", "since"):
                return range(position)
            if word in ("so", "therefore") and words[position + 1] not in ("many", "much", "far"):
                return range(position, len(words))
        return range(0)

    def _mentions(self, term: Term) -> Iterator[Mention]:
        written, found = Prose(term.text).words, set[int]()
        word = written[0] if len(written) == 1 else ""
        for span in self.prose.spans(" ".join(written)):
            is_exact = self.prose.words[span.start : span.stop] == written
            if word in english().function_words and not (is_exact and self._is_a_name(span.start)):
                if term.kind == "call":  # As with `are.between`.
                    yield Mention(term, span, is_exact=False)
                continue
            if word in english().common_words or word.isdigit():
                is_exact = is_exact and self._is_written_as_code(word)
            found.add(span.start)
            yield Mention(term, span, is_exact, is_literal=True)
        for phrase in everyday_forms(term.text, is_code=term.is_code):
            yield from (
                Mention(term, span, False) for span in self.prose.spans(phrase) if span.start not in found
            )

    def _is_a_name(self, position: int) -> bool:
        """Whether a word such as `i`, `if` or `where` stands for code here."""
        before, word, after = ["", *self.prose.words, ""][position : position + 3]
        if word in ("i", "a"):
            return after in _AFTER_A_LETTER or bool(re.search(rf"[`\[(]{word}[`\])]", self.text))
        is_a_noun = word not in _ADJECTIVES and (
            before in _ARTICLES or (not before and after in ("is", "was"))
        )
        return is_a_noun or self._is_written_as_code(word)

    def _is_written_as_code(self, word: str) -> bool:
        marked = rf"""[`'"\[(]{word}[`'"\])]|\.{word}\b|\b{word}(?:[(=]|[.\[]\w)"""
        return bool(re.search(marked, self.text, re.IGNORECASE))

    def _is_denied(self, span: range) -> bool:
        words = self.prose.words
        around = words[max(span.start - _REACH_OF_A_NEGATION, 0) : span.start]
        if stem(words[span.start]) in ("be", "have", "return", "give"):
            around += words[span.start + 1 : span.stop - 1]
        return not _NEGATIONS.isdisjoint(around)

    def _is_supposed(self, span: range) -> bool:
        words = self.prose.words
        around = (
            words[max(span.start - _REACH_OF_A_WISH, 0) : span.start] + words[span.start + 1 : span.stop - 1]
        )
        is_an_order = words[0] in _ORDERS and span.start > 0 and "because" not in words[: span.start]
        return is_an_order or not _WISHES.isdisjoint(map(stem, around))


def plain_prose(text: str) -> Prose:
    """The text with its signs in words, and without the numbers of lines."""
    plain = without_line_numbers(spelled_out(text))
    for sign, words in _SIGNS_IN_WORDS.items():
        plain = re.sub(sign, words, plain)
    return Prose(plain)


def _respelt(text: str, terms: Sequence[Term]) -> str:
    """The text with slips such as "seperator" mended. The student's own names stay as they are."""
    own = " ".join(term.text for term in terms).lower()

    def mended(word: re.Match[str]) -> str:
        if word[0] in own or stem(word[0]) in _vocabulary():
            return word[0]
        known = (known for known in _vocabulary().values() if known[0] == word[0][0])
        return next(iter(get_close_matches(word[0], known, 1, _ALIKE)), word[0])

    return re.sub(r"\b[a-z]{7,20}\b(?!')", mended, text)


@cache
def _vocabulary() -> dict[str, str]:
    """The words of the ideas, by their stems."""
    phrases = [phrase for idea in ideas().values() for phrase in idea.claims + idea.said + idea.cues]
    phrases += [word for group in kindred_words() for word in group]
    return {stem(word): word for word in re.findall(r"[a-z]+", " ".join(phrases))}


@cache
def _phrases() -> list[tuple[frozenset[str], str, Strength, str]]:
    """Each phrase of each idea, after the stems that it can begin with."""
    strengths: tuple[Strength, ...] = ("claims", "said", "cues")
    return [
        (opening_of(phrase), name, strength, phrase)
        for name, idea in ideas().items()
        for strength in strengths
        for phrase in getattr(idea, strength)
    ]


def _with_lines_in_english(text: str) -> str:
    text = unicodedata.normalize("NFKC", text)
    for form in wordings_of("line"):
        text = re.sub(form, r" line \1 ", text, flags=re.IGNORECASE)
    return text


def without_dismissals(text: str) -> str:
    """The text without the clauses that say what is not the cause."""
    pieces = _CLAUSE_BREAK.split(text)
    return "".join(piece for piece in pieces if not _DISMISSAL.search(spelled_out(piece)))
