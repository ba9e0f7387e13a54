"""The single repairs that may mend a syntax error, each with the cause that it would show."""

import keyword
import re
import string
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from hinttutor_ext.diagnosis.code.names import BUILTINS
from hinttutor_ext.diagnosis.places import code_of
from hinttutor_ext.diagnosis.records import Cause

_LINES_LOOKED_BACK = 4
_LONGEST_LINE_MENDED = 300
"""Each token gives a copy of the line, so the work grows with the square of its length."""
_MAX_GAPS = 60

_OPENS_BLOCK = re.compile(r"\s*(if|elif|else|for|while|def|class|try|except|finally|with|async)\b")
_WORDS = re.compile(r"(?:\b(?:print|input)\(|= ?|\breturn )([A-Za-z]\w*,? \w[\w ,.!?:]*)(?=\)|$)")
_INDENT_ERRORS = {
    "expected an indented block": "missing_indent",
    "unexpected indent": "surplus_indent",
    "unindent does not match": "unaligned_indent",
    "outside function": "outside_function",
    "outside loop|not properly in loop": "outside_loop",
}
_LOOKALIKES = str.maketrans(
    {"\u2018": "'", "\u2019": "'", "\u201c": '"', "\u201d": '"', "\u2013": "-", "\u2014": "-", "\u2212": "-"}
    | {"\u00a0": " ", "\u202f": " ", "\u3000": " ", "\u200b": "", "\ufeff": "", "\u00d7": "*", "\u00f7": "/"}
    | {"\u2264": "<=", "\u2265": ">=", "\u2260": "!="}
    | {"\uff08": "(", "\uff09": ")", "\uff0c": ",", "\uff1a": ":"}
)
_HABITS: tuple[tuple[str, str, float, str], ...] = (
    (r"(?<![=!<>+\-*/%:])=(?![=<>])", "==", 1.5, "single_equals"),
    (r"=([<>!])", r"\1=", 1, "reversed_signs"),
    (r"([<>=!+\-*/]) +=", r"\1=", 1.2, "split_operator"),
    (r"<>", "!=", 1, "diamond"),
    (r"===", "==", 1, "triple_equals"),
    (r"&&", " and ", 1, "double_ampersand"),
    (r"\|\|", " or ", 1, "double_bar"),
    (r"!(?!=)", "not ", 1.5, "exclamation_mark"),
    (r"(\+|-)\1\s*$", r" \1= 1", 1, "increment"),
    (r"\belse\s*if\b|\belsif\b", "elif", 1, "else_if"),
    (r"\belse(?=\s+[^:\s])", "elif", 1.8, "else_with_condition"),
    (r"\belif(?=\s*:)", "else", 1.2, "bare_elif"),
    (r"\belif\b", "if", 3, "elif_without_if"),
    (r"^(\s*)(?:function |func )?(?=\w+\s*\(.*\)\s*(->.*)?:\s*$)", r"\1def ", 1, "missing_def"),
    (r"^(\s*def \w+)\s*:", r"\1():", 1, "bare_header"),
    (r"^(\s*)print\s+(.*\S)", r"\1print(\2)", 1, "bare_print"),
    (r"^(\s*)(?:int|var|let|float) (?=\w+\s*=)", r"\1", 1.2, "declaration"),
    (r"^(\s*)([^=]+?)\s*=\s*([A-Za-z_]\w*)\s*$", r"\1\3 = \2", 2.5, "reversed_assignment"),
    (r"^(\s*[\w.\[\]]+)\s*:=?\s*", r"\1 = ", 2.2, "colon_assignment"),
    (r"^return\b ?", "", 1.3, "top_level_return"),
    (r"^(\s*return)\s*=", r"\1 ", 1, "assigned_return"),
    (r"\b(global|nonlocal) (\w+)\s*(?=[-+*]?=)", r"\1 \2; \2 ", 1, "assigned_global"),
    (r"\[\]", "()", 1.6, "square_call"),
    (r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]", r"(\1)", 2.6, "square_call"),
    (r"^(\s*)(\d\w*\s*=(?!=))", r"\1_\2", 1.1, "digit_first"),
    (r"(?<![\w.])(\d+(?:\.\d+)?)(?=[A-Za-z])", r"\1 * ", 1.3, "implied_product"),
    (
        r"^(\s*(?:def )?[A-Za-z_]\w*) +([A-Za-z_]\w*\s*(?:[-+*]?=(?!=)|\(.*\):))",
        r"\1_\2",
        1.75,
        "spaced_name",
    ),
    (r"\{\s*$|;\s*$", ":", 1.5, "brace_for_colon"),
)
"""What to look for, what to put in its place, the cost of that, and the key of its cause."""

_Rewrite = tuple[float, Cause, str | dict[int, str]]
"""A cost and a cause, with the new text of the line, or of each line where several change."""


class Repair(NamedTuple):
    cost: float
    line: int
    cause: Cause
    lines: dict[int, str]
    """The new text of each line that changes. No line is added or taken away."""


def repairs_for(text: str, error: SyntaxError) -> Iterator[Repair]:
    """Repairs to the line of the error and those above it: Python often reports the line after the cause."""
    lines = text.split("\n")
    at = min(max(error.lineno or 1, 1), len(lines))
    yield from _odd_characters(lines, at)
    yield from _indents(lines, at, error)
    above = [number for number in range(at - 1, 0, -1) if lines[number - 1].strip()]
    nearby = [at, *(number for number in above[: 3 * _LINES_LOOKED_BACK] if code_of(lines[number - 1]))]
    for distance, number in enumerate(nearby[: _LINES_LOOKED_BACK + 1]):
        if len(lines[number - 1]) > _LONGEST_LINE_MENDED:
            continue
        for family in (_habits, _misused_keywords, _unquoted_text, _punctuation):
            for cost, cause, new in family(lines, number):
                changed = {number: new} if isinstance(new, str) else new
                yield Repair(cost + 0.4 * distance, number, cause, changed)


def _indents(lines: list[str], at: int, error: SyntaxError) -> Iterator[Repair]:
    """Lines that are indented too far, too little, or with tabs among spaces."""
    if len({character for line in lines if line.strip() for character in _indent(line)} & {" ", "\t"}) > 1:
        for width in (4, 8, 2):
            spaced = {
                n: _indent(line).expandtabs(width) + line.lstrip(" \t") for n, line in enumerate(lines, 1)
            }
            yield Repair(0.3, at, Cause("mixed_tabs"), spaced)
    key = next((key for wording, key in _INDENT_ERRORS.items() if re.search(wording, error.msg)), None)
    cost, cause = (0.9, Cause(key)) if key else (2.7, Cause("other_indent"))
    own, above = _indent(lines[at - 1]), [line for line in lines[: at - 1] if code_of(line)]
    levels = [_indent(line) for line in above[::-1]]
    step = min(filter(None, levels), key=len, default="    ")
    for level in sorted(
        dict.fromkeys([*(level + step for level in levels[:1]), *levels]),
        key=lambda x: abs(len(x) - len(own)),
    ):
        for last in _block_ends(lines, at) if level != own else ():
            moved = {
                n: level + lines[n - 1].removeprefix(own) for n in range(at, last + 1) if lines[n - 1].strip()
            }
            yield Repair(cost + 0.1 * (last > at), at, cause, moved)


def _block_ends(lines: list[str], at: int) -> list[int]:
    """The line alone, with what is nested in it, and with the rest of its block."""
    own, ends = len(_indent(lines[at - 1])), [at]
    for deepest_other in (own, own - 1):
        later = (n for n in range(at + 1, len(lines) + 1) if code_of(lines[n - 1]))
        ends.append(next((n - 1 for n in later if len(_indent(lines[n - 1])) <= deepest_other), len(lines)))
    return list(dict.fromkeys(ends))


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _odd_characters(lines: list[str], at: int) -> Iterator[Repair]:
    """Characters from pasted text, which only look like Python's."""
    line = lines[at - 1]
    if odd := next((character for character in line if ord(character) in _LOOKALIKES), None):
        is_quote = odd in "\u2018\u2019\u201c\u201d"
        cause = Cause("curly_quote" if is_quote else "odd_character", {"name": unicodedata.name(odd).lower()})
        yield Repair(0.1, at, cause, {at: line.translate(_LOOKALIKES)})


def _habits(lines: list[str], number: int) -> Iterator[_Rewrite]:
    """Slips of the hand, and habits from other languages."""
    line = lines[number - 1]
    for shape, replacement, cost, key in _HABITS:
        found = list(re.finditer(shape, line))[:4]
        for one in found:
            yield cost, Cause(key), line[: one.start()] + one.expand(replacement) + line[one.end() :]
        if len(found) > 1:
            yield cost + 0.2, Cause(key), re.sub(shape, replacement, line)


def _misused_keywords(lines: list[str], number: int) -> Iterator[_Rewrite]:
    """Keywords that are misspelt, or used as names."""
    line = lines[number - 1]
    for word in dict.fromkeys(re.findall(r"[A-Za-z_]\w*", code_of(line))):
        as_name = re.compile(rf"\b{word}\b")
        if not keyword.iskeyword(word):
            for meant in get_close_matches(word.lower(), keyword.kwlist, 2, 0.65):
                cost = 1.4 if sorted(word.lower()) == sorted(meant) else 1.7
                yield cost, Cause("misspelt_keyword", {"name": word}), as_name.sub(meant, line, 1)
        elif re.search(rf"\b{word}\s*([-+*]?=(?!=)|[,)]|in\b)", line):
            renamed = {
                n: as_name.sub(word + "_", text)
                for n, text in enumerate(lines, 1)
                if not re.match(rf"\s*{word} \w.*:", text)
            }
            yield 1.3, Cause("keyword_as_name", {"name": word}), renamed


def _unquoted_text(lines: list[str], number: int) -> Iterator[_Rewrite]:
    """`print(Hello world)`: several words, of which at least two name nothing in the cell."""
    line, elsewhere = lines[number - 1], "\n".join([*lines[: number - 1], *lines[number:]])
    known = BUILTINS | set(keyword.kwlist) | set(re.findall(r"\w+", elsewhere))
    for text in _WORDS.finditer(line):
        if sum(word not in known for word in re.findall(r"[A-Za-z]\w*", text[1])) > 1:
            yield 1.25, Cause("unquoted_text"), f"{line[: text.start(1)]}{text[1]!r}{line[text.end(1) :]}"


def _punctuation(lines: list[str], number: int) -> Iterator[_Rewrite]:
    """Colons, brackets, quotes and commas that are missing or surplus."""
    line, gaps = lines[number - 1], _gaps(lines[number - 1])
    if gaps and _OPENS_BLOCK.match(line):
        yield 0.8, Cause("missing_colon"), f"{line[: gaps[-1]]}:{line[gaps[-1] :]}"
    yield from _bare_calls(lines, number)
    for rank, gap in enumerate(gaps[::-1]):
        head, mark, tail = line[:gap], line[gap - 1], line[gap:]
        for opening, closing in ("()", "[]", "{}"):
            if line.count(opening) > line.count(closing):
                yield 1.2 + 0.02 * rank, Cause("unclosed_bracket", {"mark": opening}), head + closing + tail
            elif line.count(opening) < line.count(closing) and mark == closing:
                yield 1.4 + 0.02 * rank, Cause("unopened_bracket", {"mark": mark}), head[:-1] + tail
                for other in ")]}":
                    yield 1.1, Cause("mismatched_bracket"), head[:-1] + other + tail
        for quote in "'\"":
            if line.count(quote) % 2:
                yield 1.2 + 0.02 * rank, Cause("unclosed_quote"), head + quote + tail
        yield 2.4, Cause("missing_comma"), f"{head},{tail}"
        yield 2.9, Cause("missing_operator"), f"{head} +{tail}"
        yield 3, Cause("missing_operator"), f"{head} *{tail}"
        if mark in string.punctuation:
            yield 3.2, Cause("stray_mark", {"mark": mark}), head[:-1] + tail


def _bare_calls(lines: list[str], number: int) -> Iterator[_Rewrite]:
    """`len items`: the argument may end at any later gap."""
    line, functions = lines[number - 1], BUILTINS | set(re.findall(r"\bdef (\w+)", "\n".join(lines)))
    for call in re.finditer(r"\b([A-Za-z_]\w*) +(?=([A-Za-z_]\w*|[\d'\"]))", line):
        is_callable = call[1] in functions or line[: call.start()].endswith(".")
        if is_callable and not keyword.iskeyword(call[1]) and not keyword.iskeyword(call[2]):
            ends = [end for end in _gaps(line) if end > call.end() and not line.startswith(tuple("([."), end)]
            for rank, end in enumerate(ends[:8]):
                text = f"{line[: call.end(1)]}({line[call.end() : end]}){line[end:]}"
                yield 1.6 + 0.05 * rank, Cause("bare_call", {"name": call[1]}), text


def _gaps(line: str) -> list[int]:
    """The end of each token, up to the comment."""
    end = len(line) - len(line.lstrip()) + len(code_of(line))
    return [token.end() for token in re.finditer(r"\d+|\w+|\S", line[:end])][-_MAX_GAPS:]
