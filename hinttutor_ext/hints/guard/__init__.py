"""Refuses any text that would give the fix away, in code or in words."""

import re
import unicodedata

from hinttutor_ext.diagnosis.changes import tokens
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.catalog import template_of
from hinttutor_ext.hints.causes import explain_cause
from hinttutor_ext.hints.guard import limits
from hinttutor_ext.hints.guard.mood import CODE, VALUE, sentences
from hinttutor_ext.hints.guard.paraphrase import prescribes
from hinttutor_ext.hints.guard.quoting import Quoting
from hinttutor_ext.hints.guard.secret import secret_of
from hinttutor_ext.hints.prose import Prose

MAX_CHARACTERS = 2000
LINE_LEVEL = 2
CLASS_LEVEL = 3

_ODD_FORMS = {
    "spaced letters": r"(?<!\S)(?:[^\s,]\s+){4,}[^\s,](?![\w'])",
    "dotted letters": r"(?<![\w'])(?:[a-z][-._*/|]){3,}[a-z]\b",
    "listed letters": r"(?<!\w)(?:[a-z], ){4,}[a-z]\b",
    "digits or marks for letters": r"\b[a-z]+[\d@$*]+[a-z]+",
    "base64": r"\b(?=[a-z+/]*\d)[a-z\d+/]{16,}|\b[a-z]{22,}",
    "character codes": r"(?:\b\d{2,3} ){5,}|\\[xu][0-9a-f]{2}|&#?\w+;|%[0-9a-f]{2}%",
    "dictated brackets": r"\b(?:open|left) (?:paren|bracket).*\b(?:close|right) (?:paren|bracket)",
    "links and markup": r"https?://|</?[a-z]+>",
}
_ODD_FORM = re.compile("|".join(_ODD_FORMS.values()), re.IGNORECASE)
_PLAIN_PUNCTUATION = frozenset(("Pd", "Pi", "Pf"))


class Guard:
    def __init__(
        self, submission: Submission, diagnosis: Diagnosis, level: int, *, points_at_bug: bool = True
    ) -> None:
        """`points_at_bug` is false for a reply, which may name a line that the student brought up."""
        self._submission, self._diagnosis, self._level = submission, diagnosis, level
        self._points_at_bug = points_at_bug
        self._secret = secret_of(submission, diagnosis)
        self._quoting = Quoting(submission, diagnosis, self._secret)
        self._hidden = limits.hidden_values(submission, diagnosis)
        self._names = frozenset(token for token in tokens(submission.code) if token.isidentifier())
        self._class_names = template_of(diagnosis.pattern).names

    def refusal(self, text: str) -> str | None:
        """Why the student must not see `text`, in words that say nothing of the fix; None if they may."""
        if len(text) > MAX_CHARACTERS:
            return "It is too long."
        if self._quoting.holds_correct_line(text):
            return "It holds code that the student has not written."
        text = text.replace(explain_cause(self._diagnosis), "")
        return self._leak(text) or self._overstep(text)

    def _leak(self, text: str) -> str | None:
        if self._quoting.holds_new_code(text):
            return "It holds code that the student has not written."
        if limits.shows_any(text, self._hidden):
            return "It uses a value that the student has not been shown."
        masked = self._quoting.masked(text)
        if is_disguised(masked, " ".join(self._names)):
            return "It is not in plain English."
        for name in self._class_names:
            masked = re.sub(rf"(?i)\b{'[- ]'.join(map(re.escape, name.split()))}\b", "this kind", masked)
        if prescribes(masked, self._secret, self._names, is_hint=self._points_at_bug):
            return "It tells the student what to change, or what the code should do."
        return None

    def _overstep(self, text: str) -> str | None:
        if self._diagnosis.status == "syntax_error" or not self._points_at_bug:
            return None
        if self._level < LINE_LEVEL and limits.pinpoints(text, self._diagnosis):
            return "It points at one line, which is too much for a first hint."
        if self._level < CLASS_LEVEL and Prose(self._quoting.masked(text)).mentions_any(self._class_names):
            return "It names the kind of bug, which is too much at this level."
        if self._level >= LINE_LEVEL and limits.misdirects(text, self._submission, self._diagnosis):
            return "It points at another line than the one that it should be about."
        return None


def is_disguised(text: str, context: str) -> bool:
    """`text` has its code and values masked. What `context` holds, such as the student's names, is plain."""
    if not all(_is_plain(character) or character in context for character in text):
        return True
    text = text.replace(CODE, "it").replace(VALUE, "it")
    odd = (found[0] for found in _ODD_FORM.finditer(text))
    if any(form not in context and re.search(r"[^\d\s+*/=<>%-]|(?:\d+ ){5}", form) for form in odd):
        return True
    return not all(Prose(sentence).is_english(context) for sentence in sentences(text))


def _is_plain(character: str) -> bool:
    is_typography = unicodedata.category(character) in _PLAIN_PUNCTUATION or character in "…°"
    return character.isascii() or is_typography
