"""What is particular to Berkeley's `datascience`."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.names import called_name
from hinttutor_ext.diagnosis.context import Edit
from hinttutor_ext.diagnosis.costs import GRADE
from hinttutor_ext.diagnosis.data_context import DataContext
from hinttutor_ext.diagnosis.library import Library, Option, Step
from hinttutor_ext.diagnosis.trials.installed import package_of


def _propose(context: DataContext) -> Iterator[Edit]:
    for call, callee in context.library_calls():
        if package_of(callee) == "datascience" and called_name(call) in ("group", "pivot"):
            numpy = context.name_of("numpy") or "__import__('numpy')"
            is_counting = len(call.args) == (1 if called_name(call) == "group" else 2)
            for function in ("sum", "mean") if is_counting else ():
                patch = context.with_keyword(call, "collect", f"{numpy}.{function}")
                yield context.edit("wrong_aggregate", GRADE.occasional, call, patch)
    for call in context.ran(ast.Call):
        if (
            called_name(call) == "len"
            and call.args
            and package_of(context.value(call.args[0])) == "datascience"
        ):
            yield context.replace("wrong_axis", GRADE.likely, call, f"{context.text(call.args[0])}.num_rows")


LIBRARY = Library(
    packages=("datascience",),
    symptoms=((r"is not in the table", "wrong_label"), (r"Column length mismatch", "shape_mismatch")),
    relatives=(
        ("shape_mismatch", "select column"),
        ("wrong_function", "select drop"),
        ("wrong_function", "take exclude"),
        ("wrong_axis", "num_rows num_columns"),
        ("boundary", "above above_or_equal_to"),
        ("boundary", "below below_or_equal_to"),
        ("boundary", "between between_or_equal_to strictly_between"),
        ("row_filter", "above below"),
        ("row_filter", "above_or_equal_to below_or_equal_to"),
        ("row_filter", "equal_to not_equal_to containing contained_in"),
    ),
    meanings={"read_table": "misread_file"},
    options={
        "descending": Option("sort_order", cost=GRADE.likely),
        "distinct": Option("wrong_arguments", cost=GRADE.uncommon),
        "with_replacement": Option("wrong_arguments", cost=GRADE.uncommon),
    },
    steps=(Step("{}.column(0)", "shape_mismatch", GRADE.occasional, lambda table: table.num_columns == 1),),
    propose=_propose,
)
