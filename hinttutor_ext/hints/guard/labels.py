"""Lets a hint list the student's columns or row labels, and keeps it from singling out the right one."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.shown import MAX_LISTED_NAMES, shown_name
from hinttutor_ext.exercises.sketches import Sketch
from hinttutor_ext.hints.guard.mood import VALUE
from hinttutor_ext.hints.guard.secret import Secret
from hinttutor_ext.hints.lexicon import english
from hinttutor_ext.hints.records import data_of
from hinttutor_ext.notebook.text import tokens

_QUOTES = "`'\""
_BY_ITS_PLACE = re.compile(
    r"(?i)\b(?:first|second|third|\w{3,5}th|last|middle|final|\d+(?:st|nd|rd|th))"
    r" (?:one|column|name|label|of th)"
)


class Labels:
    def __init__(self, diagnosis: Diagnosis, secret: Secret) -> None:
        data = data_of(diagnosis)
        sketches = [value for _, value in (*data.used, *data.before, *filter(None, [data.after]))]
        self._lists = sorted({form for value in sketches for form in _lists(value)}, key=len, reverse=True)
        names = {name for value in sketches for name in (*value.columns, *value.labels)}
        right = set(_put_in(secret, names)) if diagnosis.evidence.data else set()
        if data.sought is not None and diagnosis.pattern in ("wrong_label", "lost_column", "wrong_name"):
            right.update(_near(data.sought, names))
        # What stands on the line already is no news.
        on_the_line = {
            token.strip(_QUOTES) for token in tokens(diagnosis.place.code if diagnosis.place else "")
        }
        self._right = [_alone(name) for name in right - on_the_line - {data.sought} if name.strip()]

    def without_lists(self, text: str) -> str:
        """The text with a placeholder for each whole list, unless it goes on to point into one."""
        if not _BY_ITS_PLACE.search(text):
            for form in self._lists:
                text = re.sub(form, VALUE, text)
        return text

    def singles_out(self, text: str) -> bool:
        """Whether a text that has no lists names a label that would mend the bug."""
        return any(name.search(text) for name in self._right)


def _lists(value: Sketch) -> Iterator[str]:
    if value.kind == "table" and value.columns:
        yield _list(value.columns, value.shape[-1] if value.shape else 0)
    if len(value.labels) > 1:
        yield _list(value.labels, value.rows or 0)


def _list(names: Sequence[str], total: int) -> str:
    """Matches the names in their own order: all of them, or the first ones and how many more there are."""
    first = [rf"[{_QUOTES}]{re.escape(shown_name(name))}[{_QUOTES}]" for name in names[:MAX_LISTED_NAMES]]
    if total == 1:
        return rf"(?<=only the column ){first[0]}"
    return "(?:,? and |, )".join(first + [r"[\d,]+ more"] * (total > len(first)))


def _put_in(secret: Secret, names: set[str]) -> Iterator[str]:
    """The texts and the data's names that a fix puts in place of others."""
    for old, new in (pair for change in secret.changes for pair in change.replacements):
        for token in new if old else ():
            is_text = token[0] in _QUOTES and any(was[0] in _QUOTES for was in old)
            if token not in old and (is_text or (token.strip(_QUOTES) in names and not token.isdecimal())):
                yield token.strip(_QUOTES)


def _near(sought: str, names: set[str]) -> list[str]:
    """The names that the student may have meant, which holds where no fix is known too."""
    close = get_close_matches(sought.lower(), {name.lower() for name in names}, cutoff=0.75)
    return [name for name in names if name.lower() in close and not name.isdecimal()]


def _alone(name: str) -> re.Pattern[str]:
    """Matches the name in quotes, or bare where it is no everyday word."""
    forms = "|".join(map(re.escape, {name, shown_name(name)}))
    is_everyday = name.lower().removesuffix("s") in english().function_words | english().common_words
    bare = "" if is_everyday or len(name) < 3 else rf"|(?<![\w`])(?:{forms})(?![\w`])"
    return re.compile(rf"[{_QUOTES}](?:{forms})[{_QUOTES}]{bare}")
