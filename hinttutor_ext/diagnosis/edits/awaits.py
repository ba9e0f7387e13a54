"""A missing `await`."""

import ast
from collections.abc import Iterator
from inspect import iscoroutine

from hinttutor_ext.diagnosis.edit import EVIDENT, Edit
from hinttutor_ext.diagnosis.scene import Scene


def propose(scene: Scene) -> Iterator[Edit]:
    for call in scene.flagged("missing_await", ast.Call):
        awaited = scene.patch.replace(call, f"await {scene.text(call)}")
        yield scene.edit("missing_await", EVIDENT, call, awaited)
        if isinstance(function := scene.listing.function(call), ast.FunctionDef):
            yield scene.edit("missing_await", 2, call, scene.patch.keyword(function, "", "async "), awaited)
    if _met_a_coroutine(scene):
        for call in scene.find(ast.Call):
            yield scene.replace("missing_await", 1.6, call, f"await {scene.text(call)}")


def _met_a_coroutine(scene: Scene) -> bool:
    """A coroutine function from another cell or a library is only known by what its result causes."""
    is_in_an_error = any("coroutine" in error.message for error in scene.errors)
    return is_in_an_error or any(iscoroutine(reading.got) for reading in scene.wrong_answers)
