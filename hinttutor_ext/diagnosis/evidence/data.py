"""What the student's tables and arrays were where the run failed, and at the line of the bug."""

import ast

from hinttutor_ext.diagnosis.code.listing import within
from hinttutor_ext.diagnosis.code.names import receiver
from hinttutor_ext.diagnosis.records import DataEvidence, Sketches
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.diagnosis.trail.crash import names_checked
from hinttutor_ext.diagnosis.trail.lineage import Lineage, Link, line_of
from hinttutor_ext.exercises.sketches import Sketch
from hinttutor_ext.notebook.names import root_name

_VALUES_KEPT = 3


def gather_data(lineage: Lineage, suspect: Suspect) -> DataEvidence:
    trail = lineage.trail
    if trail.failed_at:
        used = _as_typed(lineage, trail.failed_at, lineage.operands(trail.failed_at))
    else:
        used = tuple((name, trail.variables()[name].sketch) for name in names_checked(trail))
    statement = trail.listing.statement_at(suspect.line)
    if statement is None:
        return DataEvidence(used[:_VALUES_KEPT], suspect.sought)
    steps = [n for n in within(statement, ast.expr) if trail.listing.of(n) == suspect.expression]
    step = next((n for n in steps if line_of(n) == suspect.line and lineage.operands(n)), statement)
    before = _as_typed(lineage, statement, lineage.operands(step))
    return DataEvidence(used[:_VALUES_KEPT], suspect.sought, before[:_VALUES_KEPT], _made(lineage, statement))


def _as_typed(lineage: Lineage, place: ast.AST, operands: list[Link]) -> Sketches:
    """The data behind these operands, under the text that it has on the line. Other values come after."""
    listing = lineage.trail.listing
    here = set(within(listing.statement(place), ast.expr))

    def is_telling(link: Link) -> bool:
        is_variable = isinstance(link.node, ast.Name) and link.sketch.kind in ("nothing", "function", "class")
        return link.node not in here or link.sketch.is_data or is_variable

    links = [link for link in lineage.nearest(operands, is_telling) if link.node in here]
    lists = [e for e in operands if isinstance(e.node, ast.Name) and e.sketch.shape and not e.sketch.is_data]
    called = {root_name(call.func) for call in here if isinstance(call, ast.Call) and not receiver(call)}
    found = {listing.of(link.node): link.sketch for link in (*links, *lists)}
    return tuple(
        sorted(((t, s) for t, s in found.items() if t not in called), key=lambda p: not p[1].is_data)
    )


def _made(lineage: Lineage, statement: ast.stmt) -> tuple[str, Sketch] | None:
    trail = lineage.trail
    if not isinstance(statement, ast.Assign | ast.Expr | ast.Return) or statement.value is None:
        return None
    changed = trail.after.get(statement, {})
    if isinstance(statement, ast.Expr) and changed and not trail.sketch(statement.value).is_data:
        return next((name, seen.sketch) for name, seen in changed.items())
    made = trail.of(statement.value)
    target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.value
    is_unpacked = isinstance(target, ast.Tuple | ast.List) and target is not statement.value
    return (trail.listing.of(target), made.sketch) if made and not is_unpacked else None
