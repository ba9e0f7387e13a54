"""Mistakes on the trail that raise nothing: a result not kept, a filter that keeps no row, and the like."""

import ast
import re
from collections.abc import Iterator
from math import isnan, prod

from hinttutor_ext.diagnosis.code.listing import Listing, within
from hinttutor_ext.diagnosis.code.names import (
    assigns,
    called_name,
    changed_names,
    defined_functions,
    reads,
    receiver,
)
from hinttutor_ext.diagnosis.findings import Finding
from hinttutor_ext.diagnosis.library import gathered, libraries, meaning_of
from hinttutor_ext.diagnosis.trail.contents import first_values
from hinttutor_ext.diagnosis.trail.lineage import Lineage
from hinttutor_ext.exercises.sketches import Sketch, is_data
from hinttutor_ext.notebook.names import root_name

PLAIN = 0.85
"""The certainty of a slip that does nothing which anyone could have meant."""
SEEN_ON_THE_TRAIL = ("discarded_result", "in_place_result")
"""The rules for these go by a method's name. In data work the trail has seen what it really gave."""

_MAKE_GAPS = {"diff", "shift", "pct_change", "where", "mask", "replace", "reindex", "mean", "sum"}
_ONLY_SHOWN = {"head", "tail", "sample", "describe", "show", "take", "print", "display", "isna", "isnull"}


def find_slips(lineage: Lineage) -> list[Finding]:
    finders = [_unkept, _nothing_kept, _compared, _spread, _rows_changed, _values_lost, _stored, _shared]
    finders += [_means_of_means] if lineage.trail.verdict.failed_reading else []  # It is often meant.
    return list(gathered([*finders, *(library.find_slips for library in libraries())], lineage))


def results_not_kept(lineage: Lineage) -> Iterator[ast.expr]:
    """The lines that make new data out of a variable, and neither keep it nor only show a piece of it."""
    trail = lineage.trail
    for statement in trail.listing.find(ast.Expr):
        value = statement.value
        is_worked_out = isinstance(value, ast.Call | ast.BinOp | ast.Subscript)
        if is_worked_out and trail.sketch(value).is_data and called_name(value) not in _ONLY_SHOWN:
            given, made = lineage.data_given_to(value), trail.value(value)
            is_the_same = is_data(made) and any(link.seen.value is made for link in given)
            if given and not is_the_same:
                yield value


def _unkept(lineage: Lineage) -> Iterator[Finding]:
    """Only where the result could take the variable's place, and something goes on to use that."""
    trail, listing = lineage.trail, lineage.trail.listing
    for value in results_not_kept(lineage):
        made, statement = trail.sketch(value), listing.statement(value)
        for link in lineage.data_given_to(value)[:1]:
            name = root_name(link.node) or next(iter(reads(link.node)), None)
            uses = [use for use in within(listing.tree, ast.Name) if use.id == name]
            is_used_on = any(use.lineno > (statement.end_lineno or 0) for use in uses) or listing.loops(value)
            is_checked = trail.verdict.failed_reading is not None
            if _could_replace(made, link.sketch) and (is_used_on or is_checked):
                is_plain = called_name(value) and called_name(value) not in defined_functions(listing)
                yield Finding("discarded_result", value, PLAIN if is_plain else 0.5, name)


def _means_of_means(lineage: Lineage) -> Iterator[Finding]:
    """An average of averages or of rates, in which a small group counts as much as a large one."""
    for call in lineage.trail.listing.find(ast.Call):
        if called_name(call) != "mean" or lineage.trail.sketch(call).is_data:
            continue
        for column in (link for link in lineage.data_given_to(call)[:1] if link.sketch.kind == "column"):
            made = lineage.worked_out(lineage.unnamed(column), lineage.trail.listing.of(call)).node
            divisions = (one for one in within(made, ast.BinOp) if isinstance(one.op, ast.Div))
            is_a_rate = any(lineage.trail.sketch(one.right).is_data for one in divisions)
            if is_a_rate or (made is not call and called_name(made) == "mean"):
                yield Finding("wrong_aggregate", call, 0.55, root_name(call))


def _nothing_kept(lineage: Lineage) -> Iterator[Finding]:
    """The `None` of a method that works in place, stored as though it were the result."""
    trail = lineage.trail
    for assignment in trail.listing.find(ast.Assign):
        call, owner = assignment.value, receiver(assignment.value)
        if owner and trail.sketch(call).kind == "nothing" and is_done_for_its_effect(call, trail.listing):
            is_used = any(len(trail.listing.uses(name)) > 1 for name in assigns(assignment))
            yield Finding("in_place_result", call, 0.9 if is_used else 0.5, root_name(owner))


def is_done_for_its_effect(call: ast.AST, listing: Listing) -> bool:
    """Whether a method that gave `None` always does. `get` and `search` do so only when they find nothing."""
    name = called_name(call) or ""
    return name not in defined_functions(listing) and not re.search("get|find|search|match|pop|select", name)


def _could_replace(made: Sketch, given: Sketch) -> bool:
    shares_columns = bool(set(made.columns) & set(given.columns)) or made.shape == given.shape
    is_a_summary = made.index != given.index and made.rows != given.rows
    return made.kind == given.kind and (shares_columns or made.kind == "array") and not is_a_summary


def _compared(lineage: Lineage) -> Iterator[Finding]:
    """A comparison that no row can meet: with a missing value, or with a text that none holds."""
    trail = lineage.trail
    for comparison in trail.listing.find(ast.Compare):
        sides = [comparison.left, comparison.comparators[0]]
        values = [trail.value(side) for side in sides]
        if not trail.sketch(comparison).is_data or not isinstance(comparison.ops[0], ast.Eq | ast.NotEq):
            continue
        if any(value is None or (isinstance(value, float) and isnan(value)) for value in values):
            yield Finding("missing_values", comparison, 0.9, root_name(sides[0]))
        elif isinstance(values[1], str) and is_data(values[0]) and _never_holds(values[0], values[1]):
            is_text = trail.sketch(sides[0]).contents_of() == "text"
            pattern = "wrong_label" if is_text else "wrong_dtype"
            yield Finding(pattern, comparison, PLAIN + 0.02, root_name(sides[0]))


def _spread(lineage: Lineage) -> Iterator[Finding]:
    """A row and a column of the same length, which broadcast to a square."""
    trail = lineage.trail
    for operation in trail.listing.find(ast.BinOp):
        shapes = [trail.sketch(node).shape for node in (operation.left, operation.right, operation)]
        is_spread = trail.sketch(operation).is_data and not isinstance(operation.op, ast.MatMult)
        if is_spread and {*shapes[:2]} == {shapes[2][:1], (*shapes[2][:1], 1)} and prod(shapes[2]) > 1:
            yield Finding("shape_mismatch", operation, 0.75)


def _never_holds(column: object, text: str) -> bool:
    try:
        return not (column == text).any()  # type: ignore[attr-defined]
    except Exception:  # A table, or a library that compares in another way.
        return False


def _rows_changed(lineage: Lineage) -> Iterator[Finding]:
    """A step that leaves no row at all, or a join that multiplies them."""
    trail = lineage.trail
    steps: list[ast.Call | ast.Subscript] = trail.listing.find(ast.Call, ast.Subscript)
    for step in steps:
        made = trail.sketch(step)
        given = lineage.data_given_to(step) if made.is_data else []
        rows = [link.sketch.rows or 0 for link in given]
        if rows and made.rows == 0 and min(rows) > 0:
            yield Finding(meaning_of(step) or "row_filter", step, PLAIN, root_name(given[0].node))
        elif meaning_of(step) == "wrong_join" and rows and (made.rows or 0) > sum(rows):
            yield Finding("wrong_join", step, 0.6)


def _values_lost(lineage: Lineage) -> Iterator[Finding]:
    """A step after which a column has gaps that it had not, or has one value where it had several."""
    trail = lineage.trail
    steps: list[ast.Call | ast.BinOp] = trail.listing.find(ast.Call, ast.BinOp)
    for step in (step for step in steps if trail.sketch(step).kind == "column"):
        made = trail.sketch(step)
        given = [link for link in lineage.data_given_to(step) if link.sketch.kind == "column"]
        if not given or made.shape < given[0].sketch.shape or called_name(step) in _MAKE_GAPS:
            continue
        if made.missing_in() > given[0].sketch.missing_in():
            is_all = made.missing_in() == made.rows
            yield Finding("missing_values", step, PLAIN if is_all else 0.45, root_name(given[0].node))
        elif called_name(step) == "astype" and _variety(trail.value(step)) == 1 < _variety(
            given[0].seen.value
        ):
            yield Finding("wrong_dtype", step, 0.7, root_name(given[0].node))


def _variety(column: object) -> int:
    return len(set(map(str, first_values(column))))


def _stored(lineage: Lineage) -> Iterator[Finding]:
    """A fraction that is put into an array of whole numbers."""
    trail = lineage.trail
    for assignment in trail.listing.find(ast.Assign):
        match assignment.targets, trail.value(assignment.value):
            case [ast.Subscript(value=array)], float(value) if value % 1:
                held, name = trail.sketch(array), root_name(array)
                if held.kind == "array" and held.contents_of() == "whole numbers":
                    made = lineage.maker(name or "", assignment)
                    yield Finding("wrong_dtype", made.node if made else assignment, PLAIN, name)


def _shared(lineage: Lineage) -> Iterator[Finding]:
    """A second name for a table or an array, through which it is then changed."""
    trail = lineage.trail
    for assignment in trail.listing.find(ast.Assign):
        match assignment.targets, assignment.value:
            case [ast.Name(id=name)], ast.Name() as value:
                is_shared = trail.sketch(value).is_data
            case [ast.Name(id=name)], ast.Subscript(slice=ast.Slice()) as value:
                is_shared = trail.sketch(value).kind == "array"
            case _:
                continue
        block = trail.listing.siblings(assignment)
        later = [s for s in block[block.index(assignment) + 1 :] if name in changed_names(s)]
        if is_shared and later and (isinstance(later[0], ast.AugAssign) or name not in assigns(later[0])):
            yield Finding("aliasing", assignment.value, 0.6, name)
