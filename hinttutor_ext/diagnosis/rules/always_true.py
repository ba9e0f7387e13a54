"""`x != 1 or x != 2`, which every value meets, and `x == 1 and x == 2`, which none does."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.findings import Finding
from hinttutor_ext.exercises.claims import is_literal


def find(listing: Listing) -> Iterator[Finding]:
    for chain in listing.find(ast.BoolOp):
        futile = ast.NotEq if isinstance(chain.op, ast.Or) else ast.Eq
        subjects = [
            listing.of(value.left)
            for value in chain.values
            if isinstance(value, ast.Compare)
            and isinstance(value.ops[0], futile)
            and is_literal(value.comparators[0])
        ]
        if len(set(subjects)) < len(subjects):
            yield Finding("boolean_logic", chain, 0.85)
