"""Facts about where the bug is, and what kind of line that is."""

import re

from hinttutor_ext.diagnosis.records import Place, Region
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.wording import Facts, quoted
from hinttutor_ext.notebook.text import parse, tokens

_NOWHERE = Place(cell=0, line=0, code="", region=Region("cell", 0, 0))
_USES_A_NAME = re.compile(r"\b(?!True|False|None)[A-Za-z_]")
_LINE_SHAPES = {
    "on_loop": r"^(?:for|while)\b",
    "on_while": r"^while\b",
    "on_condition": r"^(?:if|elif|while)\b",
    "on_return": r"^return\b",
    "sets_an_attribute": r"^[\w.]+\.\w+ ?=[^=]",
    "on_definition": r"^(?:async )?def\b",
}
_FOCUS_SHAPES = {
    "has_range": r"\brange\(",
    "has_slice": r"[\w)\]]\[[^\[\]]*:",
    "has_index": r"[\w)\]]\[[^\[\]:]+\]",
    "has_call": r"\w\(",
    "has_comparison": r"[<>]|[=!]=",
    "has_literal": r"\b(?:\d|True|False|None)|['\"]",
    "has_text": r"['\"]",
    "has_logic": r"\b(?:and|or)\b|[&|]",
    "is_annotation": r"^[\w.]+ ?:[^=]*$",
    "asks_for_a_member": r"^(?!.*\bfor\b).*\bin\b",
    "is_a_mean": r"\.mean\(\)$",
    "has_print": r"\bprint\(",
}


def place_facts(submission: Submission, known: Place | None, *, on_data: bool) -> Facts:
    place = known or _NOWHERE
    line = line_in_cell(submission, place, place.line) if known else None
    function = place.region.function
    code = place.code.removesuffix(":").rstrip()
    # A lone name or literal says too little of the line to ask what it does.
    is_atom = len(tokens(place.expression or "")) == 1
    part = None if is_atom else expression_of(place)
    focus, value = part or code, part or _value_of(place.code)
    if on_data and value and len(tokens(value)) > 1 and not place.code.endswith(":"):
        focus = value  # Nearly every line of data work is an assignment, and its target is not the point.
    if sum(map(focus.count, "([{")) != sum(map(focus.count, ")]}")) and not parse(focus):
        focus = value = ""  # It goes on in another line.
    return {
        "line": line,
        "this_line": f"line {place.line}" if known else None,
        "where": line or "your code",
        "within": f"on {line}" if line else "in your code",
        "region": _region(submission, place) if known else None,
        "function": quoted(function),
        "owner": quoted(function) or "your code",
        "code": quoted(code),
        "atom": quoted(place.expression) if is_atom else None,
        "focus": quoted(focus),
        # A chain of methods is often too long to quote.
        "step": quoted(focus) or "that step",
        "spot": line and (f"{quoted(focus)} on {line}" if quoted(focus) else line),
        "value": quoted(value) if value and _USES_A_NAME.search(value) else None,
        "condition": quoted(_value_of(place.code))
        if re.match(_LINE_SHAPES["on_condition"], place.code)
        else None,
        "variable": quoted(place.variable),
        "in_loop": place.region.kind == "loop",
        "is_whole_body": place.region.kind == "function",
        "is_this_cell": bool(known) and _region(submission, place) == "this cell",
        "tests_a_name": bool(_USES_A_NAME.search(_value_of(place.code) or "")),
        "calls_own": calls_own_function(focus, submission.code),
        "recursive": bool(function) and _calls_itself(submission.code, function),
        **{name: bool(re.search(shape, place.code)) for name, shape in _LINE_SHAPES.items()},
        **{name: bool(re.search(shape, focus)) for name, shape in _FOCUS_SHAPES.items()},
    }


def expression_of(place: Place) -> str | None:
    """The part of the line in question. A function keeps its brackets, lest they seem to be missing."""
    part = place.expression
    if part and place.code.count(part) == 1 and (rest := place.code.partition(part)[2]).startswith("("):
        calls = (part + rest[: found.end()] for found in re.finditer(r"\)", rest))
        return next((call for call in calls if parse(call)), part)
    return part


def calls_own_function(expression: str, program: str) -> bool:
    return any(f"def {name}(" in program for name in re.findall(r"(\w+)\(", expression))


def line_in_cell(submission: Submission, place: Place, line: int) -> str:
    label = submission.cells[place.cell].label
    return f"line {line} of {label}" if label else f"line {line}"


def is_wide(submission: Submission, place: Place) -> bool:
    """Whether the region has a second line of code, so that to point at it gives no line away."""
    lines = submission.cells[place.cell].source.split("\n")[place.region.first - 1 : place.region.last]
    return sum(bool(tokens(line)) for line in lines) > 1


def _region(submission: Submission, place: Place) -> str:
    region, label = place.region, submission.cells[place.cell].label
    owner = quoted(region.function) or label or "this cell"
    has_numbers = is_wide(submission, place)
    span = f"lines {region.first} to {region.last}"
    phrase = {
        "loop": f"the loop on {span}" if has_numbers else None,
        "branches": f"the `if` statement on {span}" if has_numbers else None,
        "start": f"the first part of {owner}",
        "end": f"the last part of {owner}",
    }.get(region.kind) or (f"the function {owner}" if region.function else owner)
    is_a_function = f"\ndef {region.function}(" in "\n" + submission.cells[place.cell].source  # No method.
    names_the_cell = label in phrase or (owner in phrase and (owner in label or is_a_function))
    return phrase if names_the_cell else f"{phrase} in {label}"


def _value_of(code: str) -> str | None:
    """The expression that a simple line works out."""
    found = re.fullmatch(
        r"(?:if|elif|while) ?(.+):|for .+? in (.+):|return (.+)|[\w.\[\]]+ ?= ?([^=].*)", code
    )
    return next(filter(None, found.groups())).strip() if found else None


def _calls_itself(code: str, function: str | None) -> bool:
    name = re.escape(function or "")
    body = re.search(rf"^( *)(?:async )?def {name}\(.*\n((?:\1[ \t].*\n|\s*\n)*)", code, re.MULTILINE)
    return bool(body and re.search(rf"(?<![\w.])(?:self\.)?{name}\(", body[2]))
