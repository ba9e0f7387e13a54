"""Which globals a piece of code needs from the notebook."""

import ast
import symtable
from collections.abc import Iterator
from dataclasses import dataclass, field

DefinitionNode = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


@dataclass
class Names:
    needed: set[str] = field(default_factory=set)
    """Read before the code itself has bound them."""
    bound: set[str] = field(default_factory=set)


def names_in(source: str) -> Names:
    """None, for code that does not compile: it cannot run."""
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
