"""Which names a piece of code needs, which it binds, and whose values it changes in place."""

import ast
import re
import symtable
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache

DefinitionNode = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef

RESIZING_METHODS = frozenset({"append", "extend", "insert", "remove", "pop", "clear", "add", "discard"})
RETURNS_NONE = RESIZING_METHODS - {"pop"} | {"sort", "reverse", "update", "shuffle"}

DRAWS = re.compile(r"\w*plot|hist|scatter|barh?|pie|kde|heatmap|(?:im)?show")

_ALIKE = 0.8
_CANVAS = re.compile(r"ax(?:e?s|\d*|_\w+)|fig\w*")
_CHANGES = re.compile(
    "|".join(RETURNS_NONE)
    + r"|pop\w*|push\w*|(?:en|de)queue|setdefault|seed|fit(?:_\w+)?|read(?:lines?)?|write|send|__next__"
)
_CHANGES_ITS_ARGUMENT = re.compile(r"shuffle|heap\w+|insort\w*|next")
_ONLY_LOOKS = re.compile(
    "|".join(dir(str))
    + r"|head|tail|info|describe|sample|keys|values|items|copy|sum|mean|median|min|max|std|n?unique"
    r"|value_counts|isna|isnull|corr|hist|(?:is|has|get|to|show|plot|print|display)(?:_\w+)?"
)


@dataclass
class Names:
    needed: set[str] = field(default_factory=set)
    """Read before the code itself has bound them."""
    bound: set[str] = field(default_factory=set)


def names_in(source: str) -> Names:
    """The globals that the code needs and binds. Code that does not compile has neither."""
    names = Names()
    try:
        module, scopes = ast.parse(source), symtable.symtable(source, "<unknown>", "exec")
    except SyntaxError:
        return names
    for name, binds in _in_order(module):
        if binds:
            names.bound.add(name)
        elif name not in names.bound:
            names.needed.add(name)
    names.needed |= set(_globals_read_within(scopes)) - names.bound
    return names


def bound_by(statement: ast.Import | ast.ImportFrom) -> list[str]:
    return [alias.asname or alias.name.partition(".")[0] for alias in statement.names]


def _in_order(node: ast.AST) -> Iterator[tuple[str, bool]]:
    """Each name at the top level, and whether it is bound or read there, in the order of execution."""
    children: list[ast.AST] = list(ast.iter_child_nodes(node))
    match node:
        case ast.Name(id=name, ctx=context):
            yield name, isinstance(context, ast.Store)
        case ast.Import() | ast.ImportFrom():
            yield from ((name, True) for name in bound_by(node))
        case ast.AugAssign(target=ast.Name(id=name)):
            yield name, False
        case ast.Assign() | ast.AnnAssign() | ast.NamedExpr():
            children.reverse()
        case ast.For() | ast.AsyncFor():
            children[:2] = node.iter, node.target
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            own = {n.id for g in node.generators for n in ast.walk(g.target) if isinstance(n, ast.Name)}
            yield from (use for child in children for use in _in_order(child) if use[0] not in own)
            return
        case ast.Lambda():
            children = [node.args]
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            children = [child for child in children if not isinstance(child, ast.stmt)]
    for child in children:
        yield from _in_order(child)
    if isinstance(node, DefinitionNode):
        yield node.name, True


def _globals_read_within(scope: symtable.SymbolTable) -> Iterator[str]:
    for inner in scope.get_children():
        yield from (symbol.get_name() for symbol in inner.get_symbols() if symbol.is_global())
        yield from _globals_read_within(inner)


def root_name(node: ast.AST) -> str | None:
    """`grid` for `grid[0].cells`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


@lru_cache(maxsize=2048)
def changed_in_place(code: ast.AST) -> frozenset[str]:
    """The names whose value the code alters without binding them.

    A method that is not known here counts if its result is thrown away: it was then called for its effect.
    """
    targets: list[ast.expr] = []
    for node in ast.walk(code):
        match node:
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=receiver, attr=method))):
                if DRAWS.fullmatch(method):
                    targets += [receiver] if _CANVAS.fullmatch(root_name(receiver) or "") else []
                # Nobody looks something up just to throw it away, so a bare `get` is a queue's.
                elif method == "get" or not _ONLY_LOOKS.fullmatch(method):
                    targets.append(receiver)
            case ast.keyword(arg="ax", value=canvas):
                targets.append(canvas)
    return surely_changed(code).union(filter(None, map(root_name, targets)))


def surely_changed(code: ast.AST) -> frozenset[str]:
    """The names that the code deletes, writes into, or calls a method on that is known to alter them."""
    targets: list[ast.expr] = []
    for node in ast.walk(code):
        match node:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
                targets.append(node)
            case ast.Name(ctx=ast.Del()):
                targets.append(node)
            case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name) as function):
                is_in_place = _CHANGES.fullmatch(name) or any(word.arg == "inplace" for word in node.keywords)
                targets += [function] if is_in_place and isinstance(function, ast.Attribute) else []
                targets += node.args[:1] if _CHANGES_ITS_ARGUMENT.fullmatch(name) else []
    return frozenset(filter(None, map(root_name, targets)))


def spelt_like(name: str, others: Iterable[str]) -> set[str]:
    """The other names that differ from it in a letter or so, in capitals, or in the order of their words."""

    def spelling(one: str) -> str:
        return "_".join(sorted(one.casefold().split("_")))

    known = {one: spelling(one) for one in others if one != name}
    near = get_close_matches(spelling(name), set(known.values()), cutoff=_ALIKE)
    return {one for one in known if known[one] in near}
