"""A statement too many, or one too few."""

import ast
from collections.abc import Iterator
from itertools import combinations, product

from hinttutor_ext.diagnosis.code.flow import EXITS, always_leaves, final_statements
from hinttutor_ext.diagnosis.code.listing import Function, Loop, blocks_of, last_line, own
from hinttutor_ext.diagnosis.code.names import assigns, called_name, changed_names, parameters, reads
from hinttutor_ext.diagnosis.code.phrases import orders_by_hand
from hinttutor_ext.diagnosis.edit import EVIDENT, Edit
from hinttutor_ext.diagnosis.scene import SEQUENCES, Scene
from hinttutor_ext.exercises.outcome import ENDLESS

_REMOVABLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Delete, ast.Return, ast.Break, ast.Continue, ast.If)
_MAX_REMOVED_LINES = 3
_PREPARATIONS = (
    (list, "sorted({})"),
    (int, "abs({})"),
    (str, "{}.lower()"),
    (str, "{}.strip()"),
    (str, "{}.replace(' ', '')"),
)


def propose(scene: Scene) -> Iterator[Edit]:
    statements: list[ast.stmt] = scene.find(*_REMOVABLE)
    for statement in statements:
        if last_line(statement) - statement.lineno < _MAX_REMOVED_LINES and not scene.listing.is_elif(
            statement
        ):
            yield scene.edit(*_surplus(scene, statement), statement, scene.patch.remove(statement))
    for loop in scene.find(ast.While):
        yield from _progress(scene, loop)
    for branch in scene.find(ast.If):
        for last in final_statements([branch]) if scene.listing.loops(branch) else ():
            if not always_leaves([last], (*EXITS, ast.Continue)):
                is_verdict = isinstance(last, ast.Assign) and scene.text(last.value) in ("True", "False")
                pattern, cost = ("lost_accumulation", 2.6) if is_verdict else ("missing_step", 3.6)
                yield scene.edit(pattern, cost, last, scene.patch.after(last, "break"))
    for function in scene.functions():
        yield from _prepared(scene, function)


def propose_rare(scene: Scene) -> Iterator[Edit]:
    for loop in scene.loops():
        yield from _forgotten(scene, loop)
        yield from _unconditional(scene, loop)


def _surplus(scene: Scene, statement: ast.stmt) -> tuple[str, float]:
    function = scene.listing.function(statement)
    if isinstance(statement, ast.Return) and function and function.name == "__init__":
        return "extra_step", EVIDENT
    if isinstance(statement, ast.Return | ast.Break) and scene.listing.loops(statement):
        return "early_return", 3
    if isinstance(statement, ast.Delete) and isinstance(statement.targets[0], ast.Name):
        return "extra_step", EVIDENT if scene.raised("NameError", "UnboundLocalError") else 3
    is_stray = function is None and any(error.line == statement.lineno for error in scene.errors)
    return "extra_step", 2.8 if is_stray else 3.5


def _prepared(scene: Scene, function: Function) -> Iterator[Edit]:
    """An input that is used as it came, and needs tidying first."""
    for name in parameters(function):
        first = next((s for s in function.body if scene.listing.is_editable(s) and name in reads(s)), None)
        for kind, shape in _PREPARATIONS if first else ():
            is_their_work = shape == "sorted({})" and orders_by_hand(scene.listing, function.body[0])
            if first and kind in scene.types(name, first) and not is_their_work:
                yield scene.edit(
                    "missing_step", 3.4, first, scene.patch.before(first, f"{name} = {shape.format(name)}")
                )


def _progress(scene: Scene, loop: ast.While) -> Iterator[Edit]:
    pattern, cost = ("endless_loop", 2) if scene.raised(ENDLESS, "MemoryError") else ("missing_step", 4)
    for name in filter(scene.variables(loop).__contains__, reads(loop.test)):
        if scene.types(name, loop) & set(SEQUENCES):
            updates = [
                f"{name} = {name}[1:]",
                f"{name}.pop()",
                *(f"{name}.remove({v})" for v in assigns(loop)),
            ]
        else:
            divisors = [
                scene.text(node.right) for node in own(loop, ast.BinOp) if isinstance(node.op, ast.Mod)
            ]
            updates = [f"{name} += 1", f"{name} -= 1", *(f"{name} //= {divisor}" for divisor in divisors)]
        for update in updates:
            yield scene.edit(pattern, cost, loop.test, scene.patch.after(loop.body[-1], update))
            for ending in [*final_statements(loop.body), *own(loop, ast.Continue)]:
                place = scene.patch.before if isinstance(ending, ast.Continue) else scene.patch.after
                yield scene.edit(pattern, cost + 0.5, ending, place(ending, update))


def _unconditional(scene: Scene, loop: Loop) -> Iterator[Edit]:
    """A step that is taken on every pass, and should be taken only on some; or an `if` with no `else`."""
    walkers = [
        name
        for outer in [loop, *scene.listing.loops(loop)]
        for name in assigns(getattr(outer, "target", outer))
    ][:3]
    tests = [
        f"{item} not in {items}" for item, items in product(walkers, scene.holding(loop, list, set, dict)[:3])
    ]
    tests += [
        f"{a} {symbol} {b}" for a, b in combinations([*walkers, "0"], 2) for symbol in ("==", "!=", ">", "<")
    ]
    for statement in loop.body:
        if isinstance(statement, ast.Expr | ast.AugAssign) and statement.lineno == last_line(statement):
            for test in tests:
                wrapped = scene.patch.keyword(
                    statement, "", f"if {test}:\n{scene.listing.indent(statement)}{scene.patch.step}"
                )
                yield scene.edit("missing_case", 5.2, statement, wrapped)
    for branch in own(loop, ast.If):
        for name in scene.holding(loop, int)[:6] if not branch.orelse else ():
            other_case = scene.patch.after(branch, f"else:\n{scene.patch.step}{name} += 1")
            yield scene.edit("missing_case", 4.8, branch.body[-1], other_case)


def _forgotten(scene: Scene, loop: Loop) -> Iterator[Edit]:
    """An update that belongs at the end of a block of the loop, or once more after it."""
    endings = [loop.body[-1], *(block[-1] for branch in own(loop, ast.If) for block in blocks_of(branch))]
    local = list(dict.fromkeys(assigns(loop)))[:4]
    updates = [f"{name} {sign}= 1" for name in scene.holding(loop, int)[:6] for sign in "+-"]
    for items, item in product(scene.holding(loop, list)[:4], local):
        updates += [f"{items}.append({item})", f"{items}.remove({item})"]
    updates += [
        f"{name} = {item}" for name, item in product(scene.variables(loop)[:8], local) if name != item
    ]
    changed = changed_names(loop)
    for start in own(scene.listing.scope(loop), ast.Assign):
        if start.lineno < loop.lineno and set(assigns(start)) & changed and not reads(start.value):
            resets = (scene.patch.after(ending, scene.text(start)) for ending in endings[:5])
            yield from (
                scene.edit("missing_step", 3.6, at, reset) for at, reset in zip(endings, resets, strict=False)
            )
    for ending, update in product(endings[:5], updates):
        is_idle = update.partition(".")[0].partition(" ")[0] not in changed
        yield scene.edit("missing_step", 4.6 if is_idle else 5.2, ending, scene.patch.after(ending, update))
    repeats = [s for s in own(loop, ast.Expr, ast.AugAssign) if s.lineno == last_line(s)]
    for repeat in repeats:
        yield scene.edit("missing_step", 4, repeat, scene.patch.after(loop, scene.text(repeat)))
    for call in own(loop, ast.Call):
        taken = scene.text(call.args[0]) if called_name(call) == "append" and call.args else None
        for items in scene.holding(loop, list)[:4] if taken else ():
            statement = scene.listing.statement(call)
            yield scene.edit(
                "missing_step", 4, statement, scene.patch.after(statement, f"{items}.remove({taken})")
            )
    for items in [] if orders_by_hand(scene.listing, loop) else scene.holding(loop, list):
        yield scene.edit("missing_step", 4.6, loop, scene.patch.before(loop, f"{items}.sort()"))
