"""Long shots: another of the student's own expressions, or one more term or condition."""

import ast
from collections.abc import Iterator
from itertools import combinations, product

from hinttutor_ext.diagnosis.code.listing import own
from hinttutor_ext.diagnosis.code.names import called_name, defined_functions, reads
from hinttutor_ext.diagnosis.code.patches import operand
from hinttutor_ext.diagnosis.code.phrases import conditions, in_condition, integer, is_read
from hinttutor_ext.diagnosis.context import SEQUENCES, Edit, EditContext
from hinttutor_ext.diagnosis.costs import Rows
from hinttutor_ext.notebook.names import RETURNS_NONE

COST = Rows("expressions")

_POOL_SIZE = 12
_GIVE_NO_VALUE = {"range", "print", *RETURNS_NONE}
_LAST_STEPS = ("* 2", "/ 2", "// 2", "** 2", "% 2", "% 10", "* 100", "/ 100")


def propose_rare(context: EditContext) -> Iterator[Edit]:
    pools: dict[ast.AST, list[str]] = {}
    for node in [*context.loads(), *context.find(ast.Call, ast.BinOp, ast.Subscript)]:
        scope, parent = context.listing.scope(node), context.listing.parent[node]
        if isinstance(parent, ast.Expr) or not is_read(node):
            continue
        pattern = "wrong_condition" if in_condition(context.listing, node) else "wrong_value"
        if not isinstance(node, ast.Name):
            for name in context.variables(node)[:_POOL_SIZE]:
                yield context.replace(
                    pattern,
                    COST.unread_variable if name in context.unread(node) else COST.variable,
                    node,
                    name,
                )
        elif context.may_be(node, int) and not isinstance(parent, ast.Return):
            cost = COST.constant_step if isinstance(parent, ast.AugAssign) else COST.constant
            yield from (context.replace(pattern, cost, node, constant) for constant in "01")
        if scope not in pools:
            pools[scope] = _pool(context, node)
        yield from (context.replace(pattern, COST.other_expression, node, text) for text in pools[scope])
        is_whole = isinstance(parent, ast.Return | ast.Assign | ast.AugAssign | ast.Compare)
        if is_whole and context.may_be(node, int, float):
            yield from _one_more_term(context, node)
    for test in filter(context.is_involved, conditions(context.listing)):
        yield from _one_more_condition(context, test)


def _pool(context: EditContext, at: ast.expr) -> list[str]:
    """Expressions that the student has written in this scope, or easily might have."""
    scope, sequences = context.listing.scope(at), context.holding(at, *SEQUENCES)
    nodes: list[ast.expr] = own(scope, ast.Subscript, ast.Call, ast.BinOp)
    written = [context.text(node) for node in nodes if called_name(node) not in _GIVE_NO_VALUE]
    lengths = [f"len({name})" for name in sequences]
    counters = [context.text(one.target) for one in own(scope, ast.For) if called_name(one.iter) == "range"]
    items = [f"{name}[{counter}]" for name, counter in product(sequences, counters)]
    return list(dict.fromkeys([*lengths, *(text for text in written if len(text) < 30), *items]))[:_POOL_SIZE]


def _one_more_term(context: EditContext, node: ast.expr) -> Iterator[Edit]:
    text = operand(context.text(node))
    numbers = [n for n in map(integer, own(context.listing.scope(node), ast.Constant)) if n and n > 2][:4]
    for tail in (*(f"% {number}" for number in numbers), *_LAST_STEPS):
        yield context.replace("missing_step", COST.last_step, node, f"{text} {tail}")
    lengths = [f"len({name})" for name in context.holding(node, list, tuple)[:2]]
    for symbol, term in product("+-*/", context.holding(node, int, float)[:6] + lengths):
        cost = COST.unread_term if term in context.unread(node) else COST.term
        yield context.replace("missing_step", cost, node, f"{text} {symbol} {term}")


def _one_more_condition(context: EditContext, test: ast.expr) -> Iterator[Edit]:
    text = operand(context.text(test)) if isinstance(test, ast.BoolOp | ast.IfExp) else context.text(test)
    collections = context.holding(test, *SEQUENCES, set, dict)[:4]
    numbers, tested = context.holding(test, int, float)[:5], reads(test)[:3]
    for items in collections:
        yield context.replace("empty_input", COST.test_for_empty, test, f"not {items} or {text}")
        yield context.replace("empty_input", COST.test_for_empty, test, f"{items} and {text}")
        for index in numbers:
            cost = (
                COST.test_of_index_at_crash if context.raised("IndexError", at=test) else COST.test_of_index
            )
            yield context.replace("off_by_one", cost, test, f"{index} < len({items}) and {text}")
    pairs = combinations([*numbers, "0"], 2)
    extras = [f"{a} {symbol} {b}" for a, b in pairs for symbol in ("==", "!=", "<", ">")]
    extras += [f"{item} not in {items}" for item, items in product(tested, collections) if item != items]
    around = set(context.listing.ancestors(test))
    helpers = [name for name, helper in defined_functions(context.listing).items() if helper not in around]
    extras += [f"{helper}({name})" for helper, name in product(helpers[:3], tested)]
    for word, extra in product(("and", "or"), extras):
        yield context.replace("missing_case", COST.further_condition, test, f"{text} {word} {extra}")
