"""Ranks the edits for one version of the program."""

import ast
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from heapq import merge
from math import sqrt
from operator import attrgetter, itemgetter

from hinttutor_ext.diagnosis.code.listing import Listing, within
from hinttutor_ext.diagnosis.code.names import assigns, called_name, defined_functions, reads
from hinttutor_ext.diagnosis.context import Edit, EditContext
from hinttutor_ext.diagnosis.costs import EVIDENT, PLAIN, RARE, Rows
from hinttutor_ext.diagnosis.data_context import DataContext
from hinttutor_ext.diagnosis.inspection import collect
from hinttutor_ext.diagnosis.library import gathered, libraries
from hinttutor_ext.diagnosis.trials import work
from hinttutor_ext.diagnosis.trials.profile import Profile
from hinttutor_ext.exercises.claims import is_literal
from hinttutor_ext.exercises.outcome import ENDLESS
from hinttutor_ext.notebook.statements import is_inline_check

COST = Rows("search")
_UNREACHED = 2.0
_BESIDE_UNREACHED = 0.3
_LEAST_SUSPECT = 1.0
_RAISED_HERE = -0.6
_FLAGGED_HERE = -0.5


Family = Callable[[EditContext], Iterator[Edit]]
Ranked = tuple[float, Edit]

# Loaded with this module, so that the warm worker pays for them once and not every job.
_FAMILIES: list[Family] = collect("hinttutor_ext.diagnosis.edits", "propose")
_RARE_FAMILIES: list[Family] = collect("hinttutor_ext.diagnosis.edits", "propose_rare")
_DATA_FAMILIES: list[Callable[[DataContext], Iterable[Edit]]] = [
    *collect("hinttutor_ext.diagnosis.edits", "propose_for_data"),
    *(library.propose for library in libraries()),
]


def ranked_edits(context: EditContext, charge: Callable[[int], None], max_cost: float) -> Iterator[Ranked]:
    """Each edit with its cost, raised where its line is unlikely to be at fault; cheapest first."""
    penalties = _line_penalties(context)
    crashes = {error.line for error in context.errors}
    drivers = {driver for driver in driver_statements(context.listing) if driver.lineno not in crashes}

    def ranked(families: list[Family]) -> list[Ranked]:
        edits = [edit for propose in families for edit in propose(context)]
        if isinstance(context, DataContext):
            edits = list(filter(context.suits, edits))
            edits += gathered(_DATA_FAMILIES if families is _FAMILIES else (), context)
            edits = list(map(context.weighed, edits))
        charge(work.PROPOSED_EDIT * len(edits))
        edits = [edit for edit in edits if edit.cost <= max_cost]
        if drivers:
            edits = [e for e in edits if e.cost <= PLAIN or context.listing.statement(e.node) not in drivers]
        costed = [
            (edit.cost + _penalty(context, edit, penalties), edit) for edit in [*_repeated(edits), *edits]
        ]
        return sorted(costed, key=itemgetter(0))

    common = ranked(_FAMILIES)
    if max_cost < RARE:
        yield from common
        return
    split = bisect(common, RARE, key=itemgetter(0)) + 1
    yield from common[:split]
    yield from merge(common[split:], ranked(_RARE_FAMILIES), key=itemgetter(0))


def _line_penalties(context: EditContext) -> dict[int, float]:
    penalties = {line: _LEAST_SUSPECT * (1 - value) for line, value in suspicion(context.profile).items()}
    for line in {error.line for error in context.errors if error.line and error.kind != ENDLESS}:
        penalties[line] = penalties.get(line, 0) + _RAISED_HERE
    findings = context.findings + (context.slips if isinstance(context, DataContext) else [])
    flagged = {finding.node.lineno: finding.certainty for finding in findings}
    for line, certainty in flagged.items():
        penalties[line] = penalties.get(line, _UNREACHED) + _FLAGGED_HERE * certainty
    return penalties


def _penalty(context: EditContext, edit: Edit, penalties: dict[int, float]) -> float:
    line = edit.node.lineno if edit.node.lineno in penalties else context.listing.statement(edit.node).lineno
    penalty = penalties.get(line, _UNREACHED)
    if penalty <= _BESIDE_UNREACHED:
        return penalty
    # Adding or moving lines brings code into play, and what is plainly wrong may be why a line does nothing.
    return _BESIDE_UNREACHED if edit.is_structural or edit.cost <= EVIDENT else penalty


def _repeated(edits: list[Edit]) -> Iterator[Edit]:
    """The plain edits of each kind all at once, since a misconception shows wherever it applies."""
    by_pattern: dict[str, list[Edit]] = defaultdict(list)
    for edit in sorted((edit for edit in edits if edit.cost <= PLAIN), key=attrgetter("cost")):
        group = by_pattern[edit.pattern]
        if not any(edit.node is other.node or _overlap(edit, other) for other in group):
            group.append(edit)
    for group in by_pattern.values():
        if len(group) > 1:
            first = min(group, key=lambda edit: edit.node.lineno)
            patches = tuple(patch for edit in group for patch in edit.patches)
            yield first._replace(costing=group[-1].costing + COST.repeated, patches=patches)


def _overlap(one: Edit, other: Edit) -> bool:
    return any(a.start < b.end and b.start < a.end for a in one.patches for b in other.patches)


def suspicion(profile: Profile) -> dict[int, float]:
    """Ochiai's measure for each line that a failing test ran, scaled so that the highest is 1."""
    failing = profile.failing
    in_failing = Counter(line for index in failing for line in profile.coverage[index])
    in_any = Counter(line for lines in profile.coverage for line in lines)
    values = {line: count / sqrt(len(failing) * in_any[line]) for line, count in in_failing.items()}
    highest = max(values.values(), default=1)
    return {line: value / highest for line, value in values.items()}


def driver_statements(listing: Listing) -> set[ast.stmt]:
    """The top-level statements that only feed or call the student's code."""
    functions = defined_functions(listing)
    own_code = {*functions, *(owner.name for owner in listing.find(ast.ClassDef))}
    read_by_functions = {name for function in functions.values() for name in reads(function)}
    read_by_checks = {name for s in listing.tree.body if is_inline_check(s) for name in reads(s)}
    in_a_loop = {name for s in listing.tree.body if isinstance(s, ast.For | ast.While) for name in assigns(s)}
    loops: list[ast.For | ast.comprehension] = listing.find(ast.For, ast.comprehension)
    walked = {name for loop in loops if called_name(loop.iter) != "range" for name in reads(loop.iter)}

    def is_driver(statement: ast.Assign | ast.Expr) -> bool:
        value, names = statement.value, set(assigns(statement))
        if called_name(value) in own_code:
            return True
        if not is_literal(value) or within(value, ast.BinOp) or names & in_a_loop:
            return False
        is_collection = isinstance(value, ast.List | ast.Tuple | ast.Set | ast.Dict)
        is_data = bool(names & walked) or (is_collection and bool(within(value, ast.Constant)))
        return bool(names & read_by_checks) or ((is_data or bool(own_code)) and not names & read_by_functions)

    return {s for s in listing.tree.body if isinstance(s, ast.Assign | ast.Expr) and is_driver(s)}
