"""A dictionary key that is not there yet."""

import ast
from collections.abc import Iterator
from itertools import product

from hinttutor_ext.diagnosis.edit import Edit
from hinttutor_ext.diagnosis.scene import Scene

_DEFAULTS = ("0", "[]", "''", "None")


def propose(scene: Scene) -> Iterator[Edit]:
    accesses = [access for access in scene.find(ast.Subscript) if scene.raised("KeyError", at=access)]
    for access, default in product(accesses, _DEFAULTS):
        table, key = scene.text(access.value), scene.text(access.slice)
        if isinstance(access.ctx, ast.Load):
            yield scene.replace("missing_key", 2, access, f"{table}.get({key}, {default})")
        prepared = scene.patch.before(
            scene.listing.statement(access), f"{table}.setdefault({key}, {default})"
        )
        yield scene.edit("missing_key", 2.1, access, prepared)
