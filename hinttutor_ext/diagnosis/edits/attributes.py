"""A missing `self`, and the wrong attribute or a misspelt one."""

import ast
import re
from collections.abc import Iterator
from difflib import get_close_matches

from hinttutor_ext.diagnosis.code.listing import Function, own, within
from hinttutor_ext.diagnosis.code.names import bindings, defined_functions, parameters, root_name
from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.edit import EVIDENT, Edit
from hinttutor_ext.diagnosis.scene import Scene

_MISSING = re.compile(r"attribute '(\w+)'")
_MAX_MEMBERS = 12


def propose(scene: Scene) -> Iterator[Edit]:
    for owner in scene.listing.find(ast.ClassDef):
        members = _members(owner)
        for method in owner.body:
            if isinstance(method, Function):
                yield from _with_self(scene, method, members)
        for access in within(owner, ast.Attribute):
            if scene.text(access.value) == "self":
                others = sorted(members - {access.attr})[:_MAX_MEMBERS]
                yield from (scene.replace("wrong_name", 3.4, access, f"self.{other}") for other in others)
    for error in scene.errors:
        if error.kind == "AttributeError" and (found := _MISSING.search(error.message)):
            yield from _respelt(scene, found[1], error.message)


def _members(owner: ast.ClassDef) -> set[str]:
    attributes = {node.attr for node in within(owner, ast.Attribute) if root_name(node) == "self"}
    return attributes | set(bindings(ast.Module(owner.body, [])))


def _with_self(scene: Scene, method: Function, members: set[str]) -> Iterator[Edit]:
    if "self" not in parameters(method) and not method.decorator_list:
        start = scene.listing.text.index("(", scene.listing.span(method)[0]) + 1
        first = Patch(start, start, "self, " if parameters(method) else "self")
        yield scene.edit("missing_self", EVIDENT, method, first)
    flagged = set(scene.flagged("missing_self", ast.Name))
    for name in own(method, ast.Name):
        if name.id in members or (method.name == "__init__" and isinstance(name.ctx, ast.Store)):
            cost = 0.9 if name in flagged or scene.raised("NameError", at=name) else 2.2
            yield scene.replace("missing_self", cost, name, f"self.{name.id}")


def _respelt(scene: Scene, missing: str, message: str) -> Iterator[Edit]:
    accesses = scene.listing.find(ast.Attribute)
    uses = [access for access in accesses if access.attr == missing]
    if not uses:
        return
    known = {access.attr for access in accesses} | set(defined_functions(scene.listing))
    known |= {
        name for kind in (str, list, dict, set) if f"'{kind.__name__}'" in message for name in dir(kind)
    }
    for other in get_close_matches(missing, sorted(known - {missing}), 3):
        yield scene.edit("wrong_name", 1.5, uses[0], *(scene.patch.rename(use, other) for use in uses))
