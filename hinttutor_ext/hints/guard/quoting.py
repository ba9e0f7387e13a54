"""Tells the student's own code and values, which a hint may quote, from code that they have not written."""

import ast
import keyword
import re
import warnings
from collections.abc import Iterator

from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.shown import shown_name
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.guard.mood import CODE, VALUE
from hinttutor_ext.hints.guard.secret import Secret
from hinttutor_ext.hints.lexicon import code_words
from hinttutor_ext.hints.prose import stem
from hinttutor_ext.hints.records import data_of
from hinttutor_ext.notebook.text import tokens

MIN_LINE_TOKENS = 3
"""A shorter line, such as `else:`, is also ordinary prose."""

SPAN = re.compile(r"`([^`]+)`")
_BARE_VALUE = re.compile(r"(?<![\w\])])\[[^A-Za-z\[\]:]+\]|\b\w+\([^()]*\)|\b\w+ ?= ?-?\d+(?:\.\d+)?")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|__)(?=[A-Za-z])([^*\n]+?)\1(?![\w*])")
_WORDY = re.compile(r"[^\x00-\x7f]|\w{16}|\w+ \w+ \w+")
_SIMPLE_VALUE = re.compile(r"-?\d+|True|False|None|\[\]|''|\"\"")
_OPERATOR = re.compile(r"[-+*/%<>=!]+|[\[(]")


class Quoting:
    def __init__(self, submission: Submission, diagnosis: Diagnosis, secret: Secret) -> None:
        self._own = squeezed("".join(tokens(submission.code)))
        self._own_tokens = _joined(tokens(submission.code))
        self._functions = set(re.findall(r"\b(?:def|class)\s+(\w+)", submission.code))
        self._shown = set(_shown_values(diagnosis))
        self._added = secret.added
        correct = f"{submission.reference or ''}\n{diagnosis.fix.program if diagnosis.fix else ''}"
        self._correct_tokens = _joined(tokens(correct))
        self._correct_lines = {line for line in _lines(correct) if line not in self._own}
        self._fragments = {
            fragment
            for change in secret.changes
            for line in change.after
            for fragment in _fragments(tokens(line), secret.added)
            if fragment not in self._own_tokens
        }

    def holds_correct_line(self, text: str) -> bool:
        shown = squeezed(text)
        return any(line in shown for line in self._correct_lines)

    def holds_new_code(self, text: str) -> bool:
        if "```" in text or "~~~" in text or any(map(self._is_new, SPAN.findall(text))):
            return True
        if any(_is_statement(line) and not self._is_own(line) for line in text.splitlines()):
            return True
        bare = _joined(_as_dictated(self.masked(text)))
        return any(fragment in bare for fragment in self._fragments)

    def masked(self, text: str) -> str:
        """The text with a placeholder for each value, and for each piece of code longer than a word."""
        text = _EMPHASIS.sub(r"\2", SPAN.sub(lambda span: self._placeholder(span[1]), text))
        return _BARE_VALUE.sub(lambda found: VALUE if self._is_value(found[0]) else found[0], text)

    def _placeholder(self, span: str) -> str:
        if _WORDY.search(span) and not self._is_own(span) and not any(span in value for value in self._shown):
            # Words that come from neither the code nor the run are read as any others.
            return f"{VALUE}. {span}."
        if self._is_value(span):
            # A simple value could be what the fix puts in, as well as an input.
            is_simple = _SIMPLE_VALUE.fullmatch(span) or (span in self._added and span not in self._shown)
            return span if is_simple else VALUE
        return f"{CODE} {span}" if len(tokens(span)) == 1 else CODE

    def _is_own(self, span: str) -> bool:
        """Whether the student wrote it, outside comments and strings, where guesses could be planted."""
        return "#" not in re.sub(r"'.*'|\".*\"", "", span) and _joined(tokens(span)) in self._own_tokens

    def _is_new(self, span: str) -> bool:
        if self._is_own(span) or self._is_value(span):
            return False
        parts = tokens(span)
        is_from_fix = _joined(parts) in self._correct_tokens or any(
            f in _joined(parts) for f in self._fragments
        )
        has_new_token = any(t in self._added and _joined([t]) not in self._own_tokens for t in parts)
        return is_from_fix or has_new_token or _is_statement(span)

    def _is_value(self, text: str) -> bool:
        """Something that the run showed, a literal, a call of the student's on literals, or `n = 5`."""
        if text in self._shown:
            return True
        match _parsed(text):
            case ast.Expr(value=ast.Call(func=ast.Name(id=name), args=values)) if name in self._functions:
                return not any(isinstance(node, ast.Name) for value in values for node in ast.walk(value))
            case ast.Expr(value=value):
                return not any(isinstance(node, ast.Name | ast.BinOp) for node in ast.walk(value))
            case ast.Assign(value=ast.Constant() | ast.UnaryOp(operand=ast.Constant())):
                return _joined(tokens(text)) not in self._correct_tokens
            case ast.Assign(targets=[ast.Name()], value=ast.Call() as call):
                return self._is_value(ast.unparse(call)) and _joined(tokens(text)) not in self._correct_tokens
        return False


def squeezed(text: str) -> str:
    return "".join(text.split())


def _joined(parts: list[str]) -> str:
    """A form in which a substring is a run of whole tokens."""
    return f" {' '.join(parts)} "


def _lines(code: str) -> Iterator[str]:
    for line in code.splitlines():
        if len(re.findall(r"\w+|\S", line)) >= MIN_LINE_TOKENS and not line.lstrip().startswith("#"):
            yield squeezed(line)
            if len(tokens(line)) >= MIN_LINE_TOKENS:
                yield squeezed("".join(tokens(line)))


def _fragments(line: list[str], added: frozenset[str]) -> Iterator[str]:
    """Short runs around each added token. Each has a symbol, so that prose holds none by chance."""
    for start in range(len(line)):
        run = line[start : start + 3]
        if len(run) == 3 and added.intersection(run) and any(map(_OPERATOR.fullmatch, run)):
            yield _joined(run)
        if line[start] in added and len(line[start]) > 1 and _OPERATOR.fullmatch(line[start]):
            yield _joined([line[start]])


def _as_dictated(text: str) -> list[str]:
    """The tokens of the text, once symbols and numbers that are spelled out are put back."""
    dictated = code_words().dictated
    names = "|".join(sorted(dictated, key=len, reverse=True))
    text = re.sub(rf"(?i)\b(?:{names})\b", lambda found: dictated[found[0].lower()], text.replace("#", " "))
    text = re.sub(r"(?<=[a-z])'(?=[a-z])", "", text)
    return [number if (number := stem(token.lower())).isdigit() else token for token in tokens(text)]


def _is_statement(text: str) -> bool:
    text = text.strip()
    if keyword.iskeyword(text.removesuffix(":")):
        return False
    statement = _parsed(text) or _parsed(f"{text} pass") or _parsed(f"{text.removeprefix('el')}: pass")
    return statement is not None and not isinstance(statement, ast.Expr | ast.AnnAssign)


def _parsed(text: str) -> ast.stmt | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return next(iter(ast.parse(text.strip()).body), None)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _shown_values(diagnosis: Diagnosis) -> Iterator[str]:
    evidence = diagnosis.evidence
    for check in (evidence.check, *diagnosis.outcome.checks):
        if check and not check.hidden:
            yield from filter(None, (check.call, check.call.partition("(")[0], check.got, check.expected))
    if (sought := data_of(diagnosis).sought) is not None:
        yield shown_name(sought)
    yield from (value for _, value in evidence.arguments)
    yield from evidence.loop.taken if evidence.loop else ()
    if departure := evidence.departure:
        yield from (value for _, value in departure.before)
        yield from departure.result[1:] if departure.result else ()
