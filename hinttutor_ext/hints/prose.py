"""Reads English as a run of word stems, in which phrases can be looked for.

In a phrase, `a|b` is either word and `..` is a gap of a few words: `stop|end .. early`.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer

from hinttutor_ext.hints.lexicon import english

GAP = ".."
MAX_GAP_WORDS = 4
MIN_ENGLISH_SHARE = 0.3

_WORD = re.compile(r"\d+\.\d+|\w+|[-+*/%<>=!]=|\*\*|//|[-+*/%<>=\[]")
_HYPHEN = re.compile(r"(?<=[a-z]{2})-(?=[a-z]{2})")
_NEGATION = re.compile(r"\b(is|are|was|were|do|does|did|has|have|had|could|should|would|need)n'?t\b")
_PRONOUN_ONE = re.compile(
    r"\b(the|this|that|which|each|every|other|another|same|next|first|last|right|wrong|only) one\b"
    r"(?! (?:more|less|fewer))|\bone (?=of\b|that\b|by one\b|at a time\b)"
)


class Prose:
    def __init__(self, text: str) -> None:
        words, self._stems, self.vocabulary = _read(text)
        self.words = list(words)

    def spans(self, phrase: str) -> Iterator[range]:
        """The positions in `words` of each place that says the phrase."""
        parts = _parts(phrase)
        if parts and not parts[0].isdisjoint(self.vocabulary):
            for start in range(len(self._stems)):
                if end := self._end(parts, start):
                    yield range(start, end)

    def mentions(self, phrase: str) -> bool:
        return any(self.spans(phrase))

    def mentions_any(self, phrases: Iterable[str]) -> bool:
        return any(self.mentions(phrase) for phrase in phrases)

    def count(self, phrases: Iterable[str]) -> int:
        """At how many different words one of the phrases starts."""
        return len({self._stems[span.start] for phrase in phrases for span in self.spans(phrase)})

    def is_english(self, context: str = "") -> bool:
        """Whether it is English. Single letters and the words of `context` count for neither side."""
        words = [word for word in self._stems if word.isalpha() and word not in _unusual_stems(context)]
        words = [word for word in words if len(word) > 1 or not word.isascii()]
        if len(words) < 3:
            return all(word.isascii() for word in words)
        return sum(word in _english_stems() for word in words) / len(words) >= MIN_ENGLISH_SHARE

    def _end(self, parts: tuple[frozenset[str], ...], start: int) -> int | None:
        """Where the shortest match that begins at `start` ends."""
        if not parts:
            return start
        if GAP in parts[0]:
            ends = (self._end(parts[1:], start + skipped) for skipped in range(MAX_GAP_WORDS + 1))
            return next(filter(None, ends), None)
        is_match = start < len(self._stems) and self._stems[start] in parts[0]
        return self._end(parts[1:], start + 1) if is_match else None


@lru_cache(maxsize=1024)  # One hint reads the same code and task for each of its guards.
def _read(text: str) -> tuple[tuple[str, ...], tuple[str, ...], frozenset[str]]:
    words = tuple(_WORD.findall(_PRONOUN_ONE.sub(r"\1 ", _HYPHEN.sub(" ", spelled_out(text)))))
    stems = tuple(map(stem, words))
    return words, stems, frozenset(stems)


def opening_of(phrase: str) -> frozenset[str]:
    """The stems that a phrase can begin with."""
    return _parts(phrase)[0]


def spelled_out(text: str) -> str:
    """The text in lower case, with contractions undone, whether or not they have an apostrophe."""
    text = text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    text = re.sub(r"\bwon'?t\b", "will not", re.sub(r"\bcan(?:'|no)?t\b", "can not", text))
    text = _NEGATION.sub(r"\1 not", text).replace("let's", "let us")
    text = re.sub(r"\b(it|that|what|there|here)'s\b", r"\1 is", text)
    for short, full in (("'ll", " will"), ("'re", " are"), ("'ve", " have"), ("'d", " would"), ("'m", " am")):
        text = re.sub(rf"(?<=[a-z]){short}\b", full, text)
    return re.sub(r"(?<=[a-z])'s\b", "", text)


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    word = english().same_as.get(word, word)
    # A stemmer must not be shared between threads, and costs little to make.
    return str(EnglishStemmer().stemWord(word)) if word.isalpha() else word


def named_lines(text: str) -> list[range]:
    """Each line or stretch of lines that the text gives by number."""
    number = "|".join([r"\d{1,6}", *(word for word, same in english().same_as.items() if same.isdigit())])
    stretch = rf"\b({number})\b(?:\s*(?:-|\N{{EN DASH}}|to|through)\s*({number})\b)?"
    lists = re.finditer(rf"\blines?\s*(?:number |#)?((?:{stretch}(?:,? and |,? or |, )?)+)", text.lower())
    return [
        range(int(stem(first)), int(stem(last or first)) + 1)
        for found in lists
        for first, last in re.findall(stretch, found[1])
    ]


def without_line_numbers(text: str) -> str:
    return re.sub(r"(?i)\b(lines?) ?\d+(?:(?:,? and |,? or |, | to |-)\d+)*", r"\1", text)


@lru_cache(maxsize=4096)
def _parts(phrase: str) -> tuple[frozenset[str], ...]:
    words = _HYPHEN.sub(" ", phrase.lower()).split()
    return tuple(frozenset(map(stem, word.split("|"))) for word in words)


@cache
def _english_stems() -> frozenset[str]:
    return frozenset(map(stem, english().function_words | english().common_words))


@lru_cache(maxsize=2)
def _unusual_stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, Prose(text).words)) - _english_stems()
