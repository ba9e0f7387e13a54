"""A `def` line that does not fit the way that a check calls the function."""

import ast
import re
from collections.abc import Iterator
from difflib import get_close_matches

from hinttutor_ext.diagnosis.code.listing import Function, own
from hinttutor_ext.diagnosis.code.names import BUILTINS, assigns, bindings, parameters, reads, variables
from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.context import Edit, EditContext
from hinttutor_ext.diagnosis.costs import Costing, Rows
from hinttutor_ext.diagnosis.symptoms import miscalled

COST = Rows("parameters")

_DEFAULTS = ("0", "1", "2", "None", "''", "False", "True")


def propose(context: EditContext) -> Iterator[Edit]:
    for error in context.errors:
        if function := miscalled(context.listing, error):
            yield from _added(context, function)
            yield from _dropped(context, function)
            if keyword := re.search(r"keyword argument '(\w+)'", error.message):
                yield from _renamed(context, function, keyword[1])


def _with(context: EditContext, function: Function, cost: Costing, written: list[str]) -> Edit:
    spec, span = function.args, context.listing.span
    start = context.listing.text.index("(", span(function)[0]) + 1
    end = max([start, *(span(one)[1] for one in spec.args), *(span(one)[1] for one in spec.defaults)])
    patch = Patch(start, end, ", ".join(written))
    return context.edit("wrong_arguments", cost, function, patch)


def _written(function: Function) -> list[str]:
    """Each parameter, with its default."""
    spec = function.args
    defaults = [None] * (len(spec.args) - len(spec.defaults)) + spec.defaults
    return [
        f"{one.arg}={ast.unparse(d)}" if d else one.arg for one, d in zip(spec.args, defaults, strict=False)
    ]


def _added(context: EditContext, function: Function) -> Iterator[Edit]:
    """A parameter for a name that the body takes from outside, or sets by itself."""
    given, top = _written(function), context.listing.tree
    known = BUILTINS | set(bindings(function)) | set(bindings(top)) - set(variables(top))
    outside = [name for name in reads(function) if name not in known]
    for name in outside[:4]:
        for position in range(len(given) + 1):
            yield _with(
                context, function, COST.for_outside_name, [*given[:position], name, *given[position:]]
            )
    if len(outside) > 1:
        yield _with(context, function, COST.for_outside_name, [*given, *outside])
    for setting in (one for one in function.body if isinstance(one, ast.Assign)):
        name = context.text(setting.targets[0])
        if name.isidentifier() and not set(reads(setting)) - BUILTINS:
            edit = _with(context, function, COST.for_own_setting, [*given, name])
            yield edit._replace(patches=(*edit.patches, context.patch.remove(setting)))


def _dropped(context: EditContext, function: Function) -> Iterator[Edit]:
    given = _written(function)
    for position, name in enumerate(one.arg for one in function.args.args):
        if name not in reads(function) or name in assigns(function):
            yield _with(context, function, COST.unused_dropped, given[:position] + given[position + 1 :])
    for default in _DEFAULTS if given and "=" not in given[-1] else ():
        yield _with(context, function, COST.default, [*given[:-1], f"{given[-1]}={default}"])


def _renamed(context: EditContext, function: Function, wanted: str) -> Iterator[Edit]:
    close = get_close_matches(wanted, parameters(function))
    for parameter in function.args.args:
        start = context.listing.span(parameter)[0]
        uses = (
            context.patch.replace(use, wanted) for use in own(function, ast.Name) if use.id == parameter.arg
        )
        cost = COST.respelt if parameter.arg in close else COST.renamed
        yield context.edit(
            "wrong_arguments", cost, function, Patch(start, start + len(parameter.arg), wanted), *uses
        )
