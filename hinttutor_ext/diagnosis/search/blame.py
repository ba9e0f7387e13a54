"""From a candidate's edits to the one bug that the student hears about first."""

import ast
import re
from bisect import bisect_left
from collections.abc import Callable

from hinttutor_ext.diagnosis.changes import changes_between, line_origins
from hinttutor_ext.diagnosis.code.listing import Listing, is_docstring, last_line, within
from hinttutor_ext.diagnosis.code.names import assigns, reads, variables
from hinttutor_ext.diagnosis.costs import EVIDENT
from hinttutor_ext.diagnosis.inspection import findings_in
from hinttutor_ext.diagnosis.records import Basis
from hinttutor_ext.diagnosis.search.best_first import Candidate, Move
from hinttutor_ext.diagnosis.search.certainty import is_plainly_right
from hinttutor_ext.diagnosis.selection import empty_case_pattern, is_empty_call
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.diagnosis.trials.profile import Profile
from hinttutor_ext.exercises.outcome import ENDLESS
from hinttutor_ext.notebook.text import tokens

_MAY_MEND_RECURSION = {"wrong_condition", "boundary", "wrong_value", "off_by_one", "wrong_operator"}
_PASSES, _DOUBT_WITH_CHECKS, _DOUBT_WITHOUT = 0.96, 0.06, 0.15
_TELLING = 0.8
_VAGUE = ("extra_step", "wrong_value", "wrong_condition", "misplaced_statement")
"""Where a rule knows what is wrong with the line, that says more than these."""
_HANG = (ENDLESS, "endless_loop")
_WRONG_FOR_ANY_CASE = {"discarded_result", "lost_accumulation", "boolean_logic", "wrong_operator", "aliasing"}
_MAY_HANDLE_A_CASE = {
    "missing_return",
    "missing_case",
    "missing_step",
    "initial_value",
    "wrong_value",
    "wrong_condition",
    "boolean_logic",
    "branch_structure",
    "misplaced_statement",
    "early_return",
    "identity_vs_equality",
}


def first_move(original: Listing, profile: Profile, candidate: Candidate) -> tuple[Move, int]:
    """The edit that the student is told about, and its line in their own code."""
    touched = _touched_lines(original, candidate.text)
    lines = {move: _original_line(original, move) for move in candidate.moves}
    needed = [move for move in candidate.moves if _is_near(move, lines[move], touched)]
    seen = profile.errors[profile.failing[0]]

    def precedence(move: Move) -> tuple[bool, bool, bool, int]:
        """The crash in front of them, the main path before an edge case, the plainest, and the topmost."""
        is_the_crash = seen is not None and (
            seen.line == lines[move] or (seen.kind, move.edit.pattern) == _HANG
        )
        is_an_edge = _pattern(original, profile, move, lines[move]) == "empty_input"
        return not is_the_crash, is_an_edge, not is_plainly_right(move), lines[move]

    move = min(needed or candidate.moves, key=precedence)
    return move, min(touched, key=lambda other: (abs(other - lines[move]), other), default=lines[move])


def blame(original: Listing, profile: Profile, move: Move, line: int, basis: Basis, weight: float) -> Suspect:
    expression = move.listing.of(move.edit.node) if isinstance(move.edit.node, ast.expr) else None
    return Suspect(_pattern(original, profile, move, line), line, basis, weight, expression, _variable(move))


def weight_of_a_fix(move: Move, *, meets_checks: bool) -> float:
    """For one that proves nothing. Taking the failing step out stops any crash."""
    doubt = max(move.edit.cost - EVIDENT, 0) + 2 * (move.edit.pattern == "extra_step")
    return _PASSES - (_DOUBT_WITH_CHECKS if meets_checks else _DOUBT_WITHOUT) * doubt


def weight_of_a_lead(move: Move, profile: Profile) -> float:
    return min(0.15 + 0.65 * len(move.mended) / len(profile.failing) + 0.55 * is_plainly_right(move), 0.95)


def _original_line(original: Listing, move: Move) -> int:
    return line_origins(original.text, move.listing.text).get(move.edit.node.lineno, move.edit.node.lineno)


def _pattern(original: Listing, profile: Profile, move: Move, line: int) -> str:
    """The edit's pattern, unless it only matters for one special input: then that was the oversight."""
    never_lands = any(error and error.kind == "RecursionError" for error in profile.errors)
    if never_lands and move.mended and move.edit.pattern in _MAY_MEND_RECURSION:
        return "base_case"
    is_all_there_is = len(move.mended) == len(profile.failing)
    may_handle_a_case = is_all_there_is or move.edit.pattern in _MAY_HANDLE_A_CASE
    if (
        may_handle_a_case
        and move.edit.pattern not in _WRONG_FOR_ANY_CASE
        and _mends_only(is_empty_call, move, profile)
    ):
        return empty_case_pattern(original, line)
    if move.edit.pattern in ("missing_return", "missing_step") and _mends_only(_has_zero, move, profile):
        return "missing_case"
    flagged = (
        one for one in findings_in(original, profile) if one.node.lineno == line and one.certainty >= _TELLING
    )
    is_vague = move.edit.pattern in _VAGUE and not is_plainly_right(move)
    return next((one.pattern for one in flagged if is_vague), move.edit.pattern)


def _has_zero(call: str) -> bool:
    return bool(re.search(r"[(,]\s*0\)$", call))


def _touched_lines(original: Listing, fixed: str) -> set[int]:
    """The lines that are changed, and those on either side of an insertion."""
    code_lines = [number for number, text in enumerate(original.lines, 1) if tokens(text)]
    texts = [node for node in within(original.tree, ast.Expr) if is_docstring(node)]
    code_lines = [n for n in code_lines if not any(one.lineno <= n <= last_line(one) for one in texts)]
    touched: set[int] = set()
    for change in changes_between(original.text, fixed):
        position = bisect_left(code_lines, change.line)
        end = position + len(change.before)
        lines = code_lines[position:end] if change.before else code_lines[max(position - 1, 0) : end + 1]
        touched.update(lines)
    return touched


def _is_near(move: Move, line: int, touched: set[int]) -> bool:
    statement = move.listing.statement(move.edit.node)
    length = last_line(statement) - statement.lineno if move.edit.is_structural else 0
    return any(line <= other <= line + length for other in touched)


def _mends_only(is_special: Callable[[str], bool], move: Move, profile: Profile) -> bool:
    calls = [[reading.call for reading in verdict.readings] for verdict in profile.verdicts]
    mended = [call for index in move.mended if index < len(calls) for call in calls[index]]
    has_other_inputs = not all(is_special(call) for group in calls for call in group)
    return has_other_inputs and bool(mended) and all(map(is_special, mended)) and not move.helps_others


def _variable(move: Move) -> str | None:
    node, listing = move.edit.node, move.listing
    if isinstance(node, ast.Name):
        return node.id
    statement, known = listing.statement(node), variables(listing.scope(node))
    target = getattr(statement, "target", None) or next(iter(getattr(statement, "targets", [])), None)
    if isinstance(target, ast.Tuple) and node in (values := getattr(listing.parent[node], "elts", [])):
        target = dict(zip(values, target.elts, strict=False)).get(node)
    names = assigns(target) + reads(target) if target else []
    return next(iter(names + [name for name in reads(node) if name in known]), None)
