"""What a statement may have been meant to change, and what it changes without naming it."""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from hinttutor_ext.notebook.names import DRAWS, root_name, surely_changed
from hinttutor_ext.notebook.statements import Statement

_SHOWS = re.compile(
    DRAWS.pattern + r"|print|display|head|tail|info|describe|sample|len|type|dir|help|repr|shape|size|count"
    r"|keys|items|sum|mean|median|min|max|std|var|corr|any|all|n?unique|value_counts|duplicated|notna|notnull"
    r"|is\w+|\w*score|\w+_report|save\w*|to_(?:csv|excel|json|parquet|pickle|sql)"
)
_PLOTTERS = re.compile(r"plt|plots?|sns|px|ax\w*|fig\w*")
FILES = ("open", "StringIO")
_ITERATORS = ("map", "filter", "zip", "enumerate", "reversed", "iter", "reader", "DictReader", "finditer")
_SHORT = 3
_VIEWS = ("T", "values", "reshape", "ravel", "view", "to_numpy")
_MAKES_A_GENERATOR = re.compile(r"\b(default_rng|RandomState|Random)\(")


@lru_cache(maxsize=2048)
def worked_on_in_vain(statement: Statement) -> frozenset[str]:
    """The names from which it works out a value that it neither keeps nor merely shows."""
    names: set[str] = set()
    for node in statement.walk():
        match node:
            case ast.Expr(value=value) if _is_work(value):
                names |= _names(value)
            case ast.For(body=[*_, ast.Assign(targets=[last]) | ast.AugAssign(target=last)]):
                names |= _names(node.iter) if root_name(last) in _names(node.target) else set()
    return statement.needs & names


class Sharing:
    """Follows one name through a notebook, to see its value changed through other names."""

    def __init__(self, name: str) -> None:
        self._name, self.names = name, {name}
        self._draws: re.Pattern[str] | None = None
        """Once it is a seeded source of chance or an iterator, each draw decides what the next one gives."""

    def is_changed_by(self, statement: Statement) -> bool:
        """Takes each statement in turn."""
        if statement.is_definition or self.names.isdisjoint(statement.needs | statement.binds):
            return False
        is_drawn_from = bool(self._draws and self._draws.search(statement.text))
        is_changed = not (self.names - {self._name}).isdisjoint(_altered(statement.nodes)) or any(
            self.names & _names(node.iter) and _names(node.target) & surely_changed(node)
            for node in statement.walk()
            if isinstance(node, ast.For)
        )
        self._note_seed(statement)
        self._note_names(statement)
        return is_changed or is_drawn_from

    def _note_seed(self, statement: Statement) -> None:
        is_one_pass = any(is_gone_through_once(getattr(node, "value", None)) for node in statement.nodes)
        if self._name in statement.binds and (is_one_pass or _MAKES_A_GENERATOR.search(statement.text)):
            self._draws = re.compile(rf"\b{self._name}\b")
        elif seeded := re.search(rf"\b({re.escape(self._name)}(\.random)?\.)seed\(", statement.text):
            self._draws = re.compile(rf"\b{re.escape(seeded[1])}")

    def _note_names(self, statement: Statement) -> None:
        match statement.nodes:
            case [ast.AugAssign()]:
                pass
            case [ast.Assign(targets=[ast.Name(id=new)], value=value)] if _viewed(value) in self.names:
                self.names.add(new)
            case [ast.Assign(targets=[ast.Name(id=new)], value=value)] if new == self._name:
                self.names = {new, *filter(None, [_viewed(value, surely=True)])}
            case _:
                self.names = {self._name} | (
                    set() if self._name in statement.binds else self.names - statement.binds
                )


def is_gone_through_once(source: ast.expr | None) -> bool:
    """Whether the expression makes a file or an iterator."""
    match source:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in FILES:
            return True
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(value=ast.Name(id="csv" | "re"), attr=name)):
            return name in _ITERATORS
    return isinstance(source, ast.GeneratorExp)


def alters_an_argument(statement: Statement) -> bool:
    """Whether it defines a function that changes a parameter in place, under that name or a second one."""
    for function in (node for node in statement.nodes if isinstance(node, ast.FunctionDef)):
        given = {argument.arg for argument in function.args.args}
        for step in (node for node in ast.walk(function) if isinstance(node, ast.Assign)):
            given |= _names(step.targets[0]) if _viewed(step.value, surely=True) in given else set()
        if any(given & surely_changed(line) for line in function.body):
            return True
    return False


def is_handed_to(functions: set[str], name: str, statement: Statement) -> bool:
    """Whether the statement's own work calls one of the functions with that variable."""
    if statement.is_definition or functions.isdisjoint(statement.needs):
        return False
    calls = (node for node in statement.walk() if isinstance(node, ast.Call))
    own = (call for call in calls if getattr(call.func, "id", None) in functions)
    return any(getattr(argument, "id", None) == name for call in own for argument in call.args)


def has_local(statement: Statement, name: str) -> bool:
    """Whether it defines a function that sets the name for itself."""
    functions = (node for node in statement.nodes if isinstance(node, ast.FunctionDef))
    return any(
        isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store)
        for function in functions
        for node in ast.walk(function)
    )


def meant_as_globals(statements: Iterable[Statement]) -> set[str]:
    """The names that a function only ever sets from their own old values, and so can have none of its own."""
    found: set[str] = set()
    for function in (node for s in statements for node in s.nodes if isinstance(node, ast.FunctionDef)):
        raised, started = set[str](), {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
        for node in ast.walk(function):
            match node:
                case ast.AugAssign(target=ast.Name(id=name)):
                    raised.add(name)
                case ast.Assign(targets=targets, value=value):
                    names = set[str]().union(*map(_names, targets))
                    raised, started = raised | names, started | (names - _names(value))
                case ast.For(target=target):
                    started |= _names(target)
        found |= raised - started
    return found


def may_branch(statement: Statement) -> bool:
    return not statement.is_definition and any(isinstance(node, ast.If) for node in statement.walk())


def may_abbreviate(name: str, statement: Statement) -> bool:
    """Whether a short name could be meant for a module that it imports, as `np` is for `numpy`."""
    modules = (alias.name for node in statement.nodes for alias in getattr(node, "names", ()))
    return len(name) <= _SHORT and any(set(name) <= set(module) for module in modules)


def _is_work(value: ast.expr) -> bool:
    match value:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name) as function):
            return not (_SHOWS.fullmatch(name) or _PLOTTERS.fullmatch(root_name(function) or ""))
        case ast.Subscript(slice=ast.Constant() | ast.Slice()):
            return False
        case ast.Subscript() | ast.BinOp() | ast.Compare() | ast.ListComp() | ast.Attribute(attr="T"):
            return True
    return False


def _viewed(value: ast.expr, *, surely: bool = False) -> str | None:
    """The name whose data the value shares. Unless `surely`, a part that may be a copy counts too."""
    match value:
        case ast.Name(id=name):
            return name
        case ast.Subscript(value=whole, slice=part):
            is_range = any(isinstance(node, ast.Slice) for node in ast.walk(part))
            return _viewed(whole, surely=surely) if is_range or not surely else None
        case ast.Attribute(value=whole, attr=name) | ast.Call(func=ast.Attribute(value=whole, attr=name)):
            return _viewed(whole, surely=surely) if name in (*_VIEWS, "loc", "iloc") else None
    return None


def _altered(nodes: Iterable[ast.stmt]) -> Iterator[str | None]:
    for node in nodes:
        yield from surely_changed(node)
        if isinstance(node, ast.AugAssign):  # On an array or a list, `+=` works in place.
            yield root_name(node.target)


def _names(node: ast.AST) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}
