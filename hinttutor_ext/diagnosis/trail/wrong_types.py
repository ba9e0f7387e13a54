"""Finds where a value came from whose type an operation cannot work with."""

import ast
from numbers import Number

from hinttutor_ext.diagnosis.code.listing import within
from hinttutor_ext.diagnosis.code.names import assigns, reads, resizings
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.diagnosis.trail import contents
from hinttutor_ext.diagnosis.trail.crash import Crash
from hinttutor_ext.diagnosis.trail.lineage import Link

_COLLECTIONS = ("list", "tuple", "set", "dict", "str", "ndarray", "DataFrame")
_TEXT_MEETS_NUMBER = (
    r"^TypeError.*(unsupported operand.*'str'|not supported between.*'str'|only concatenate str"
    r"|multiply sequence|string formatting|expected str instance|Invalid comparison.* and str"
    r"|'str' object cannot be interpreted|real number, not str|indices must be .* not str)"
)
_JOINS_A_NUMBER = r"only concatenate str|expected str instance|for \+: '(int|float)' and 'str'"


def overwritten(crash: Crash) -> Suspect | None:
    """A table's name that a loop has since taken for its own variable."""
    is_used_as_data = isinstance(crash.node, ast.Subscript | ast.Attribute)
    for name in reads(crash.node)[:1] if crash.node and is_used_as_data else ():
        makers = [(one, changed[name]) for one, changed in crash.trail.after.items() if name in changed]
        match makers:
            case [*_, (_, old), (ast.For() as loop, new)] if name in assigns(loop.target):
                if old.sketch.is_data and not new.sketch.is_data:
                    return crash.between(Link(loop, new, name), (), "shadowed_name", "overwritten", name)
    return None


def other_container(crash: Crash) -> Suspect | None:
    """An empty collection of one type, which a line fills as if it were of another."""
    made = crash.lineage.unnamed(crash.operands[0]).node if crash.operands else None
    match made, crash.node:
        case ast.Dict(keys=[]), ast.Attribute(attr="add" | "append"):
            pass
        case ast.List(elts=[]), ast.Subscript(ctx=ast.Store()) if crash.says("indices must be .* not str"):
            pass
        case _:
            return None
    return crash.between(made, crash.steps, "type_mismatch", "other_container")


def whole_column(crash: Crash) -> Suspect | None:
    """A method of one text, asked of a column of them."""
    if not (crash.says("^AttributeError") and isinstance(crash.node, ast.Attribute) and crash.operands):
        return None
    column, name = crash.operands[0].sketch, crash.node.attr
    is_one = column.kind == "column" and column.contents == ("text",) and hasattr(str, name)
    return crash.between(crash.node, (), "type_mismatch", "whole_column", name) if is_one else None


def no_such_method(crash: Crash) -> Suspect | None:
    """A method that a collection lacks. Either the method or the collection is not the one that was meant."""
    if not (crash.says("^AttributeError") and isinstance(crash.node, ast.Attribute) and crash.operands):
        return None
    owner, name = crash.operands[0], crash.node.attr
    if owner.sketch.type not in _COLLECTIONS or not crash.listing.is_callee(crash.node):
        return None
    return crash.between(crash.node, [crash.lineage.unnamed(owner)], "method_name", sought=name)


def pair(crash: Crash) -> Suspect | None:
    """A loop that is handed pairs, and takes each for one of its two parts."""
    for link in crash.operands[:1] if crash.says("^(Type|Attribute)Error.*tuple") else ():
        match crash.lineage.unnamed(link).node:
            case ast.For(target=ast.Name(), iter=ast.Call()) as loop if link.sketch.shape == (2,):
                return crash.between(loop, [link], "type_mismatch", "pair")
    return None


def column_names(crash: Crash) -> Suspect | None:
    """A loop over a table, which is handed the names of the columns and takes each for a row."""
    for link in crash.operands[:1] if crash.says("^(Type|Attribute)Error.*str") else ():
        loop = crash.lineage.unnamed(link).node
        if isinstance(loop, ast.For) and link.seen.value in crash.trail.sketch(loop.iter).columns:
            return crash.between(loop, [link], "type_mismatch", "column_names")
    return None


def nested(crash: Crash) -> Suspect | None:
    """A whole list that was appended to a list of single values."""
    if not crash.says("^TypeError.*'list'"):
        return None
    mixed = (link for link in crash.operands if len({type(item) is list for item in _items(link)}) > 1)
    for name in (name for link in mixed for name in reads(link.node)):
        for call in resizings(crash.listing.tree, name):
            match call:
                case ast.Call(func=ast.Attribute(attr="append"), args=[item]) if _is_a_list(crash, item):
                    return crash.between(call, (), "wrong_function", "nested")
    return None


def fraction(crash: Crash) -> Suspect | None:
    """A float where Python counts, back to the division or the literal that made it."""
    if not crash.says("^TypeError.*(indices must be.*float|'float' object cannot be interpreted)"):
        return None
    given = next((link for link in crash.operands if link.seen.type is float), None)
    if given is None:
        return None
    step, _ = crash.lineage.origin(given, lambda _: True, lambda earlier: earlier.seen.type is float)
    return crash.between(step, [given], "type_mismatch", "fraction")


def caret(crash: Crash) -> Suspect | None:
    is_one = isinstance(crash.node, ast.BinOp) and isinstance(crash.node.op, ast.BitXor)
    return crash.here("wrong_operator") if is_one and crash.says("^TypeError.*(float|xor)") else None


def unchangeable(crash: Crash) -> Suspect | None:
    """A store into a text or a tuple."""
    if crash.says("'(str|tuple)' object does not support item") and crash.operands:
        return crash.between(crash.node, [crash.lineage.unnamed(crash.operands[0])], "type_mismatch")
    return None


def number_as_text(crash: Crash) -> Suspect | None:
    """Digits that are held as text and used as a number. Where they were typed in, that is the place."""
    for link in crash.operands if crash.says(_TEXT_MEETS_NUMBER) else ():
        if _items(link) and all(map(contents.is_a_number_as_text, _items(link))):
            made = crash.lineage.unnamed(link)
            step = made if isinstance(made.node, ast.Constant | ast.List) else crash.node
            return crash.between(step, crash.steps, "type_mismatch", "number_as_text")
    return None


def number_in_a_text(crash: Crash) -> Suspect | None:
    """A number that a line joins to words of its own."""
    if crash.node is None or not crash.says(_JOINS_A_NUMBER):
        return None
    has_a_number = any(isinstance(item, Number) for link in crash.operands for item in _items(link))
    has_words = any(isinstance(one.value, str) for one in within(crash.node, ast.Constant))
    return crash.between(crash.node, crash.steps, "type_mismatch") if has_a_number and has_words else None


def _is_a_list(crash: Crash, node: ast.expr) -> bool:
    return crash.trail.sketch(node).type == "list"


def _items(link: Link) -> list[object]:
    return link.seen.value if link.seen.type is list else [link.seen.value]
