"""From a trail of edits to the one bug that the student hears about first."""

import ast
from bisect import bisect_left

from hinttutor_ext.diagnosis.changes import changes_between, line_origins, tokens
from hinttutor_ext.diagnosis.code.listing import Listing, last_line
from hinttutor_ext.diagnosis.code.names import assigns, reads, variables
from hinttutor_ext.diagnosis.search.trail import Move, Trail
from hinttutor_ext.diagnosis.selection import empty_case_pattern, is_empty_call
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.diagnosis.trials.profile import Profile

_SAME_FOR_ANY_INPUT = {
    "wrong_name",
    "print_for_return",
    "discarded_result",
    "in_place_result",
    "mutable_default",
}


def blame(original: Listing, profile: Profile, trail: Trail, is_proven: bool) -> Suspect:
    touched = _touched_lines(original, trail.text)
    lines = {
        move: line_origins(original.text, move.listing.text).get(move.edit.node.lineno)
        for move in trail.moves
    }
    needed = [move for move in trail.moves if _is_near(move, lines[move], touched)] or list(trail.moves)
    # Someone whose main path is broken should hear of that before an edge case.
    move = next((move for move in needed if not _mends_only_empty(move, profile)), needed[0])
    wanted, node = lines[move] or move.edit.node.lineno, move.edit.node
    line = min(touched, key=lambda other: (abs(other - wanted), other), default=wanted)
    pattern = move.edit.pattern
    if _mends_only_empty(move, profile) and pattern not in _SAME_FOR_ANY_INPUT:
        pattern = empty_case_pattern(original, line)
    expression = move.listing.of(node) if isinstance(node, ast.expr) else None
    weight = (
        1.0
        if is_proven
        else 0.45 + 0.4 * len(move.mended) / len(profile.failing) + 0.35 * (move.edit.cost <= 1)
    )
    return Suspect(
        pattern,
        line,
        "proven" if is_proven else "guess",
        min(weight, 1.0 if is_proven else 0.95),
        expression,
        _variable(move),
    )


def _touched_lines(original: Listing, fixed: str) -> set[int]:
    """The lines that are changed, and those on either side of an insertion."""
    code_lines = [number for number, text in enumerate(original.lines, 1) if tokens(text)]
    touched: set[int] = set()
    for change in changes_between(original.text, fixed):
        position = bisect_left(code_lines, change.line)
        end = position + len(change.before)
        touched.update(
            code_lines[position:end] if change.before else code_lines[max(position - 1, 0) : end + 1]
        )
    return touched


def _is_near(move: Move, line: int | None, touched: set[int]) -> bool:
    statement = move.listing.statement(move.edit.node)
    length = last_line(statement) - statement.lineno if move.edit.is_structural else 0
    return line is not None and any(line <= other <= line + length for other in touched)


def _mends_only_empty(move: Move, profile: Profile) -> bool:
    readings = [profile.verdicts[index].readings for index in move.mended if index < len(profile.verdicts)]
    has_other_inputs = any(
        not is_empty_call(r.call) for verdict in profile.verdicts for r in verdict.readings
    )
    is_empty = [bool(group) and all(is_empty_call(reading.call) for reading in group) for group in readings]
    return has_other_inputs and bool(is_empty) and all(is_empty) and not move.helps_others


def _variable(move: Move) -> str | None:
    node, listing = move.edit.node, move.listing
    statement, known = listing.statement(node), variables(listing.scope(node))
    target = getattr(statement, "target", None) or next(iter(getattr(statement, "targets", [])), None)
    names = [
        *([node.id] if isinstance(node, ast.Name) else []),
        *(assigns(target) + reads(target) if target else []),
    ]
    return next(iter(names + [name for name in reads(node) if name in known]), None)
