"""Reads an answer as people type it, such as `3`, `three`, `it's None` or `[1,2]`, and compares it."""

import ast
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from hinttutor_ext.hints.lexicon import read_data
from hinttutor_ext.hints.records import Form

MAX_CHARACTERS = 400
UNREAD = object()
"""Stands for a value where a text holds none."""

_NUMBER = r"(?<![\w.])-?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?(?!\w)"
_LITERAL = re.compile(
    rf"""\[.*\]|\{{.*\}}|\(.*\)|(?<!\w)'[^']*'|"[^"]*"|{_NUMBER}|\b(?i:none|true|false)\b"""
)
_CURLY = str.maketrans("\u2018\u2019\u201c\u201d\u2212", "''\"\"-", "`")
_LONGEST_SPAN = 1000


@dataclass(frozen=True)
class AnswerWords:
    """Each text is a regular expression."""

    opening: str
    closing: str
    hedge: str
    shrug: str
    reason: str
    empty: str
    nothing: str
    yes: str
    no: str
    numbers: dict[str, int]
    counts: dict[str, int]
    kinds: dict[str, str]
    contents: dict[str, str]


@cache
def _words() -> AnswerWords:
    return read_data("questions/typed.toml", AnswerWords)


def is_shrug(text: str) -> bool:
    """Whether the student says that they do not know."""
    return bool(re.fullmatch(_words().shrug, text.translate(_CURLY).strip(" .!"), re.IGNORECASE))


def matches(text: str, form: Form, answer: str, question: str = "") -> bool | None:
    """Whether the text gives this answer. None if it gives no answer of that form, or more than one.

    What it repeats of the `question` is no part of it.
    """
    if len(text) > MAX_CHARACTERS:
        return None
    said = text.translate(_CURLY).strip()
    if form not in ("names", "line"):
        said = _without_echoes(said, question)
    said = re.split(_words().reason, said, maxsplit=1, flags=re.IGNORECASE)[0]
    said = re.sub(_words().opening, "", said.strip(), flags=re.IGNORECASE)
    said = re.sub(_words().closing, "", said, flags=re.IGNORECASE)
    return _READERS[form](said, answer) if said else None


def literal(text: str) -> object:
    """The value that the text spells in Python, or `UNREAD`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text.strip(), mode="eval")
        is_cut = any(isinstance(node, ast.Constant) and node.value is ... for node in ast.walk(tree))
        return UNREAD if is_cut else ast.literal_eval(tree)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return UNREAD


def numbers_in(text: str) -> list[str]:
    """Those in digits and those in words, in order."""
    return re.findall(_NUMBER, _in_digits(re.sub(r"(?<![\d,])(\d{1,3}),(\d{3})(?![\d,])", r"\1\2", text)))


def _without_echoes(said: str, question: str) -> str:
    for quoted in re.findall(r"`([^`]+)`", question):
        if literal(quoted) is UNREAD and said != quoted:
            spaced = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", quoted)))
            said = re.sub(rf"(?<![\w'\"]){spaced}(?![\w'\"])", "it", said)
    return re.sub(r"(?i)\b(?:(?:on|after|at) )?(?:line|pass) \d+\b", "", said)


def _in_digits(text: str) -> str:
    numbers = _words().numbers
    word = "|".join(numbers)
    text = re.sub(
        rf"(?i)\b({word})(?:(?<=ty)[- ]({word}))?\b",
        lambda found: str(sum(numbers[part.lower()] for part in found.groups() if part)),
        text,
    )
    return re.sub(r"(?i)\b(?:minus|negative) (?=\d)", "-", text)


def _has(pattern: str, said: str) -> bool:
    return bool(re.search(rf"\b(?:{pattern})(?!\w)", said, re.IGNORECASE))


def _is_hedged(said: str) -> bool:
    return _has(_words().hedge, re.sub(r"'[^']*'|\"[^\"]*\"", "", said))


def _value(said: str, answer: str) -> bool | None:
    actual = literal(answer)
    if isinstance(actual, str) and literal(said) is UNREAD and said == actual:
        return True
    if isinstance(actual, list | tuple | set) and said[0] not in "[({":
        return _items(said, repr(list(actual)))
    if (typed := _typed_value(said)) is not None:
        return _is_same(literal(typed), actual, typed)
    if _is_hedged(said):
        return None
    if _has(_words().empty, said) or _has(_words().nothing, said):
        is_empty = isinstance(actual, str | list | tuple | dict | set) and not actual
        return is_empty or (actual is None and not _has("empty", said))
    if isinstance(actual, bool):
        return _truth(said, answer)
    return False if isinstance(actual, str) and " " not in said else None


def _typed_value(said: str) -> str | None:
    """The one literal in the text."""
    if literal(said) is not UNREAD and not re.fullmatch(r"\d{1,3},\d{3}", said):
        return said
    if _is_hedged(said):
        return None
    plain = said if re.search(r"[\[({'\"]", said) else _in_digits(re.sub(r"(?<=\d),(?=\d{3}\b)", "", said))
    found = {one.capitalize() if one.isalpha() else one for one in _LITERAL.findall(plain)}
    return found.pop() if len(found) == 1 and literal(min(found)) is not UNREAD else None


def _is_same(value: object, actual: object, typed: str = "") -> bool:
    """A decimal number has to be right to its last typed digit. `True` is not `1`."""
    if isinstance(value, bool) != isinstance(actual, bool):
        return False
    if isinstance(value, float) and isinstance(actual, float) and (digits := re.search(r"\.(\d+)$", typed)):
        return abs(value - actual) <= (0.5 / 10 ** len(digits[1]) if value % 1 else 0) + 1e-12
    return value == actual


def _count(said: str, answer: str) -> bool | None:
    counts = {count for word, count in _words().counts.items() if _has(word, said)}
    numbers = set(map(float, numbers_in(said))) or counts
    is_clear = len(numbers) == 1 and (counts == {0} or not _is_hedged(said))
    return numbers.pop() == int(answer) if is_clear else None


def _items(said: str, answer: str) -> bool | None:
    """Values in their order: `1, 2 and 3`, `[1, 2, 3]` or `1 to 3`."""
    actual = literal(answer)
    assert isinstance(actual, list)
    if isinstance(whole := literal(said), list | tuple):
        return list(whole) == actual
    if _has(_words().empty, said) or (_has(_words().nothing, said) and None not in actual):
        return not actual
    if _is_hedged(said):
        return None
    if span := re.fullmatch(
        r"(?:from )?(-?\d{1,9}) ?(?:to|through|up to|\.\.+|-) ?(-?\d{1,9})", _in_digits(said)
    ):
        first, last = map(int, span.groups())
        step = 1 if first <= last else -1
        return abs(last - first) < _LONGEST_SPAN and list(range(first, last + step, step)) == actual
    if actual and all(isinstance(item, str) for item in actual):
        parts = [part.strip("'\" ") for part in re.split(r",|;|\band\b|\bthen\b", said) if part.strip()]
        return actual in (parts, said.split())
    values = [literal(found) for found in _LITERAL.findall(_in_digits(said))]
    return values == actual if values else None


def _names(said: str, answer: str) -> bool | None:
    """Column names or keys, in any order. A name has to be spelt exactly, since that may be the bug."""
    actual = literal(answer)
    assert isinstance(actual, list)
    if not actual:
        return said in ("[]", "{}") or _has(_words().empty, said) or _has(_words().nothing, said)
    rest = said
    for name in sorted(map(str, actual), key=len, reverse=True):
        rest, found = re.subn(rf"(?<!\w){re.escape(name)}(?!\w)", " ", rest, count=1)
        if not found:
            return None if said.isdecimal() else False
    return not re.sub(r"(?i)\b(?:and|the|columns?|keys?|only|just)\b|\W", "", rest)


def _shape(said: str, answer: str) -> bool | None:
    numbers = numbers_in(re.sub(r"(?<=\d)[x\u00d7,](?=\d)", " by ", said))
    if re.search(r"(?i)col.*row", said):
        numbers.reverse()
    return numbers == re.findall(r"\d+", answer) if numbers and not _is_hedged(said) else None


def _truth(said: str, answer: str) -> bool | None:
    is_no, is_yes = _has(_words().no, said), _has(_words().yes, said)
    if re.search(r"(?i)\bnot (true|false)\b", said):
        return _has("true", said) == (answer == "False")
    return is_yes == (answer == "True") if is_yes != is_no else None


def _line(said: str, answer: str) -> bool | None:
    """Line 0 is no line at all."""
    numbers = set(re.findall(r"(?i)\bline ?(\d+)", said) or numbers_in(re.sub(r"(?i)\bno one\b", "", said)))
    if not numbers and (_has(_words().nothing, said) or _has(_words().no, said)):
        numbers = {"0"}
    return numbers == {answer} if len(numbers) == 1 else None


def _one_of(choices: dict[str, str], said: str, answer: str) -> bool | None:
    """The first that is named counts, as in "a list of numbers"."""
    places = {
        kind: found.start()
        for kind, words in choices.items()
        if (found := re.search(rf"\b(?:{words})\b", said, re.IGNORECASE))
    }
    return min(places, key=places.__getitem__) == answer if places and not _is_hedged(said) else None


_READERS: dict[Form, Callable[[str, str], bool | None]] = {
    "value": _value,
    "count": _count,
    "items": _items,
    "names": _names,
    "shape": _shape,
    "truth": _truth,
    "line": _line,
    "kind": lambda said, answer: _one_of(_words().kinds, said, answer),
    "contents": lambda said, answer: _one_of(_words().contents, said, answer),
}
