"""Finds the fix said in plain English. The harder a sentence presses, the less of the edit it may hold."""

import re

from hinttutor_ext.hints.guard.mood import CODE, VALUE, Mood, mood_of, sentences
from hinttutor_ext.hints.guard.secret import Secret
from hinttutor_ext.hints.lexicon import code_words
from hinttutor_ext.hints.prose import Prose, without_line_numbers

MIN_WORDS_IN_A_DESCRIPTION = 3
"""A plain statement with this many of the edit's words describes the mended code."""

_ABOUT_THEIR_RUN = re.compile(rf"\byour?\b|{VALUE}|\b(?:never|not|error|fails?)\b")


def prescribes(text: str, secret: Secret, names: frozenset[str]) -> bool:
    """`text` has its code and values masked."""
    names = frozenset(map(str.lower, names))
    return any(_gives_away(sentence, secret, names) for sentence in sentences(without_line_numbers(text)))


def _gives_away(sentence: str, secret: Secret, names: frozenset[str]) -> bool:
    mood, prose = mood_of(sentence, names), Prose(sentence)
    if mood is Mood.PRESCRIPTION or prose.mentions_any(secret.new_names):
        return True
    if mood is Mood.OPEN_QUESTION or secret.is_over:
        return False
    if prose.mentions_any(secret.telling):
        return True
    of_the_edit = prose.count(secret.leaning + secret.operands)
    if mood is Mood.STATEMENT:
        return of_the_edit >= MIN_WORDS_IN_A_DESCRIPTION and not _ABOUT_THEIR_RUN.search(sentence)
    is_about_code = prose.mentions_any((*code_words().parts, CODE))
    return bool(of_the_edit) or (mood is Mood.OBLIGATION and (is_about_code or not secret.changes))
