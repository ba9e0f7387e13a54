"""A position where an element was meant, a record where one field was, and the reverse."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import within
from hinttutor_ext.diagnosis.code.names import assigns, called_name, reads, receiver
from hinttutor_ext.diagnosis.code.patches import operand
from hinttutor_ext.diagnosis.code.phrases import integer
from hinttutor_ext.diagnosis.edit import Edit
from hinttutor_ext.diagnosis.scene import SEQUENCES, Scene

_BY_VALUE = {"pop": "remove", "remove": "pop"}


def propose(scene: Scene) -> Iterator[Edit]:
    for loop in scene.find(ast.For):
        yield from _walks(scene, loop)
    for statement in scene.flagged("index_vs_element", ast.stmt):
        yield from _stored_back(scene, statement)
    for name in scene.loads():
        yield from _looked_up(scene, name)
    for access in scene.find(ast.Subscript):
        yield from _not_looked_up(scene, access)
    for comparison in scene.find(ast.Compare):
        yield from _by_field(scene, comparison)
    for call in scene.find(ast.Call):
        if called_name(call) in _BY_VALUE and (target := receiver(call)) and len(call.args) == 1:
            yield from _taken_out(scene, call, scene.text(target))


def _taken_out(scene: Scene, call: ast.Call, items: str) -> Iterator[Edit]:
    item, other = scene.text(call.args[0]), _BY_VALUE[called_name(call) or ""]
    keeps_none = call in scene.flagged("in_place_result", ast.Call)
    pattern = "in_place_result" if keeps_none else "index_vs_element"
    if not isinstance(scene.listing.parent[call], ast.Expr):
        yield scene.replace(pattern, 3, call, item)
    yield scene.replace(pattern, 2.5, call, f"{items}.{other}({item})")
    cost = 2.7 if reads(call.args[0]) else 3.4
    yield scene.replace(pattern, cost, call, f"{items}.pop({items}.index({item}))")


def _walks(scene: Scene, loop: ast.For) -> Iterator[Edit]:
    text = scene.text(loop.iter)
    match loop.iter:
        case ast.Call(func=ast.Name(id="range"), args=[*_, ast.Call(func=ast.Name(id="len"), args=[items])]):
            yield scene.replace("index_vs_element", 2.8, loop.iter, scene.text(items))
        case ast.Call(func=ast.Name(id="range"), args=[*_, stop]):
            yield scene.replace("index_vs_element", 3, stop, f"len({scene.text(stop)})")
        case _ if isinstance(loop.target, ast.Tuple):
            yield scene.replace("index_vs_element", 2.6, loop.iter, f"enumerate({text})")
            yield scene.replace("index_vs_element", 2.6, loop.iter, f"{operand(text)}.items()")
        case _:
            yield scene.replace("index_vs_element", 2.6, loop.iter, f"range(len({text}))")
            yield scene.replace("type_mismatch", 2.8, loop.iter, f"range({text})")
            if dict in scene.types_of(loop.iter):
                yield scene.replace("index_vs_element", 2.6, loop.iter, f"{text}.values()")


def _stored_back(scene: Scene, statement: ast.stmt) -> Iterator[Edit]:
    loop = scene.listing.loops(statement)[0]
    if isinstance(loop, ast.For):
        target, items = within(statement, ast.Name)[0], scene.text(loop.iter)
        patches = (
            scene.patch.replace(loop.target, f"position, {target.id}"),
            scene.patch.replace(loop.iter, f"enumerate({items})"),
            scene.patch.replace(target, f"{items}[position]"),
        )
        yield scene.edit("index_vs_element", 1.6, statement, *patches)


def _looked_up(scene: Scene, name: ast.Name) -> Iterator[Edit]:
    parent = scene.listing.parent[name]
    if isinstance(parent, ast.Attribute) or getattr(parent, "slice", None) is name:
        return
    if any(
        name.id in assigns(loop.target) for loop in scene.listing.loops(name) if isinstance(loop, ast.For)
    ):
        for items in scene.holding(name, *SEQUENCES, dict):
            if items != name.id:
                yield scene.replace("index_vs_element", 3.3, name, f"{items}[{name.id}]")
                yield scene.replace("index_vs_element", 4.2, name, f"{items}.index({name.id})")
    if scene.may_be(name, *SEQUENCES) and not isinstance(parent, ast.For):
        for index in ["0", "1", "-1", *scene.holding(name, int)[:4]]:
            pattern, cost = (
                ("type_mismatch", 3) if scene.raised("TypeError", at=name) else ("wrong_index", 4.2)
            )
            yield scene.replace(pattern, cost, name, f"{name.id}[{index}]")


def _not_looked_up(scene: Scene, access: ast.Subscript) -> Iterator[Edit]:
    if not isinstance(access.ctx, ast.Load):
        return
    pattern = "extra_step" if isinstance(access.slice, ast.Slice) else "wrong_index"
    yield scene.edit(pattern, 3.6, access, scene.patch.replace(access, scene.text(access.value)))
    if isinstance(access.slice, ast.Name):
        yield scene.replace("index_vs_element", 3, access, access.slice.id)
    if not isinstance(access.slice, ast.Slice):
        for index in ("0", "1"):
            yield scene.replace("wrong_index", 4.4, access, f"{scene.text(access)}[{index}]")


def _by_field(scene: Scene, comparison: ast.Compare) -> Iterator[Edit]:
    sides = [comparison.left, comparison.comparators[0]]
    if all(isinstance(side, ast.Name | ast.Subscript) and scene.may_be(side, *SEQUENCES) for side in sides):
        for index in ("0", "1", "-1"):
            patches = [scene.patch.replace(side, f"{scene.text(side)}[{index}]") for side in sides]
            yield scene.edit("wrong_index", 3, comparison, *patches)
        lengths = [scene.patch.replace(side, f"len({scene.text(side)})") for side in sides]
        yield scene.edit("wrong_condition", 3.8, comparison, *lengths)
    if all(isinstance(side, ast.Subscript) and integer(side.slice) is not None for side in sides):
        wholes = [scene.patch.replace(s, scene.text(s.value)) for s in sides if isinstance(s, ast.Subscript)]
        yield scene.edit("wrong_index", 3, comparison, *wholes)
