"""Which names a piece of code binds, reads and changes."""

import ast
import builtins
from itertools import takewhile

from hinttutor_ext.diagnosis.code.listing import FUNCTIONS, Function, Listing, Loop, own, within
from hinttutor_ext.notebook.names import (
    RESIZING_METHODS,
    DefinitionNode,
    bound_by,
    changed_in_place,
    root_name,
)

BUILTINS = frozenset(dir(builtins)) | {"display", "get_ipython"}


def parameters(function: Function | ast.Lambda) -> list[str]:
    spec = function.args
    every = [*spec.posonlyargs, *spec.args, spec.vararg, *spec.kwonlyargs, spec.kwarg]
    return [argument.arg for argument in every if argument]


def reads(node: ast.AST) -> list[str]:
    return list(dict.fromkeys(n.id for n in within(node, ast.Name) if isinstance(n.ctx, ast.Load)))


def assigns(node: ast.AST) -> list[str]:
    return list(dict.fromkeys(n.id for n in within(node, ast.Name) if isinstance(n.ctx, ast.Store)))


def loop_variables(loops: list[Loop]) -> list[str]:
    """The names that the loops step through: a `for`'s own, and all that a `while` assigns."""
    return [name for loop in loops for name in assigns(getattr(loop, "target", loop))]


def reads_after(listing: Listing, statement: ast.stmt, name: str) -> list[ast.Name]:
    """Where the rest of the statement's block reads the name, up to a statement that assigns it again."""
    block = listing.siblings(statement)
    later = takewhile(lambda other: name not in assigns(other), block[block.index(statement) + 1 :])
    return [use for other in later for use in within(other, ast.Name) if use.id == name]


def variables(scope: Function | ast.Module) -> list[str]:
    """Parameters and assigned names, in source order."""
    names = [] if isinstance(scope, ast.Module) else parameters(scope)
    names += [name.id for name in own(scope, ast.Name) if isinstance(name.ctx, ast.Store)]
    names += [argument.arg for argument in own(scope, ast.arg)]
    return list(dict.fromkeys(names))


def bindings(scope: Function | ast.Module) -> list[str]:
    """Variables, and the names that definitions, imports and handlers bind."""
    names = variables(scope)
    for node in own(scope, ast.stmt, ast.ExceptHandler, ast.MatchAs):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names += bound_by(node)
        elif isinstance(node, DefinitionNode | ast.ExceptHandler | ast.MatchAs) and node.name:
            names.append(node.name)
    return names


def unread_variables(listing: Listing, scope: Function | ast.Module) -> set[str]:
    """Variables that are only ever set or added to."""
    used = {
        name.id
        for name in within(scope, ast.Name)
        if isinstance(name.ctx, ast.Load) and not _only_feeds_itself(listing, name)
    }
    return set(variables(scope)) - used


def _only_feeds_itself(listing: Listing, name: ast.Name) -> bool:
    match listing.statement(name):
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=target, attr="append" | "add" | "extend"))):
            function = listing.function(name)
            return target is name and not (function and name.id in parameters(function))
        case ast.Assign(targets=[ast.Name(id=assigned)]):
            return assigned == name.id
    return False


def called_name(node: ast.AST | None) -> str | None:
    """`sort` for both `sort(x)` and `x.sort()`."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return None


def receiver(node: ast.AST) -> ast.expr | None:
    """`x` for `x.sort()`."""
    match node:
        case ast.Call(func=ast.Attribute(value=value)):
            return value
    return None


def changed_names(node: ast.AST) -> set[str]:
    """The names that the code assigns, or whose value it changes in place."""
    return {*assigns(node), *changed_in_place(node)}


def possibly_changed(node: ast.AST) -> set[str]:
    """The changed names, and those whose methods are called: `q.get()` may change `q` too.

    Text never changes, so a method that text has too, such as `count`, only looks.
    """
    calls = [call for call in within(node, ast.Call) if not hasattr(str, called_name(call) or "")]
    owners = (root_name(call.func) for call in calls if receiver(call))
    return changed_names(node).union(filter(None, owners))


def resizings(node: ast.AST, collection: str) -> list[ast.Call | ast.Delete]:
    """The calls and `del`s that add to or take from the collection."""
    calls = [
        call
        for call in within(node, ast.Call)
        if called_name(call) in RESIZING_METHODS and getattr(receiver(call), "id", None) == collection
    ]
    deletes = [
        delete
        for delete in within(node, ast.Delete)
        if isinstance(delete.targets[0], ast.Subscript) and root_name(delete.targets[0]) == collection
    ]
    return [*calls, *deletes]


def defined_functions(listing: Listing) -> dict[str, Function]:
    functions: list[Function] = listing.find(*FUNCTIONS)
    return {function.name: function for function in functions}


def value_returns(function: Function) -> list[ast.Return]:
    return [node for node in own(function, ast.Return) if node.value is not None]


def self_calls(function: Function) -> list[ast.Call]:
    return [
        call
        for call in own(function, ast.Call)
        if called_name(call) == function.name
        and getattr(receiver(call) or call.func, "id", None) in ("self", function.name)
    ]


def is_a_step(listing: Listing, function: Function) -> bool:
    """Whether other functions call it only for its effect, so that it need give nothing back."""
    calls = [call for call in within(listing.tree, ast.Call) if called_name(call) == function.name]
    callers = {listing.function(call) for call in calls}
    is_for_effect = all(isinstance(listing.parent[call], ast.Expr) for call in calls)
    return is_for_effect and bool(callers - {None, function})
