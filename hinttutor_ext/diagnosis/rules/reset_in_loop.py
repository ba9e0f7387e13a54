"""A running total, list or best so far that is set back to its start on every pass of the loop."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Listing, Loop, own
from hinttutor_ext.diagnosis.code.names import assigns, possibly_changed, reads, reads_after, resizings
from hinttutor_ext.diagnosis.findings import Finding
from hinttutor_ext.notebook.names import root_name


def find(listing: Listing) -> Iterator[Finding]:
    for assignment in listing.find(ast.Assign):
        loops, target = listing.loops(assignment), assignment.targets[0]
        if not (loops and isinstance(target, ast.Name) and assignment in loops[0].body):
            continue
        loop, name, sources = loops[0], target.id, set(reads(assignment.value))
        is_total = not sources and _grows(listing, loop, name)
        is_best = _keeps_a_best(listing, loop, name) and sources.isdisjoint(possibly_changed(loop))
        if is_total or is_best:
            yield Finding("lost_accumulation", assignment, 0.75, name)


def _grows(listing: Listing, loop: Loop, name: str) -> bool:
    growth: list[ast.AST] = [*resizings(loop, name)]
    growth += [node for node in own(loop, ast.AugAssign) if root_name(node.target) == name]
    growth += [node for node in own(loop, ast.Assign) if name in set(assigns(node)) & set(reads(node.value))]
    return any(listing.loops(node)[:1] == [loop] for node in growth)


def _keeps_a_best(listing: Listing, loop: Loop, name: str) -> bool:
    is_contested = any(
        isinstance(branch, ast.If) and name in reads(branch.test) and name in assigns(branch)
        for branch in loop.body
    )
    return is_contested and bool(reads_after(listing, loop, name))
