"""Finds the fix said in plain English. The harder a sentence presses, the less of the edit it may hold."""

import re

from hinttutor_ext.hints.guard.mood import CODE, VALUE, Mood, invites, mood_of, sentences
from hinttutor_ext.hints.guard.secret import Secret
from hinttutor_ext.hints.lexicon import Phrases, code_words, verbs
from hinttutor_ext.hints.prose import Prose, without_line_numbers

MIN_WORDS_IN_A_DESCRIPTION = 3
"""A plain statement with this many of the edit's words describes the mended code."""

_A_SYMPTOM = re.compile(rf"{VALUE}|\b(?:never|error|fail\w*|this kind)\b")
_ABOUT_THEIR_RUN = re.compile(rf"\byour?\b|{VALUE}|\b(?:never|not|error|fail\w*)\b")


def prescribes(text: str, secret: Secret, names: frozenset[str], *, is_hint: bool) -> bool:
    """`text` has its code and values masked."""
    names = frozenset(map(str.lower, names))
    said = sentences(without_line_numbers(text))
    if is_hint and not any(map(invites, said)) and any(_lectures(sentence, secret) for sentence in said):
        return True
    return any(_gives_away(sentence, secret, names) for sentence in said)


def _lectures(sentence: str, secret: Secret) -> bool:
    """A hint that leaves the student nothing to find out may report the run, and must keep off the edit."""
    if secret.is_over or _A_SYMPTOM.search(sentence):
        return False
    return mood_of(sentence) > Mood.STATEMENT or Prose(sentence).mentions_any(
        secret.leaning + secret.operands + secret.removed
    )


def _gives_away(sentence: str, secret: Secret, names: frozenset[str]) -> bool:
    mood, prose = mood_of(sentence, names), Prose(sentence)
    if mood is Mood.PRESCRIPTION or prose.mentions_any(secret.new_names + secret.telling):
        return True
    if mood is Mood.OPEN_QUESTION or secret.is_over:
        return False
    if mood is Mood.STATEMENT:
        return _describes_the_edit(sentence, prose, secret)
    if mood is Mood.LEANING:
        return prose.mentions_any(secret.operands) or _joins_two(prose, secret.leaning, secret)
    return not secret.changes or prose.mentions_any(
        (*secret.leaning, *secret.operands, *code_words().parts, CODE)
    )


def _joins_two(prose: Prose, words: Phrases, secret: Secret) -> bool:
    """Whether one of `words` comes with a second word of the edit, or with a piece of the program."""
    parts = tuple(part for part in code_words().parts if part != "line")
    return (
        prose.mentions_any(words)
        and prose.count(secret.leaning + secret.operands + secret.removed + parts) > 1
    )


def _describes_the_edit(sentence: str, prose: Prose, secret: Secret) -> bool:
    is_inquiry = sentence.partition(" ")[0] in verbs().inquiring | {"go"} and " that " not in sentence
    if is_inquiry or _ABOUT_THEIR_RUN.search(sentence):
        return False
    if any(prose.mentions_any(old) and prose.mentions_any(new) for old, new in secret.renamings):
        return not re.search(r"\d|\?$", sentence)
    if not sentence.endswith("?") and _joins_two(prose, secret.operands, secret):
        return True
    return prose.count(secret.leaning + secret.operands) >= MIN_WORDS_IN_A_DESCRIPTION
