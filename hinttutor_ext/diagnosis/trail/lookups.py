"""Finds why there is nothing at the key or the position that a line asks for, or nothing left at all."""

import ast
import re
from difflib import get_close_matches
from numbers import Integral
from typing import NamedTuple

from hinttutor_ext.diagnosis.code.listing import Loop, within
from hinttutor_ext.diagnosis.code.names import called_name, reads, receiver, resizings
from hinttutor_ext.diagnosis.rules.used_up import find as second_readings
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.diagnosis.trail.crash import Crash, is_data, is_table
from hinttutor_ext.diagnosis.trail.lineage import Link

_ALIKE = 0.8
_SEPARATORS = re.compile(r"[\s,;:|/-]")


class _Lookup(NamedTuple):
    """The square brackets that raised."""

    node: ast.Subscript
    holder: Link
    key: Link

    @classmethod
    def of(cls, crash: Crash, errors: str) -> "_Lookup | None":
        if not isinstance(crash.node, ast.Subscript) or not crash.says(f"^({errors})Error"):
            return None
        owner = crash.node.value
        if isinstance(owner, ast.Attribute) and owner.attr in ("loc", "iloc"):
            owner = owner.value
        holder, key = crash.lineage.link(owner), crash.lineage.link(crash.node.slice)
        return cls(crash.node, holder, key) if holder and key else None


def missing_key(crash: Crash) -> Suspect | None:
    """A dictionary that has the key in another form, or that a line adds to before the key is there."""
    lookup = _Lookup.of(crash, "Key")
    if lookup is None or not isinstance(lookup.holder.seen.value, dict):
        return None
    key, keys = lookup.key.seen.value, [str(one) for one in lookup.holder.seen.value]
    if str(key) in keys:
        return crash.between(lookup.node, crash.steps, "type_mismatch", "key_of_another_type")
    folded = [one.strip().casefold() for one in keys]
    if _is_updated(crash, lookup) and str(key).strip().casefold() not in folded:
        return crash.between(lookup.node, [crash.lineage.unnamed(lookup.holder)], "missing_key")
    if isinstance(key, str) and get_close_matches(key.strip().casefold(), folded, 1, _ALIKE):
        return crash.between(lookup.node, _with_their_items(crash), "missing_key", "key_nearly_there")
    return None


def _is_updated(crash: Crash, lookup: _Lookup) -> bool:
    """Whether it is read in order to be added to, in a loop."""
    statement = crash.listing.statement(lookup.node)
    targets = getattr(statement, "targets", None) or [getattr(statement, "target", None)]
    if isinstance(statement, ast.Expr):
        targets = [receiver(statement.value)]
    is_its_target = crash.listing.of(lookup.node) in map(crash.listing.of, filter(None, targets))
    return is_its_target and bool(crash.listing.loops(statement))


def _with_their_items(crash: Crash) -> list[ast.Constant]:
    """All that was typed into what the operation was given, which may take many lines."""
    nodes = (step.node if isinstance(step, Link) else step for step in crash.steps)
    return [item for node in nodes if isinstance(node, ast.expr) for item in within(node, ast.Constant)]


def two_keys(crash: Crash) -> Suspect | None:
    """Several columns in one pair of brackets, which a table takes for the name of one."""
    lookup = _Lookup.of(crash, "Key")
    if lookup is None or not is_table(lookup.holder) or lookup.key.seen.type is not tuple:
        return None
    are_columns = set(lookup.key.seen.value) <= set(lookup.holder.sketch.columns)
    return crash.between(lookup.node, (), "wrong_index", "two_keys") if are_columns else None


def value_for_label(crash: Crash) -> Suspect | None:
    """A row that is looked up by the largest or smallest of some values, and not by where that is."""
    if not (isinstance(crash.node, ast.Subscript) and crash.data and crash.says("^(Key|Index)Error")):
        return None
    keys = (crash.lineage.link(name) for name in within(crash.node.slice, ast.Name, ast.Call))
    made = (crash.lineage.unnamed(key) for key in keys if key and not key.sketch.is_data)
    extremes = (step for step in made if called_name(step.node) in ("max", "min"))
    extreme = next((one for one in extremes if all(map(is_data, crash.lineage.operands(one.node)))), None)
    return crash.between(extreme, [crash.node], "label_or_position", "value_for_label")


def past_the_end(crash: Crash) -> Suspect | None:
    """A position that is the length itself, and that was worked out from the length."""
    lookup = _Lookup.of(crash, "Index|Key")
    if lookup is None or isinstance(lookup.node.ctx, ast.Store) or lookup.holder.seen.type is dict:
        return None
    position, size = lookup.key.seen.value, lookup.holder.sketch.rows
    if not (size and isinstance(position, Integral) and position == size):
        return None
    names = reads(lookup.holder.node)
    if any(resizings(loop, name) for loop in crash.listing.loops(lookup.node) for name in names):
        return None
    whiles = [loop.test for loop in crash.listing.loops(lookup.node) if isinstance(loop, ast.While)]
    bounds = [test for test in whiles if not set(reads(test)).isdisjoint(reads(lookup.key.node))]
    made = [link.node for link in (lookup.key, *crash.lineage.history(lookup.key))]
    for node in (*made, *(call for test in bounds for call in within(test, ast.Call))):
        if called_name(node) == "len" and crash.trail.value(node) == size:
            statement = crash.listing.statement(node)
            step = statement if isinstance(statement, Loop) else lookup.node
            return crash.between(step, [lookup.node, *made], "off_by_one")
    return None


def item_for_position(crash: Crash) -> Suspect | None:
    """The variable of a loop over a list, taken for a position."""
    lookup = _Lookup.of(crash, "Index|Type")
    loop = crash.lineage.unnamed(lookup.key).node if lookup else None
    if not (lookup and isinstance(loop, ast.For) and isinstance(loop.target, ast.Name)):
        return None
    is_no_number = crash.says("^TypeError: list indices") and crash.trail.sketch(loop.iter).type == "list"
    is_its_own = ast.dump(loop.iter) == ast.dump(lookup.holder.node)
    return crash.between(lookup.node, [loop], "index_vs_element") if is_no_number or is_its_own else None


def keys_for_pairs(crash: Crash) -> Suspect | None:
    """A loop with two names over a dictionary, which hands it only the keys."""
    loop = crash.listing.statement(crash.node) if crash.node and crash.says("unpack") else None
    is_over_a_dict = isinstance(loop, ast.For) and crash.trail.sketch(loop.iter).type == "dict"
    return crash.between(loop, (), "index_vs_element") if is_over_a_dict else None


def no_room(crash: Crash) -> Suspect | None:
    """A store into a list that is still empty."""
    lookup = _Lookup.of(crash, "Index")
    if lookup and isinstance(lookup.node.ctx, ast.Store) and lookup.holder.seen.value == []:
        return crash.between(lookup.node, crash.steps, "wrong_index", "no_room")
    return None


def unsplit(crash: Crash) -> Suspect | None:
    """A text that stayed in one piece, although it has marks that part it."""
    if not crash.says("^IndexError|not enough values to unpack|^ValueError.*(literal|convert)"):
        return None
    links = crash.ingredients
    calls = (call for link in links for call in within(link.node, ast.Call) if called_name(call) == "split")
    for pieces in (one for one in map(crash.lineage.link, calls) if one and one.seen.type is list):
        marks = set(_SEPARATORS.findall(pieces.seen.value[0])) if pieces.sketch.rows == 1 else set()
        sources = [link.seen.value for link in (*links, *crash.lineage.history(pieces))]
        # Of several texts, one that is unlike the others is a slip in the data.
        others = [text for source in sources if type(source) is list for text in source]
        if marks and all(marks & set(text) for text in others if isinstance(text, str)):
            return crash.between(pieces, (), "wrong_value", "unsplit")
    return None


def used_up(crash: Crash) -> Suspect | None:
    """An iterator that has nothing left for the line that raised, as an earlier one went through it."""
    if crash.node is None or not crash.says("empty|^(ZeroDivision|Index)Error|^StopIteration"):
        return None
    given = {link.node for link in crash.operands} | {getattr(step, "node", step) for step in crash.steps}
    use = next((found.node for found in second_readings(crash.listing) if found.node in given), None)
    earlier = (name for name in crash.listing.find(ast.Name) if name.id == getattr(use, "id", None))
    return crash.between(use, earlier, "used_up")
