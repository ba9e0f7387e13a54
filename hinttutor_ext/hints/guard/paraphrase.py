"""Finds the fix said in plain English. The harder a sentence presses, the less of the edit it may hold."""

import re

from hinttutor_ext.hints.guard.mood import CODE, VALUE, Mood, mood_of, sentences
from hinttutor_ext.hints.guard.secret import Secret
from hinttutor_ext.hints.lexicon import code_words, verbs
from hinttutor_ext.hints.prose import Prose, without_line_numbers

MIN_WORDS_IN_A_DESCRIPTION = 3
"""A plain statement with this many of the edit's words describes the mended code."""

_ABOUT_THEIR_RUN = re.compile(rf"\byour?\b|{VALUE}|\b(?:never|not|error|fail\w*)\b")


def prescribes(text: str, secret: Secret, names: frozenset[str]) -> bool:
    """`text` has its code and values masked."""
    names = frozenset(map(str.lower, names))
    return any(_gives_away(sentence, secret, names) for sentence in sentences(without_line_numbers(text)))


def _gives_away(sentence: str, secret: Secret, names: frozenset[str]) -> bool:
    mood, prose = mood_of(sentence, names), Prose(sentence)
    if mood is Mood.PRESCRIPTION or prose.mentions_any(secret.new_names + secret.telling):
        return True
    if mood is Mood.OPEN_QUESTION or secret.is_over:
        return False
    if mood is Mood.STATEMENT:
        return _describes_the_edit(sentence, prose, secret)
    if prose.mentions_any(secret.leaning + secret.operands):
        return True
    return mood is Mood.OBLIGATION and (prose.mentions_any((*code_words().parts, CODE)) or not secret.changes)


def _describes_the_edit(sentence: str, prose: Prose, secret: Secret) -> bool:
    is_inquiry = sentence.partition(" ")[0] in verbs().inquiring | {"go"} and " that " not in sentence
    if is_inquiry or _ABOUT_THEIR_RUN.search(sentence):
        return False
    if any(prose.mentions_any(old) and prose.mentions_any(new) for old, new in secret.renamings):
        return not re.search(r"\d|\?$", sentence)
    return prose.count(secret.leaning + secret.operands) >= MIN_WORDS_IN_A_DESCRIPTION
