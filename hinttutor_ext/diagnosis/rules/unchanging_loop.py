"""A `while` loop in which nothing that its condition reads can change."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.flow import EXITS, always_leaves
from hinttutor_ext.diagnosis.code.listing import Listing, own, within
from hinttutor_ext.diagnosis.code.names import (
    BUILTINS,
    called_name,
    defined_functions,
    possibly_changed,
    reads,
)
from hinttutor_ext.diagnosis.findings import Finding


def find(listing: Listing) -> Iterator[Finding]:
    functions = defined_functions(listing)
    for loop in listing.find(ast.While):
        watched = [name for name in reads(loop.test) if name not in BUILTINS]
        calls_own_code = any(called_name(call) in functions for call in within(loop, ast.Call))
        if watched and not set(watched) & possibly_changed(loop) and not always_leaves(loop.body, EXITS):
            can_leave = calls_own_code or bool(own(loop, *EXITS))
            yield Finding("endless_loop", loop.test, 0.45 if can_leave else 0.85, watched[0])
