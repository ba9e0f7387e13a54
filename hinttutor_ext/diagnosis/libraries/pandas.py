"""What is particular to pandas."""

import ast
import re
import sys
from collections.abc import Iterator
from typing import Any

from hinttutor_ext.diagnosis.code.listing import within
from hinttutor_ext.diagnosis.code.names import assigns, called_name, receiver
from hinttutor_ext.diagnosis.context import Edit
from hinttutor_ext.diagnosis.costs import GRADE
from hinttutor_ext.diagnosis.data_context import DataContext
from hinttutor_ext.diagnosis.findings import Finding
from hinttutor_ext.diagnosis.library import Library, Option, Step
from hinttutor_ext.diagnosis.trail import contents
from hinttutor_ext.diagnosis.trail.lineage import Lineage
from hinttutor_ext.diagnosis.trials.installed import package_of
from hinttutor_ext.exercises.sketches import kind_of
from hinttutor_ext.notebook.names import root_name

_AGGREGATES = "sum mean count size nunique median max min std"
_COLUMNS_TRIED = 6
_STAND_INS = [-9999, -999, -99, 999, 9999]
"""Numbers that files commonly hold in place of a missing value."""


def _propose(context: DataContext) -> Iterator[Edit]:
    for access in context.ran(ast.Subscript):
        owner = context.trail.of(access.value)
        if owner and package_of(owner.type) == "pandas" and isinstance(access.ctx, ast.Load):
            yield from _brackets(context, access)
    yield from _accessors(context)
    yield from _like_a_list(context)
    for slip in context.slips:
        if slip.pattern == "changed_a_copy" and isinstance(slip.node, ast.Subscript):
            yield from _through_loc(context, slip.node)
        elif slip.pattern == "label_or_position" and isinstance(slip.node, ast.expr):
            yield context.wrap(slip.pattern, GRADE.likely, slip.node, "{}.to_numpy()")
        elif slip.pattern == "missing_values" and isinstance(slip.node, ast.BinOp):
            terms = within(context.listing.statement(slip.node), ast.Subscript)
            gapped = [term for term in terms if context.sketch(term).kind == "column"]
            filled = (context.patch.replace(term, f"{context.text(term)}.fillna(0)") for term in gapped)
            yield context.edit(slip.pattern, GRADE.common, slip.node, *filled)
    for call, callee in context.library_calls():
        if package_of(callee) == "pandas":
            yield from _summaries(context, call)
            yield from _out_of_line(context, call)
            yield from _day_for_month(context, call)
            yield from _narrowed_drops(context, call)
            yield from _converted_first(context, call)
    for share in context.ran(ast.BinOp):
        match share:
            case ast.BinOp(left=ast.Call(func=ast.Attribute(value=group, attr="sum")), op=ast.Div()):
                yield context.replace(
                    "wrong_aggregate", GRADE.occasional, share, f"{context.text(group)}.mean()"
                )


def _accessors(context: DataContext) -> Iterator[Edit]:
    """A method of one text or date, asked of a whole column."""
    failed = context.trail.failed_at
    if isinstance(failed, ast.Attribute) and context.sketch(failed.value).kind == "column":
        for accessor in "str", "dt":
            yield context.wrap("type_mismatch", GRADE.plain, failed.value, f"{{}}.{accessor}")


def _like_a_list(context: DataContext) -> Iterator[Edit]:
    """`in` on a column, which looks through its labels, and `len`, which counts a value each time."""
    for call in context.ran(ast.Call):
        if called_name(call) == "len" and call.args and context.sketch(call.args[0]).kind == "column":
            yield context.replace(
                "wrong_aggregate", GRADE.common, call, f"{context.text(call.args[0])}.nunique()"
            )
    for test in context.ran(ast.Compare):
        column = test.comparators[0]
        if isinstance(test.ops[0], ast.In | ast.NotIn) and context.sketch(column).kind == "column":
            yield context.wrap("label_or_position", GRADE.plain, column, "{}.to_numpy()")


def _brackets(context: DataContext, access: ast.Subscript) -> Iterator[Edit]:
    """One column or several, and a label or a position."""
    key, owner, cost = access.slice, context.sketch(access.value), GRADE.occasional
    if context.has_raised(access) or any(slip.node is access for slip in context.slips):
        cost = GRADE.plain
    are_names = all(context.sketch(part).type == "str" for part in getattr(key, "elts", ()))
    if isinstance(key, ast.Tuple) and are_names and not _indexer(access):
        as_a_list = context.patch.replace(key, f"[{', '.join(map(context.text, key.elts))}]")
        yield context.edit("wrong_index", GRADE.evident, access, as_a_list)
    elif isinstance(key, ast.List) and len(key.elts) == 1:
        yield context.replace("shape_mismatch", GRADE.likely, key, context.text(key.elts[0]))
    elif owner.kind == "table" and context.sketch(key).type == "str":
        is_kept = isinstance(context.listing.parent[access], ast.Assign | ast.Call)
        yield context.replace(
            "shape_mismatch", GRADE.likely if is_kept else GRADE.rare, key, f"[{context.text(key)}]"
        )
    if owner.is_data and (context.sketch(key).type != "str" or context.has_raised(access)):
        for indexer in ("iloc", "loc") if not context.sketch(key).is_data else ():
            yield context.wrap("label_or_position", cost, access.value, f"{{}}.{indexer}")


def _find_slips(lineage: Lineage) -> Iterator[Finding]:
    yield from _changed_copies(lineage)
    yield from _labels_for_positions(lineage)
    yield from _misaligned(lineage)


def _misaligned(lineage: Lineage) -> Iterator[Finding]:
    """A column that meets a table or a column with other labels, by which pandas then matches the rows."""
    trail = lineage.trail
    for assignment in trail.listing.find(ast.Assign):
        for target in (one for one in assignment.targets if isinstance(one, ast.Subscript)):
            table, column = trail.value(target.value), trail.value(assignment.value)
            is_stored = kind_of(table) == "table" and kind_of(column) == "column"
            if is_stored and len(column) == len(table) and not column.index.isin(table.index).all():
                yield Finding("label_or_position", assignment.value, 0.8, root_name(target))
    for step in trail.listing.find(ast.BinOp):
        left, right = trail.value(step.left), trail.value(step.right)
        if kind_of(left) == kind_of(right) == "column" and not left.index.isin(right.index).any():
            yield Finding("label_or_position", step.right, 0.8, root_name(step.right))


def _labels_for_positions(lineage: Lineage) -> Iterator[Finding]:
    """The row that is labelled 0, asked for where another row now comes first."""
    trail = lineage.trail
    for access in trail.listing.find(ast.Subscript):
        by_label = _indexed(access) if _indexer(access) == "loc" else access.value
        rows, key = trail.sketch(by_label), getattr(access.slice, "elts", [access.slice])[0]
        is_zero = isinstance(key, ast.Constant) and key.value == 0 and isinstance(access.ctx, ast.Load)
        is_of_rows = rows.kind == "column" or by_label is not access.value
        if is_zero and is_of_rows and rows.labels[:1] not in ((), ("0",)) and not rows.index:
            yield Finding("label_or_position", access, 0.7, root_name(access))


def _indexer(access: ast.Subscript) -> str | None:
    name = getattr(access.value, "attr", None)
    return name if name in ("loc", "iloc", "at", "iat") else None


def _indexed(access: ast.Subscript) -> ast.expr:
    """What it takes from: `table` for both `table[...]` and `table.loc[...]`."""
    return (
        access.value.value if isinstance(access.value, ast.Attribute) and _indexer(access) else access.value
    )


def _changed_copies(lineage: Lineage) -> Iterator[Finding]:
    """A change to a piece of a table, which does not reach the table."""
    trail = lineage.trail
    for target in trail.listing.find(ast.Subscript):
        owner = trail.of(target.value)
        if not (isinstance(target.ctx, ast.Store) and owner and package_of(owner.type) == "pandas"):
            continue
        inner = _indexed(target)
        is_chained = (
            isinstance(inner, ast.Subscript)
            and trail.sketch(inner).is_data
            and not _is_plain_lookup(lineage, inner)
        )
        if (is_chained and _was_lost(lineage, inner)) or _rows_loop(lineage, target):
            yield Finding("changed_a_copy", target, 0.9, root_name(target))
    for call in trail.listing.find(ast.Call):
        column = receiver(call)
        is_in_place = any(word.arg == "inplace" and trail.value(word.value) for word in call.keywords)
        if (
            is_in_place
            and isinstance(column, ast.Subscript)
            and trail.sketch(column).is_data
            and _was_lost(lineage, column)
        ):
            yield Finding("changed_a_copy", call, 0.9, root_name(column))


def _is_plain_lookup(lineage: Lineage, access: ast.Subscript) -> bool:
    """Whether it takes a table out of a list or a dict, which makes no copy."""
    return lineage.trail.sketch(access.value).type in ("list", "dict", "tuple")


def _was_lost(lineage: Lineage, taken: ast.AST | None) -> bool:
    """Before pandas 3, a change to a column that was taken by its name reaches the table."""
    is_a_column = isinstance(taken, ast.Subscript) and lineage.trail.sketch(taken.slice).type == "str"
    return not is_a_column or int(sys.modules["pandas"].__version__.partition(".")[0]) >= 3


def _rows_loop(lineage: Lineage, target: ast.Subscript) -> ast.For | None:
    """The loop over `iterrows` whose row the target changes, unless the loop goes on to keep that row."""
    for loop in lineage.trail.listing.loops(target):
        if isinstance(loop, ast.For) and called_name(loop.iter) == "iterrows":
            row = assigns(loop.target)[-1]
            parents = (lineage.trail.listing.parent[use] for use in within(loop, ast.Name) if use.id == row)
            is_kept = any(
                called_name(parent) == "append" or isinstance(parent, ast.Assign) for parent in parents
            )
            if getattr(target.value, "id", None) == row and not is_kept:
                return loop
    return None


def _through_loc(context: DataContext, target: ast.Subscript) -> Iterator[Edit]:
    key = context.text(target.slice)
    if (loop := _rows_loop(context.lineage, target)) and (table := receiver(loop.iter)):
        cell = f"{context.text(table)}.loc[{assigns(loop.target)[0]}, {key}]"
        yield context.replace("changed_a_copy", GRADE.evident, target, cell)
    elif isinstance(first := target.value, ast.Subscript):
        keys = [context.text(first.slice), key][:: -1 if context.sketch(first.slice).type == "str" else 1]
        table_text = context.text(first.value).removesuffix(".loc")
        yield context.replace("changed_a_copy", GRADE.evident, target, f"{table_text}.loc[{', '.join(keys)}]")


def _narrowed_drops(context: DataContext, call: ast.Call) -> Iterator[Edit]:
    """Dropping the rows with a gap in one column, where the code drops those with a gap in any."""
    owner = receiver(call)
    if called_name(call) == "dropna" and owner and not call.args and not call.keywords:
        table = context.sketch(owner)
        for column in [one for one in table.columns if table.missing_in(one)][:_COLUMNS_TRIED]:
            narrowed = f"{context.text(call.func)}(subset=[{column!r}])"
            yield context.replace("missing_values", GRADE.likely, call, narrowed)


def _summaries(context: DataContext, call: ast.Call) -> Iterator[Edit]:
    """The size of a group for a count of one of its columns, and a row's label for what is in that row."""
    name, owner = called_name(call), receiver(call)
    tables = {
        n: seen.sketch for n, seen in context.trail.variables(call).items() if seen.sketch.kind == "table"
    }
    if name == "size" and owner:
        for table in context.lineage.nearest(
            context.lineage.operands(call), lambda e: e.sketch.kind == "table"
        )[:1]:
            for column in sorted(table.sketch.columns, key=lambda c: -table.sketch.missing_in(c))[:2]:
                yield context.replace(
                    "wrong_aggregate", GRADE.occasional, call, f"{context.text(owner)}[{column!r}].count()"
                )
    if name in ("idxmax", "idxmin") and owner:
        alike = {n: table for n, table in tables.items() if table.labels == context.sketch(owner).labels}
        for table_name, sketch in alike.items():
            for column in sketch.columns[:_COLUMNS_TRIED]:
                yield context.wrap(
                    "label_or_position", GRADE.uncommon, call, f"{table_name}.loc[{{}}, {column!r}]"
                )
    if name == "merge" and owner and call.args and context.sketch(owner).kind == "table":
        yield context.exchange("wrong_join", GRADE.uncommon, call, owner, call.args[0])


def _out_of_line(context: DataContext, call: ast.Call) -> Iterator[Edit]:
    """Values that do not line up with a grouping: its keys are sorted, and it has one row for each."""
    name, owner = called_name(call), receiver(call)
    if name == "unique":
        yield context.wrap("sort_order", GRADE.likely, call, "sorted({})")
    match context.listing.parent[call]:
        case ast.Assign(targets=[ast.Subscript()]) if owner and name in _AGGREGATES.split():
            if "groupby" in (groups := context.text(owner)):
                yield context.replace("label_or_position", GRADE.plain, call, f"{groups}.transform({name!r})")


def _day_for_month(context: DataContext, call: ast.Call) -> Iterator[Edit]:
    """A format for dates with its day and its month the wrong way round."""
    for typed in within(call, ast.Constant):
        other = re.sub(r"(%[dm])(\W)(%[dm])", r"\3\2\1", context.text(typed))
        if other != context.text(typed):
            yield context.replace("wrong_value", GRADE.likely, typed, other)


def _converted_first(context: DataContext, call: ast.Call) -> Iterator[Edit]:
    """A table that is sorted or grouped by a column of numbers that are still text."""
    if owner := receiver(call):
        for node in within(call, ast.Constant):
            column = contents.column_of(context.value(owner), str(node.value))
            if context.sketch(owner).kind == "table" and contents.is_numbers_as_text(column):
                yield context.wrap(
                    "wrong_dtype", GRADE.common, owner, f"{{}}.astype({{{node.value!r}: float}})"
                )


def _is_column(value: Any) -> bool:
    return bool(value.ndim == 1 and hasattr(value, "loc"))


def _has_gaps(value: Any) -> bool:
    return bool(value.isna().to_numpy().any())


def _has_stand_ins(value: Any) -> bool:
    return _is_column(value) and bool(value.isin(_STAND_INS).any())


def _is_renumbered(value: Any) -> bool:
    return list(value.index[:50]) != list(range(min(len(value), 50)))


def _has_old_numbers(value: Any) -> bool:
    return _is_renumbered(value) and not value.index.name


def _is_untidy(value: Any) -> bool:
    return _is_column(value) and any(text != text.strip() for text in contents.texts_in(value))


def _differs_by_case(value: Any) -> bool:
    texts = set(contents.texts_in(value)) if _is_column(value) else set()
    return len({text.lower() for text in texts}) < len(texts)


LIBRARY = Library(
    packages=("pandas",),
    nicknames={"pd": "pandas"},
    symptoms=(
        (r"^MergeError|trying to merge on|columns overlap", "wrong_join"),
        (r"Length of values|Length mismatch|same length|Bin labels|identically-labeled", "shape_mismatch"),
        (r"Unalignable boolean|truth value of a (Series|DataFrame)", "row_filter"),
        (
            r"positional indexer|Location based indexing|non-integer key|Too many indexers",
            "label_or_position",
        ),
        (r"No axis named|not found in axis", "wrong_axis"),
        (
            r"Can only use \.\w+ accessor|agg function failed|Cannot (perform|convert)|time data",
            "wrong_dtype",
        ),
        (r"^(Parser|EmptyData)Error", "misread_file"),
        (r"not in index|are in the \[?columns|Column not found", "wrong_label"),
    ),
    relatives=(
        ("wrong_aggregate", _AGGREGATES),
        ("wrong_aggregate", "unique nunique value_counts"),
        ("wrong_aggregate", "cumsum sum"),
        ("wrong_aggregate", "agg transform"),
        ("label_or_position", "loc iloc"),
        ("label_or_position", "idxmax argmax"),
        ("label_or_position", "idxmin argmin"),
        ("wrong_function", "max idxmax"),
        ("wrong_function", "min idxmin"),
        ("sort_order", "idxmax idxmin"),
        ("sort_order", "nlargest nsmallest"),
        ("sort_order", "head tail"),
        ("sort_order", "sort_values sort_index"),
        ("sort_order", "first last"),
        ("missing_values", "isna notna isnull notnull"),
        ("missing_values", "ffill bfill"),
        ("wrong_function", "map replace"),
        ("wrong_function", "any all"),
        ("wrong_function", "index values columns"),
        ("wrong_function", "lower upper title capitalize"),
        ("wrong_function", "contains startswith endswith"),
        ("wrong_function", "year month day dayofweek hour"),
        ("wrong_function", "diff pct_change shift"),
    ),
    meanings={
        r"read_\w+": "misread_file",
        "merge|join|concat": "wrong_join",
        "dropna|fillna": "missing_values",
        "sort_values|sort_index": "sort_order",
        "astype|to_numeric|to_datetime": "wrong_dtype",
        "reset_index|set_index": "label_or_position",
    },
    options={
        "axis": Option("wrong_axis", ("0", "1")),
        "ascending": Option("sort_order", cost=GRADE.likely),
        "how": Option(None, ("'left'", "'outer'", "'inner'", "'right'")),
        "aggfunc": Option("wrong_aggregate", tuple(map(repr, _AGGREGATES.split()[:4]))),
        "normalize": Option("wrong_aggregate"),
        "dropna": Option("missing_values", cost=GRADE.occasional),
        "skipna": Option("missing_values", cost=GRADE.rare),
        "fill_value": Option("missing_values", ("0",), GRADE.uncommon),
        "errors": Option("wrong_dtype", ("'coerce'",), GRADE.occasional),
        "numeric_only": Option("wrong_dtype", cost=GRADE.occasional),
        "dayfirst": Option("wrong_arguments", cost=GRADE.likely),
        "drop": Option("label_or_position"),
        "ignore_index": Option("label_or_position", cost=GRADE.uncommon),
        "as_index": Option("label_or_position", cost=GRADE.uncommon),
        "header": Option("misread_file", ("None",), GRADE.occasional),
        "index_col": Option("label_or_position", ("0",), GRADE.rare),
        "inplace": Option("in_place_result"),
        "keep": Option("wrong_arguments", ("False",), GRADE.common),
        "inclusive": Option("boundary", cost=GRADE.uncommon),
        "right": Option("boundary", cost=GRADE.uncommon),
        "include_lowest": Option("boundary", cost=GRADE.uncommon),
        "case": Option("wrong_label", cost=GRADE.uncommon),
        "regex": Option("wrong_arguments", cost=GRADE.uncommon),
        "na": Option("missing_values", ("False",), GRADE.occasional),
        "ddof": Option("wrong_arguments", ("0", "1"), GRADE.uncommon),
    },
    steps=(
        Step(
            "{}.reset_index(drop=True)",
            "label_or_position",
            GRADE.occasional,
            lambda v: not _is_column(v) and _has_old_numbers(v),
        ),
        # A column that is numbered anew no longer lines up with its table, and may pass a check by luck.
        Step(
            "{}.reset_index(drop=True)",
            "label_or_position",
            GRADE.rare,
            lambda v: _is_column(v) and _has_old_numbers(v),
        ),
        Step("{}.reset_index()", "label_or_position", GRADE.occasional, lambda v: any(v.index.names)),
        Step("{}.to_numpy()", "label_or_position", GRADE.rare, lambda v: _is_column(v) and _is_renumbered(v)),
        Step("{}.dropna()", "missing_values", GRADE.occasional, _has_gaps),
        Step("{}.fillna(0)", "missing_values", GRADE.uncommon, _has_gaps),
        Step(f"{{}}.replace({_STAND_INS}, float('nan'))", "missing_values", GRADE.likely, _has_stand_ins),
        Step(
            "{}.drop_duplicates()",
            "missing_step",
            GRADE.uncommon,
            lambda v: v.ndim == 2 and v.duplicated().any(),
        ),
        Step("{}.str.strip()", "missing_step", GRADE.likely, _is_untidy),
        Step("{}.str.lower()", "missing_step", GRADE.common, _differs_by_case),
        Step("{}.str.title()", "missing_step", GRADE.common, _differs_by_case),
        Step(
            r"{}.str.replace(r'[^\d.-]', '', regex=True).replace('', 'nan').astype(float)",
            "wrong_dtype",
            GRADE.likely,
            lambda v: _is_column(v) and contents.is_numbers_as_text(v),
        ),
        Step(
            "{}.astype('datetime64[ns]')",
            "wrong_dtype",
            GRADE.likely,
            lambda v: _is_column(v) and contents.is_dates_as_text(v),
        ),
        Step(
            "{}.sort_values(ascending=False)",
            "sort_order",
            GRADE.uncommon,
            lambda v: _is_column(v) and v.index.name,
        ),
        Step("{}.sort_index()", "sort_order", GRADE.uncommon, lambda v: not v.index.is_monotonic_increasing),
        Step("{}.iloc[0]", "shape_mismatch", GRADE.occasional, lambda v: len(v) == 1),
        Step("{}.T", "wrong_axis", GRADE.rare, lambda v: v.ndim == 2 and v.columns.name),
        Step("{}.abs()", "missing_step", GRADE.rare, lambda v: _is_column(v) and (v < 0).any()),
    ),
    propose=_propose,
    find_slips=_find_slips,
)
