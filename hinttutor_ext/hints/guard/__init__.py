"""Refuses any text that gives away the fix or a hidden check, or says more than its level allows."""

import ast
import re
import unicodedata
import warnings

from hinttutor_ext.diagnosis.changes import changed_lines
from hinttutor_ext.diagnosis.code.listing import last_line
from hinttutor_ext.diagnosis.records import SURE, Diagnosis
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.catalog import template_of
from hinttutor_ext.hints.causes import explain_cause
from hinttutor_ext.hints.guard.labels import Labels
from hinttutor_ext.hints.guard.mood import CODE, VALUE, sentences
from hinttutor_ext.hints.guard.quoting import Quoting, squeezed
from hinttutor_ext.hints.guard.secret import prescribes, secret_of
from hinttutor_ext.hints.prose import Prose, named_lines, without_line_numbers
from hinttutor_ext.hints.records import CLASS_LEVEL, LINE_LEVEL, data_of
from hinttutor_ext.notebook.text import parse, tokens

MAX_CHARACTERS = 2000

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

_LITERAL = re.compile(r"""\w+\([^()]+\)|\[[^\[\]]+\]|\([^()]+,[^()]*\)|"[^"]{3,}"|'[^']{3,}'|\d[\d.]*\d""")
_THE_REGION = re.compile(r"((?:cause|trouble) (?:is|seems to be|may be)) in the loop on lines \d+ to \d+")
_BLAME = re.compile(
    r"(?i)\b(?:(?:look|focus|check|examine|read)\w* (?:\w+ ){0,3}lines? \d"
    r"|bug|mistake|problem|wrong|fault|error|trouble|issue|cause|culprit)"
)


class Guard:
    def __init__(
        self, submission: Submission, diagnosis: Diagnosis, level: int, *, points_at_bug: bool = True
    ) -> None:
        """`points_at_bug` is false for a reply, which may name a line that the student brought up."""
        self._submission, self._diagnosis, self._level = submission, diagnosis, level
        self._points_at_bug = points_at_bug
        self._secret = secret_of(submission, diagnosis)
        self._quoting = Quoting(submission, diagnosis, self._secret)
        self._labels = Labels(diagnosis, self._secret)
        self._hidden = _hidden_values(submission, diagnosis)
        self._names = frozenset(token for token in tokens(submission.code) if token.isidentifier())
        self._class_names = template_of(diagnosis.pattern).names

    def refusal(self, text: str) -> str | None:
        """Why the student must not see `text`, in words that say nothing of the fix; None if they may."""
        if len(text) > MAX_CHARACTERS:
            return "It is too long."
        if self._quoting.holds_correct_line(text):
            return "It holds code that the student has not written."
        text = text.replace(explain_cause(self._diagnosis), "")
        for check in filter(None, (self._diagnosis.evidence.check, *self._diagnosis.outcome.checks)):
            if check.difference and not check.hidden:  # The panel has shown it already.
                text = re.sub(f"(?i){re.escape(check.difference)}", f"it gives {VALUE}", text)
        text = self._labels.without_lists(text)
        return self._leak(text) or self._overstep(text)

    def _leak(self, text: str) -> str | None:
        if self._quoting.holds_new_code(text):
            return "It holds code that the student has not written."
        if _shows_any(text, self._hidden):
            return "It uses a value that the student has not been shown."
        if self._labels.singles_out(text):
            return "It holds code that the student has not written."
        masked = self._quoting.masked(text)
        if _is_disguised(masked, " ".join(self._names)):
            return "It is not in plain English."
        masked = _THE_REGION.sub(r"\1 there", masked)  # Else it would be read as where a line belongs.
        for name in self._class_names:
            masked = re.sub(rf"(?i)\b{'[- ]'.join(map(re.escape, name.split()))}\b", "this kind", masked)
        if prescribes(masked, self._secret, self._names, is_hint=self._points_at_bug):
            return "It tells the student what to change, or what the code should do."
        return None

    def _overstep(self, text: str) -> str | None:
        if self._diagnosis.status == "syntax_error" or not self._points_at_bug:
            return None
        if self._level < LINE_LEVEL and _pinpoints(text, self._diagnosis):
            return "It points at one line, which is too much for a first hint."
        if self._level < CLASS_LEVEL and Prose(self._quoting.masked(text)).mentions_any(self._class_names):
            return "It names the kind of bug, which is too much at this level."
        if self._level >= LINE_LEVEL and _misdirects(text, self._submission, self._diagnosis):
            return "It points at another line than the one that it should be about."
        return None


def _is_disguised(text: str, context: str) -> bool:
    """Whether a text, with its code and values masked, is anything but plain English.

    What `context` holds, such as the student's names, is plain.
    """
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


def _pinpoints(text: str, diagnosis: Diagnosis) -> bool:
    """Whether it names a single line, or quotes the one with the bug."""
    if any(len(lines) == 1 for lines in named_lines(text)):
        return True
    code = diagnosis.place.code.removesuffix(":") if diagnosis.place else ""
    return len(tokens(code)) > 2 and squeezed(code) in squeezed(text)


def _misdirects(text: str, submission: Submission, diagnosis: Diagnosis) -> bool:
    """Whether it names lines, and none that the fix changes or that the error came from.

    It may ask how a neighbour in the same block runs, so long as it does not send the student there.
    """
    named = named_lines(text)
    if not (named and diagnosis.place and (diagnosis.fix or diagnosis.basis in SURE)):
        return False
    changes = diagnosis.fix.changes if diagnosis.fix else ()
    in_program = changed_lines(changes)
    if (error := diagnosis.outcome.first_error) and error.line:
        in_program.add(error.line)
    if not _BLAME.search(text):
        in_program |= _governed_with(changed_lines(changes), submission.code)
    right = {diagnosis.place.line, *(submission.locate(line)[1] for line in in_program)}
    return not any(line in lines for lines in named for line in right)


def _governed_with(lines: set[int], code: str) -> set[int]:
    """The tests and loops that decide whether these lines run, and the lines that they decide for."""
    with warnings.catch_warnings(action="ignore"):
        module = parse(code) or ast.Module([], [])
    blocks = [node for node in ast.walk(module) if isinstance(node, ast.If | ast.For | ast.While)]
    spans = [range(block.lineno, last_line(block) + 1) for block in blocks]
    headers = {span.start for span in spans if lines.intersection(span)}
    return headers.union(*(span for span in spans if span.start in lines))


def _hidden_values(submission: Submission, diagnosis: Diagnosis) -> list[re.Pattern[str]]:
    """The calls and literals that only hidden checks hold. One digit or `True` could come from anywhere."""
    hidden = [check.source for check in submission.checks if check.hidden]
    visible = [submission.code, submission.task, *(c.source for c in submission.checks if not c.hidden)]
    for result in filter(None, (diagnosis.evidence.check, *diagnosis.outcome.checks)):
        shown = f"{result.call} {result.expected or ''} {result.got or ''}"
        (hidden if result.hidden else visible).append(shown)
    if diagnosis.evidence.check:
        visible.append(repr(diagnosis.evidence))
    visible.append(repr(data_of(diagnosis)))
    known = squeezed(" ".join(visible)).replace('"', "'")
    values = {value.strip("'\"") for source in hidden for value in _literals(source)}
    return [
        re.compile(r"(?<!\w)" + r"\s*".join(map(re.escape, re.findall(r"\w+|\S", value))) + r"(?!\w)")
        for value in (value.replace('"', "'") for value in values)
        if squeezed(value) not in known
    ]


def _shows_any(text: str, values: list[re.Pattern[str]]) -> bool:
    text = without_line_numbers(text).replace('"', "'")
    return any(value.search(text) for value in values)


def _literals(source: str) -> set[str]:
    """The literals and calls in the source, outer ones and those inside them."""
    found = set(_LITERAL.findall(source))
    inner = (
        value[value.find("(") + 1 : -1] if value[-1] == ")" else value[1:-1]
        for value in found
        if value[-1] in ")]"
    )
    return found.union(*map(_literals, inner))
