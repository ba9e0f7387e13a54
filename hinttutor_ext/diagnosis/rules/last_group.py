"""A loop that stores each group when the next one starts, with nothing after it to store the last."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import LOOPS, Listing, Loop, own
from hinttutor_ext.diagnosis.code.names import assigns, changed_names, reads, reads_after
from hinttutor_ext.diagnosis.findings import Finding


def find(listing: Listing) -> Iterator[Finding]:
    loops: list[Loop] = listing.find(*LOOPS)
    for loop in loops:
        following = listing.editable(listing.siblings(loop)[listing.siblings(loop).index(loop) + 1 :])
        for _, group in storing_steps(listing, loop):
            if not reads_after(listing, loop, group):
                yield Finding("missing_step", next(iter(following), loop), 0.55, group)
                break


def storing_steps(listing: Listing, loop: Loop) -> Iterator[tuple[ast.stmt, str]]:
    """Each step in a branch that uses a variable, just before that starts afresh; with the variable."""
    for restart in own(loop, ast.Assign):
        block, others = listing.siblings(restart), [one for one in own(loop, ast.stmt) if one is not restart]
        for group in assigns(restart) if block is not loop.body else ():
            builds = (one for one in others if one not in block and not hasattr(one, "body"))
            if group not in reads(restart) and any(group in changed_names(one) for one in builds):
                yield from ((one, group) for one in block[: block.index(restart)] if group in reads(one))
