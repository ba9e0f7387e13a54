"""A missing `self`, a missing `await`, and a dictionary key that is not there yet."""

import ast
from collections.abc import Iterator
from difflib import get_close_matches
from inspect import iscoroutine

from hinttutor_ext.diagnosis.code.listing import Function, own, within
from hinttutor_ext.diagnosis.code.names import parameters, reads, root_name, variables
from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.edit import EVIDENT, Edit
from hinttutor_ext.diagnosis.scene import Scene

_SPECIAL_METHODS = ("__init__", "__str__", "__repr__", "__len__", "__eq__", "__lt__", "__add__", "__iter__")


def propose(scene: Scene) -> Iterator[Edit]:
    for owner in scene.listing.find(ast.ClassDef):
        yield from _selves(scene, owner)
        yield from _constructor(scene, owner)
    for call in scene.flagged("missing_await", ast.Call):
        yield scene.replace("missing_await", EVIDENT, call, f"await {scene.text(call)}")
        function = scene.listing.function(call)
        if isinstance(function, ast.FunctionDef):
            patches = (
                scene.patch.keyword(function, "", "async "),
                scene.patch.replace(call, f"await {scene.text(call)}"),
            )
            yield scene.edit("missing_await", 2, call, *patches)
    # A coroutine function from another cell or a library is only known by what its result causes.
    if any("coroutine" in error.message for error in scene.errors) or any(
        iscoroutine(r.got) for r in scene.wrong_answers
    ):
        for call in scene.find(ast.Call):
            yield scene.replace("missing_await", 1.6, call, f"await {scene.text(call)}")
    for access in scene.find(ast.Subscript):
        if scene.raised("KeyError", at=access):
            yield from _keys(scene, access)


def _selves(scene: Scene, owner: ast.ClassDef) -> Iterator[Edit]:
    methods = [method for method in owner.body if isinstance(method, Function)]
    members = {node.attr for node in within(owner, ast.Attribute) if root_name(node) == "self"}
    members |= {method.name for method in methods} | set(variables(ast.Module(owner.body, [])))
    for method in methods:
        if "self" not in parameters(method) and not method.decorator_list:
            start = scene.listing.text.index("(", scene.listing.span(method)[0]) + 1
            patch = Patch(start, start, "self, " if parameters(method) else "self")
            yield scene.edit("missing_self", EVIDENT, method, patch)
        for name in own(method, ast.Name):
            if name.id in members or (method.name == "__init__" and isinstance(name.ctx, ast.Store)):
                is_evident = name in scene.flagged("missing_self", ast.Name) or scene.raised(
                    "NameError", at=name
                )
                yield scene.replace("missing_self", 0.9 if is_evident else 2.2, name, f"self.{name.id}")
    for access in within(owner, ast.Attribute):
        for other in (
            sorted(members - {access.attr})[:12] if getattr(access.value, "id", None) == "self" else ()
        ):
            yield scene.replace("wrong_name", 3.4, access, f"self.{other}")


def _constructor(scene: Scene, owner: ast.ClassDef) -> Iterator[Edit]:
    methods = {method.name: method for method in owner.body if isinstance(method, Function)}
    for name, method in methods.items():
        for meant in (
            get_close_matches(f"__{name.strip('_')}__", _SPECIAL_METHODS, 1, 0.85)
            if name not in _SPECIAL_METHODS
            else ()
        ):
            start = scene.listing.text.index(name, scene.listing.span(method)[0] + len("def"))
            yield scene.edit("wrong_name", 1.6, method, Patch(start, start + len(name), meant))
    constructor = methods.get("__init__")
    for shared in (
        s for s in owner.body if isinstance(s, ast.Assign) and isinstance(s.value, ast.List | ast.Dict)
    ):
        own_copy = f"self.{scene.text(shared)}"
        if constructor:
            yield scene.edit(
                "aliasing",
                1.8,
                shared,
                scene.patch.remove(shared),
                scene.patch.before(constructor.body[0], own_copy),
            )
        else:
            definition = f"def __init__(self):\n{scene.listing.indent(shared)}{scene.patch.step}{own_copy}"
            yield scene.replace("aliasing", 1.8, shared, definition)
    if constructor and owner.bases and "super" not in reads(constructor):
        names = parameters(constructor)[1:]
        for count in range(len(names) + 1):
            call = scene.patch.before(constructor.body[0], f"super().__init__({', '.join(names[:count])})")
            yield scene.edit("missing_step", 2, constructor, call)


def _keys(scene: Scene, access: ast.Subscript) -> Iterator[Edit]:
    table, key = scene.text(access.value), scene.text(access.slice)
    statement = scene.listing.statement(access)
    for default in ("0", "[]", "''", "None"):
        if isinstance(access.ctx, ast.Load):
            yield scene.replace("missing_key", 2, access, f"{table}.get({key}, {default})")
        yield scene.edit(
            "missing_key", 2.1, access, scene.patch.before(statement, f"{table}.setdefault({key}, {default})")
        )
