"""What is particular to NumPy."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.names import called_name
from hinttutor_ext.diagnosis.context import Edit
from hinttutor_ext.diagnosis.costs import GRADE
from hinttutor_ext.diagnosis.data_context import DataContext
from hinttutor_ext.diagnosis.library import Library, Option, Step
from hinttutor_ext.diagnosis.trail import contents


def _propose(context: DataContext) -> Iterator[Edit]:
    for operation in context.ran(ast.BinOp):
        yield from _products(context, operation)
    for access in context.ran(ast.Subscript):
        if context.sketch(access.value).kind == "array":
            yield from _axes(context, access)
    for call, _ in context.library_calls():
        if called_name(call) == "reshape":
            yield from _reshaped(context, call)
    for slip in context.slips:
        if (
            slip.pattern == "wrong_dtype"
            and context.sketch(slip.node).kind == "array"
            and isinstance(slip.node, ast.Call)
        ):
            yield context.wrap("wrong_dtype", GRADE.evident, slip.node, "{}.astype(float)")
    for statement in context.ran(ast.Expr):
        if called_name(statement.value) in ("sort", "shuffle"):
            yield context.edit("extra_step", GRADE.occasional, statement, context.patch.remove(statement))


def _products(context: DataContext, node: ast.BinOp) -> Iterator[Edit]:
    """Item by item or as matrices, and a list where an array was meant."""
    left, right = context.sketch(node.left), context.sketch(node.right)
    if left.is_data and right.is_data and isinstance(node.op, ast.Mult | ast.MatMult):
        other = "@" if isinstance(node.op, ast.Mult) else "*"
        yield context.edit(
            "wrong_operator", GRADE.common, node, context.patch.operator(node.left, node.right, other)
        )
        yield context.exchange("shape_mismatch", GRADE.occasional, node, node.left, node.right)
    if len(left.shape) == 2 and isinstance(node.op, ast.Pow) and (numpy := context.name_of("numpy")):
        power = f"{numpy}.linalg.matrix_power({context.text(node.left)}, {context.text(node.right)})"
        yield context.replace("wrong_operator", GRADE.occasional, node, power)
    for side in (node.left, node.right):
        if context.sketch(side).type == "list" and (numpy := context.name_of("numpy")):
            yield context.wrap("type_mismatch", GRADE.likely, side, f"{numpy}.array({{}})")


def _axes(context: DataContext, access: ast.Subscript) -> Iterator[Edit]:
    key, rank = access.slice, len(context.sketch(access.value).shape)
    if isinstance(key, ast.Tuple) and len(key.elts) == 2:
        yield context.exchange("wrong_axis", GRADE.common, access, *key.elts)
    elif rank == 2:
        yield context.replace("wrong_axis", GRADE.occasional, key, f":, {context.text(key)}")
    if isinstance(access.ctx, ast.Load) and isinstance(context.listing.parent[access], ast.Assign):
        yield context.wrap("aliasing", GRADE.occasional, access, "{}.copy()")


def _reshaped(context: DataContext, call: ast.Call) -> Iterator[Edit]:
    """The items filled in along the other axis, or a shape with an axis too many."""
    yield context.edit("wrong_axis", GRADE.occasional, call, context.with_keyword(call, "order", "'F'"))
    if len(call.args) == 2:
        yield context.exchange("shape_mismatch", GRADE.common, call, *call.args)


LIBRARY = Library(
    packages=("numpy",),
    nicknames={"np": "numpy"},
    symptoms=(
        (r"^AxisError", "wrong_axis"),
        (r"broadcast|cannot reshape|not aligned|core dimension|dimensions|inhomogeneous", "shape_mismatch"),
        (r"too many indices|boolean index did not match|-dimensional", "shape_mismatch"),
        (r"^UFunc|Cannot cast|arrays used as indices", "wrong_dtype"),
        (r"truth value of an array", "row_filter"),
    ),
    relatives=(
        ("wrong_aggregate", "sum mean median max min std var"),
        ("wrong_aggregate", "cumsum sum"),
        ("missing_values", "mean nanmean"),
        ("missing_values", "sum nansum"),
        ("label_or_position", "max argmax"),
        ("label_or_position", "min argmin"),
        ("label_or_position", "sort argsort"),
        ("sort_order", "argmax argmin"),
        ("wrong_axis", "vstack hstack column_stack"),
        ("wrong_function", "arange linspace"),
        ("wrong_function", "zeros ones"),
        ("wrong_function", "log log10 log2"),
        ("wrong_function", "any all"),
        ("wrong_function", "floor ceil round"),
        ("wrong_function", "maximum minimum"),
        ("wrong_function", "dot multiply"),
    ),
    meanings={"loadtxt|genfromtxt": "misread_file", "reshape|ravel|flatten": "shape_mismatch"},
    options={
        "axis": Option("wrong_axis", ("0", "1", "None"), GRADE.common),
        "keepdims": Option("shape_mismatch", ("True",)),
        "dtype": Option("wrong_dtype", ("float",), GRADE.rare),
        "ddof": Option("wrong_arguments", ("1", "0"), GRADE.uncommon),
        "endpoint": Option("off_by_one", cost=GRADE.uncommon),
        "replace": Option("wrong_arguments", cost=GRADE.uncommon),
    },
    steps=(
        Step("{}.T", "wrong_axis", GRADE.uncommon, lambda v: v.ndim == 2 and v.dtype.kind != "O"),
        Step(
            "{}.ravel()",
            "shape_mismatch",
            GRADE.likely,
            lambda v: v.ndim == 2 and (1 in v.shape or v.dtype.kind == "O"),
        ),
        Step("{}.reshape(-1, 1)", "shape_mismatch", GRADE.occasional, lambda v: v.ndim == 1),
        Step("{}.astype(float)", "wrong_dtype", GRADE.likely, contents.is_numbers_as_text),
        Step("{}.astype(float)", "wrong_dtype", GRADE.rare, lambda v: v.dtype.kind in "iu"),
        Step("{}[::-1]", "sort_order", GRADE.uncommon, lambda v: v.ndim == 1),
        Step("abs({})", "missing_step", GRADE.rare, lambda v: (v < 0).any()),
    ),
    propose=_propose,
)
