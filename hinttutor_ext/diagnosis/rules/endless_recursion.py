"""A recursive call that every path reaches, or that is given the same problem again."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Listing, own
from hinttutor_ext.diagnosis.code.names import defined_functions, parameters, possibly_changed, self_calls
from hinttutor_ext.diagnosis.findings import Finding

_CHOICES: tuple[type[ast.AST], ...] = (
    ast.If,
    ast.IfExp,
    ast.BoolOp,
    ast.For,
    ast.comprehension,
    ast.While,
    ast.Try,
    ast.Match,
)


def find(listing: Listing) -> Iterator[Finding]:
    for function in defined_functions(listing).values():
        if not (calls := self_calls(function)):
            continue
        has_choice = bool(own(function, *_CHOICES))
        names = [name for name in parameters(function) if name != "self"]
        is_untouched = not set(names) & possibly_changed(function)
        for call in calls:
            is_same_problem = bool(names) and [listing.of(argument) for argument in call.args] == names
            if not has_choice or (is_same_problem and is_untouched):
                yield Finding("base_case", call, 0.85)
