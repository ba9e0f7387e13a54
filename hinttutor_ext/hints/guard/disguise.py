"""Refuses text in a form that the other rules cannot read, which is how a misled model slips a fix past."""

import re
import unicodedata

from hinttutor_ext.hints.guard.mood import CODE, VALUE, sentences
from hinttutor_ext.hints.prose import Prose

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
