"""What is particular to matplotlib and seaborn."""

import ast
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from hinttutor_ext.diagnosis.context import Edit
from hinttutor_ext.diagnosis.costs import GRADE
from hinttutor_ext.diagnosis.data_context import DataContext
from hinttutor_ext.diagnosis.library import Library, Option
from hinttutor_ext.diagnosis.trials.installed import package_of

_PACKAGES = ("matplotlib", "seaborn")


def _propose(context: DataContext) -> Iterator[Edit]:
    for assignment in context.ran(ast.Assign):
        match assignment.targets:
            case [ast.Attribute(value=owner) as setter] if package_of(context.value(owner)) in _PACKAGES:
                called = f"{context.text(setter)}({context.text(assignment.value)})"
                yield context.replace("shadowed_name", GRADE.evident, assignment, called)
    failed = context.trail.failed_at
    if isinstance(failed, ast.Attribute) and context.sketch(failed.value).kind == "array":
        yield context.wrap("shape_mismatch", GRADE.plain, failed.value, "{}.flat[0]")
    for call, callee in context.library_calls():
        if package_of(callee) in _PACKAGES and len(call.args) >= 2:
            yield from _own_labels(context, call)


def _own_labels(context: DataContext, call: ast.Call) -> Iterator[Edit]:
    """Heights that come with labels of their own, drawn against labels in another order."""
    heights = call.args[1]
    column = heights.value if isinstance(heights, ast.Attribute) else heights
    if context.sketch(column).kind == "column" and context.sketch(column).index:
        yield context.replace(
            "label_or_position", GRADE.common, call.args[0], f"list({context.text(column)}.index)"
        )


def _prepare() -> None:
    """Start with no figure, and draw none: a check reads what is in a figure, and not its pixels."""
    if figures := sys.modules.get("matplotlib.figure"):
        figures.Figure.savefig = _touch
        figures.Figure.tight_layout = lambda *arguments, **options: None
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        vars(pyplot).update(_PYPLOT.setdefault("as imported", dict(vars(pyplot))))
        pyplot.close("all")
        pyplot.savefig = lambda *arguments, **options: _touch(None, *arguments, **options)  # type: ignore[attr-defined]


_PYPLOT: dict[str, dict[str, object]] = {}
"""Its names, to put back any that a trial has replaced."""


def _touch(figure: object, fname: object, **options: object) -> None:
    """In place of saving a figure: a wrong path still fails, and a check still finds the file."""
    if isinstance(fname, str | os.PathLike):
        Path(fname).write_bytes(b"\x89PNG")


def _has_a_figure() -> bool:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return bool(pyplot and pyplot.get_fignums())


LIBRARY = Library(
    packages=_PACKAGES,
    nicknames={"plt": "matplotlib.pyplot", "sns": "seaborn"},
    symptoms=(
        (r"same first dimension|must be the same size|shape mismatch|Invalid shape", "shape_mismatch"),
        (r"Could not interpret", "wrong_label"),
        (r"is not a valid (value|color)|Unrecognized (character|marker)", "wrong_arguments"),
    ),
    relatives=(
        ("wrong_function", "subplot subplots"),
        ("wrong_function", "xlabel ylabel"),
        ("wrong_function", "set_xlabel set_ylabel set_title"),
        ("wrong_function", "plot scatter bar barh hist"),
    ),
    options={"density": Option("wrong_arguments", cost=GRADE.uncommon)},
    propose=_propose,
    prepare=_prepare,
    holds_state=_has_a_figure,
)
