"""What a hint may not say yet at its level, or at all because it belongs to a hidden check."""

import ast
import re
import warnings

from hinttutor_ext.diagnosis.changes import tokens
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.edits import changed_lines
from hinttutor_ext.hints.guard.quoting import squeezed
from hinttutor_ext.hints.prose import named_lines, without_line_numbers

_LITERAL = re.compile(r"""\w+\([^()]+\)|\[[^\[\]]+\]|\([^()]+,[^()]*\)|"[^"]{3,}"|'[^']{3,}'|\d[\d.]*\d""")
_BLAME = re.compile(
    r"(?i)\b(?:(?:look|focus|check|examine|read)\w* (?:\w+ ){0,3}lines? \d"
    r"|bug|mistake|problem|wrong|fault|error|trouble|issue|cause|culprit)"
)


def pinpoints(text: str, diagnosis: Diagnosis) -> bool:
    """Whether it names a single line, or quotes the one with the bug."""
    if any(len(lines) == 1 for lines in named_lines(text)):
        return True
    code = diagnosis.place.code.removesuffix(":") if diagnosis.place else ""
    return len(tokens(code)) > 2 and squeezed(code) in squeezed(text)


def misdirects(text: str, submission: Submission, diagnosis: Diagnosis) -> bool:
    """Whether it names lines, and none that the proven fix changes or that the error came from.

    It may ask how a neighbour in the same block runs, so long as it does not send the student there.
    """
    named = named_lines(text)
    if not (named and diagnosis.fix and diagnosis.place):
        return False
    in_program = changed_lines(diagnosis.fix.changes)
    if (error := diagnosis.outcome.first_error) and error.line:
        in_program.add(error.line)
    if not _BLAME.search(text):
        in_program |= _governed_with(changed_lines(diagnosis.fix.changes), submission.code)
    right = {diagnosis.place.line, *(submission.locate(line)[1] for line in in_program)}
    return not any(line in lines for lines in named for line in right)


def _governed_with(lines: set[int], code: str) -> set[int]:
    """The tests and loops that decide whether these lines run, and the lines that they decide for."""
    try:
        with warnings.catch_warnings(action="ignore"):
            blocks = [
                node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.If | ast.For | ast.While)
            ]
    except SyntaxError:
        return set()
    spans = [range(block.lineno, (block.end_lineno or block.lineno) + 1) for block in blocks]
    headers = {span.start for span in spans if lines.intersection(span)}
    return headers.union(*(span for span in spans if span.start in lines))


def hidden_values(submission: Submission, diagnosis: Diagnosis) -> list[re.Pattern[str]]:
    """The calls and literals that only hidden checks hold. One digit or `True` could come from anywhere."""
    hidden = [check.source for check in submission.checks if check.hidden]
    visible = [submission.code, submission.task, *(c.source for c in submission.checks if not c.hidden)]
    for result in filter(None, (diagnosis.evidence.check, *diagnosis.outcome.checks)):
        (hidden if result.hidden else visible).append(
            f"{result.call} {result.expected or ''} {result.got or ''}"
        )
    if diagnosis.evidence.check:
        visible.append(repr(diagnosis.evidence))
    known = squeezed(" ".join(visible)).replace('"', "'")
    values = {value.strip("'\"") for source in hidden for value in _literals(source)}
    return [
        re.compile(r"(?<!\w)" + r"\s*".join(map(re.escape, re.findall(r"\w+|\S", value))) + r"(?!\w)")
        for value in (value.replace('"', "'") for value in values)
        if squeezed(value) not in known
    ]


def shows_any(text: str, values: list[re.Pattern[str]]) -> bool:
    text = without_line_numbers(text).replace('"', "'")
    return any(value.search(text) for value in values)


def _literals(source: str) -> set[str]:
    """Outer ones and those inside them."""
    found = set(_LITERAL.findall(source))
    inner = (
        value[value.find("(") + 1 : -1] if value[-1] == ")" else value[1:-1]
        for value in found
        if value[-1] in ")]"
    )
    return found.union(*map(_literals, inner))
