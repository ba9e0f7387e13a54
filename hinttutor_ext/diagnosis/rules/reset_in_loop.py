"""A running total or list that is set back to its start on every pass of the loop."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Listing, own
from hinttutor_ext.diagnosis.code.names import assigns, reads, resizings, root_name
from hinttutor_ext.diagnosis.findings import Finding


def find(listing: Listing) -> Iterator[Finding]:
    for assignment in listing.find(ast.Assign):
        loops, target = listing.loops(assignment), assignment.targets[0]
        if not (loops and isinstance(target, ast.Name) and assignment in loops[0].body) or reads(
            assignment.value
        ):
            continue
        growth: list[ast.AST] = [*resizings(loops[0], target.id)]
        growth += [node for node in own(loops[0], ast.AugAssign) if root_name(node.target) == target.id]
        growth += [n for n in own(loops[0], ast.Assign) if target.id in set(assigns(n)) & set(reads(n.value))]
        if any(listing.loops(node)[:1] == loops[:1] for node in growth):
            yield Finding("lost_accumulation", assignment, 0.75, target.id)
