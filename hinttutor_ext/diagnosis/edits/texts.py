"""Other wording, spacing or capitals in a piece of text."""

import ast
import re
from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches
from functools import lru_cache

from hinttutor_ext.diagnosis.code.names import reads
from hinttutor_ext.diagnosis.code.patches import Patch, operand
from hinttutor_ext.diagnosis.code.phrases import literal_pattern
from hinttutor_ext.diagnosis.context import Edit, EditContext
from hinttutor_ext.diagnosis.costs import Rows
from hinttutor_ext.exercises.shown import show

COST = Rows("texts")

_CHECKS_READ = 4
_CHARACTERS_COMPARED = 200
_LONGEST_SLIP = 3
_KEYS_TRIED = 12


def propose(context: EditContext) -> Iterator[Edit]:
    literals = [node for node in context.find(ast.Constant) if isinstance(node.value, str)]
    for node in literals:
        yield from _unquoted(context, node, str(node.value))
        yield from _reworded(context, node, str(node.value))
        yield from _parted(context, node)
    for text in [*literals, *context.find(ast.JoinedStr)]:
        yield from _as_expected(context, text)
    yield from _ignoring_case(context)
    yield from _other_keys(context, literals)
    for added in (update.value for update in context.find(ast.AugAssign)):
        for separator in dict.fromkeys(new for _, old, new, _ in _slips(context) if not old):
            if not separator.isalnum():
                yield context.replace(
                    "missing_step", COST.separator, added, f"{context.text(added)} + {separator!r}"
                )


def _parted(context: EditContext, node: ast.Constant) -> Iterator[Edit]:
    """Two items of a list with no comma between them, which Python joins into one."""
    if isinstance(context.listing.parent[node], ast.List | ast.Set):
        parted, count = re.subn(r"""(?<=\S)(['"])(\s+['"])""", r"\1,\2", context.text(node))
        if count:
            yield context.replace("wrong_value", COST.comma_between, node, parted)


def _other_keys(context: EditContext, literals: list[ast.Constant]) -> Iterator[Edit]:
    """One key or column in place of another of the same table."""
    for table in context.listing.find(ast.Dict):
        keys = [key.value for key in table.keys if isinstance(key, ast.Constant)][:_KEYS_TRIED]
        for use in literals:
            if use.value in keys and isinstance(context.listing.parent[use], ast.Subscript | ast.Call):
                others = [key for key in keys if key != use.value]
                yield from (context.replace("wrong_index", COST.other_key, use, repr(key)) for key in others)


def _unquoted(context: EditContext, node: ast.expr, value: str) -> Iterator[Edit]:
    names = re.findall(r"[A-Za-z_]\w*", value)
    if names and set(names) <= set(context.variables(node)) and "{" not in value:
        parent = context.listing.parent[node]
        is_fixed_test = isinstance(parent, ast.Compare) and not reads(parent)
        yield context.replace(
            "wrong_name",
            COST.name_unquoted if value in names or is_fixed_test else COST.expression_unquoted,
            node,
            value,
        )
    if re.search("/[nt]", value):
        yield context.replace(
            "wrong_value", COST.backslash_or_f, node, re.sub("/(?=[nt])", r"\\", context.text(node))
        )
    if "{" in value:
        yield context.replace("wrong_value", COST.backslash_or_f, node, "f" + context.text(node))
    if re.fullmatch(r"-?[1-9]\d*|0|True|False|None|int|float|str|list|bool", value):
        yield context.replace("type_mismatch", COST.literal_unquoted, node, value)


def _reworded(context: EditContext, node: ast.expr, value: str) -> Iterator[Edit]:
    pattern = literal_pattern(context.listing, node)
    near = [value.lower(), value.upper(), value.capitalize()]
    near += [value.strip(), value + " ", " " + value, "", " "]
    near += [value + value.swapcase(), value[::-1], value[:-1], value[1:]]
    if len(value) < 16:
        near += [value[:cut] + value[cut + 1 :] for cut in range(len(value))]
        near += [value.replace(letter, "").replace(letter.swapcase(), "") for letter in value]
    checks = (f"{reading.call} {show(reading.expected)}" for reading in context.wrong_answers[:_CHECKS_READ])
    spellings = get_close_matches(value, re.findall(r"\w+", " ".join(checks)[:2000]), 2, 0.6)
    for text, cost in (
        dict.fromkeys(near, COST.reworded) | dict.fromkeys(spellings, COST.spelt_as_in_checks)
    ).items():
        if text != value:
            yield context.replace(pattern, cost, node, repr(text))


def _as_expected(context: EditContext, node: ast.expr) -> Iterator[Edit]:
    """Each small difference between what came out and what should, put where the text beside it stands."""
    source, start = context.text(node), context.listing.span(node)[0]
    for before, old, new, after in _slips(context):
        new = new.encode("unicode_escape").decode() if new.isspace() else new
        anchors = [(before[-size:], "") for size in (4, 2, 1)] + [("", after[:size]) for size in (4, 2, 1)]
        places = [
            source.find(left + old + right) + len(left)
            for left, right in anchors
            if left + right and left + old + right in source
        ]
        places += [] if old else [len(source) - 1, len(source) - len(source.lstrip("frFR")) + 1]
        for place in dict.fromkeys(places):
            yield context.edit(
                "wrong_value", COST.as_expected, node, Patch(start + place, start + place + len(old), new)
            )


def _slips(context: EditContext) -> list[tuple[str, str, str, str]]:
    slips = []
    for reading in context.wrong_answers[:_CHECKS_READ]:
        if isinstance(reading.got, str) and isinstance(reading.expected, str):
            slips += _differences(reading.got[:_CHARACTERS_COMPARED], reading.expected[:_CHARACTERS_COMPARED])
    return slips


@lru_cache(maxsize=64)
def _differences(got: str, expected: str) -> list[tuple[str, str, str, str]]:
    opcodes = SequenceMatcher(None, got, expected, autojunk=False).get_opcodes()
    return [
        (got[:i1], got[i1:i2], expected[j1:j2], got[i2:])
        for tag, i1, i2, j1, j2 in opcodes
        if tag != "equal" and max(i2 - i1, j2 - j1) <= _LONGEST_SLIP
    ][:4]


def _ignoring_case(context: EditContext) -> Iterator[Edit]:
    given = [context.text(one) for one in context.listing.tree.body if isinstance(one, ast.Assign)]
    inputs = [*given, *(reading.call for reading in context.wrong_answers)]
    has_capitals = any(re.search(r"""['"][^'"]*[A-Z]""", text) for text in inputs)
    for comparison in context.find(ast.Compare) if has_capitals else ():
        both = comparison.left, comparison.comparators[0]
        sides = [side for side in both if reads(side) and context.may_be(side, str)]
        lowered = [context.patch.replace(side, f"{operand(context.text(side))}.lower()") for side in sides]
        for patches in dict.fromkeys([tuple(lowered[:1]), tuple(lowered)]) if lowered else ():
            yield context.edit("missing_case", COST.case_ignored, comparison, *patches)
