"""Long shots: another of the student's own expressions, or one more term or condition."""

import ast
from collections.abc import Iterator
from itertools import combinations, product

from hinttutor_ext.diagnosis.code.listing import own
from hinttutor_ext.diagnosis.code.names import called_name, defined_functions, reads
from hinttutor_ext.diagnosis.code.patches import operand
from hinttutor_ext.diagnosis.code.phrases import conditions, in_condition, integer
from hinttutor_ext.diagnosis.context import SEQUENCES, EditContext
from hinttutor_ext.diagnosis.edit import Edit
from hinttutor_ext.notebook.names import RETURNS_NONE

_POOL_SIZE = 12


def propose_rare(context: EditContext) -> Iterator[Edit]:
    pools: dict[ast.AST, list[str]] = {}
    for node in [*context.loads(), *context.find(ast.Call, ast.BinOp, ast.Subscript)]:
        scope, parent = context.listing.scope(node), context.listing.parent[node]
        if isinstance(parent, ast.Expr) or not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            continue
        pattern = "wrong_condition" if in_condition(context.listing, node) else "wrong_value"
        if not isinstance(node, ast.Name):
            for name in context.variables(node)[:_POOL_SIZE]:
                yield context.replace(pattern, 4.4 if name in context.unread(node) else 5, node, name)
        elif context.may_be(node, int) and not isinstance(parent, ast.Return):
            cost = 3.6 if isinstance(parent, ast.AugAssign) else 4.8
            yield from (context.replace(pattern, cost, node, constant) for constant in "01")
        if scope not in pools:
            pools[scope] = _pool(context, node)
        yield from (context.replace(pattern, 5.4, node, text) for text in pools[scope])
        if isinstance(parent, ast.Return | ast.Assign | ast.AugAssign | ast.Compare) and context.may_be(
            node, int, float
        ):
            yield from _one_more_term(context, node)
    for test in filter(context.is_involved, conditions(context.listing)):
        yield from _one_more_condition(context, test)


def _pool(context: EditContext, at: ast.expr) -> list[str]:
    nodes: list[ast.expr] = own(context.listing.scope(at), ast.Subscript, ast.Call, ast.BinOp)
    usable = [
        n
        for n in nodes
        if called_name(n) not in {"range", "print", *RETURNS_NONE} and len(context.text(n)) < 30
    ]
    lengths = [f"len({name})" for name in context.holding(at, *SEQUENCES)]
    counters = [
        context.text(loop.target)
        for loop in own(context.listing.scope(at), ast.For)
        if called_name(loop.iter) == "range"
    ]
    items = [f"{name}[{counter}]" for name, counter in product(context.holding(at, *SEQUENCES), counters)]
    return list(dict.fromkeys([*lengths, *map(context.text, usable), *items]))[:_POOL_SIZE]


def _one_more_term(context: EditContext, node: ast.expr) -> Iterator[Edit]:
    text = operand(context.text(node))
    numbers = [n for n in map(integer, own(context.listing.scope(node), ast.Constant)) if n and n > 2][:4]
    for tail in (
        *(f"% {number}" for number in numbers),
        "* 2",
        "/ 2",
        "// 2",
        "** 2",
        "% 2",
        "% 10",
        "* 100",
        "/ 100",
    ):
        yield context.replace("missing_step", 5, node, f"{text} {tail}")
    terms = context.holding(node, int, float)[:6] + [
        f"len({name})" for name in context.holding(node, list, tuple)[:2]
    ]
    for symbol, term in product("+-*/", terms):
        yield context.replace(
            "missing_step", 4.6 if term in context.unread(node) else 5.8, node, f"{text} {symbol} {term}"
        )


def _one_more_condition(context: EditContext, test: ast.expr) -> Iterator[Edit]:
    text = operand(context.text(test)) if isinstance(test, ast.BoolOp | ast.IfExp) else context.text(test)
    collections, numbers = (
        context.holding(test, *SEQUENCES, set, dict)[:4],
        context.holding(test, int, float)[:5],
    )
    for items in collections:
        yield context.replace("empty_input", 3.4, test, f"not {items} or {text}")
        yield context.replace("empty_input", 3.4, test, f"{items} and {text}")
        for index in numbers:
            cost = 3.6 if context.raised("IndexError", at=test) else 5.4
            yield context.replace("off_by_one", cost, test, f"{index} < len({items}) and {text}")
    extras = [
        f"{a} {symbol} {b}" for a, b in combinations([*numbers, "0"], 2) for symbol in ("==", "!=", "<", ">")
    ]
    extras += [
        f"{item} not in {items}" for item, items in product(reads(test)[:3], collections) if item != items
    ]
    helpers = [
        name
        for name, f in defined_functions(context.listing).items()
        if f not in context.listing.ancestors(test)
    ]
    extras += [f"{helper}({name})" for helper, name in product(helpers[:3], reads(test)[:3])]
    for word, extra in product(("and", "or"), extras):
        yield context.replace("missing_case", 6, test, f"{text} {word} {extra}")
