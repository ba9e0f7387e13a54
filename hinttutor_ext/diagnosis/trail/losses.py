"""Starts from what a failing operation needed of its data, and finds the step that lost it.

Where the data never had it, the cause is the line that assumes it, or the read.
"""

import ast
import re
from collections.abc import Callable
from difflib import get_close_matches
from functools import partial
from itertools import permutations
from operator import attrgetter

from hinttutor_ext.diagnosis.code.listing import within
from hinttutor_ext.diagnosis.code.names import called_name, reads
from hinttutor_ext.diagnosis.library import meaning_of
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.diagnosis.trail import contents
from hinttutor_ext.diagnosis.trail.crash import Crash, is_data, is_table
from hinttutor_ext.diagnosis.trail.lineage import Link, stored_columns
from hinttutor_ext.diagnosis.trail.slips import results_not_kept
from hinttutor_ext.exercises.readings import UNSET
from hinttutor_ext.exercises.sketches import Sketch, columns_of

_NO_SUCH_COLUMN = r"^KeyError|^UndefinedVariable|^AttributeError|(?i:column|interpret|label)"
_TEXT_IN_THE_WAY = (
    r"(?i)\bstr\b|string|\btext\b|\bobject\b(?! (has|is|cannot|of))|numeric|datetimelike|[<|][US]\d|'O'"
    r"|invalid literal|multiply sequence|ufunc '\w+' (not supported|did not contain)"
)
_NOT_A_NUMBER = r"\bNaNs?\b|\bNA\b|\bnan\b|non-finite|missing values"
_SEPARATORS = (r"[,;\t|]", r"\s+")
_ROWS_ABOVE_A_HEADER = 5
_CONVERSIONS = re.compile(r"astype|to_\w+|int|float")


def columns_for_rows(crash: Crash) -> Suspect | None:
    """A function that looks a column up in each row, and was handed the table's columns one by one."""
    given = next(iter(crash.data), None)
    if not (isinstance(crash.error, KeyError) and given):
        return None
    for call in crash.calls_under_way:
        for table in filter(is_table, crash.lineage.data_given_to(call)[:1]):
            columns = table.sketch.columns
            is_its_column = given.sketch.kind == "column" and given.sketch.columns == columns[:1]
            if is_its_column and crash.error.args[0] in columns and called_name(call) == "apply":
                return crash.blame(call, "wrong_axis", sought=crash.error.args[0])
    return None


def missing_column(crash: Crash) -> Suspect | None:
    if not crash.says(_NO_SUCH_COLUMN) or _looks_up_a_row(crash):
        return None
    tables = [link for link in crash.data if is_table(link)]
    if not tables or not is_table(crash.data[0]):  # What a single column lacks is a row.
        return _table_overwritten(crash) if crash.data else None
    for name in _names_asked(crash):
        for table in tables:
            if name not in table.sketch.columns and (suspect := _where_lost(crash, table, name)):
                return suspect
        if crash.says("in axis") and name in tables[0].sketch.columns:
            return crash.here("wrong_axis", sought=name)
    return None


def _table_overwritten(crash: Crash) -> Suspect | None:
    """A step that put one column in the place of the table which had the one that is asked for."""
    column = crash.data[0]
    tables = [link for link in crash.lineage.history(column) if is_table(link)][:1]
    for name in _names_asked(crash) if isinstance(crash.error, KeyError) else ():
        if any(name in table.sketch.columns for table in tables) and name not in column.sketch.index:
            return crash.blame(crash.lineage.unnamed(column), "lost_column", sought=name)
    return None


def _names_asked(crash: Crash) -> list[str]:
    """The names that the operation was given and that its error is about."""
    if isinstance(crash.error, AttributeError):
        return [crash.error.name] if crash.error.name else []
    given = (link.seen.value for link in crash.operands)
    texts = (text for value in given for text in (value if type(value) in (list, dict) else [value]))
    named = [text for text in texts if isinstance(text, str) and crash.mentions(text)]
    quoted = re.findall(r"""["']([^"']+)["']""", str(crash.error))[:1]  # From a query, or from a check.
    return named or (quoted if crash.operands and crash.says("^KeyError|^Undefined|column") else [])


def _looks_up_a_row(crash: Crash) -> bool:
    match crash.node:
        case ast.Subscript(value=ast.Attribute(attr="loc" | "at"), slice=key):
            row = key.elts[0] if isinstance(key, ast.Tuple) else key
            return crash.mentions(str(crash.trail.value(row)))
    return False


def _where_lost(crash: Crash, table: Link, name: str) -> Suspect | None:
    def has_it(sketch: Sketch) -> bool:
        return name in sketch.columns and sketch.kind == "table"

    step, given = table, list[Link]()
    while given := crash.lineage.nearest(crash.lineage.inputs(step), is_table):
        if any(has_it(link.sketch) for link in given):
            return crash.blame(step, "lost_column", sought=name)
        if given[0].line > step.line:
            break
        step = given[0]
    if suspect := _not_kept(crash, table, has_it, name):
        return suspect
    if suspect := _not_made(crash, table, name) or _made_as_an_attribute(crash, name):
        return suspect
    if _is_misread(step, name):
        return crash.blame(step, "misread_file", sought=name)
    if _may_be_left_unread(step, name):
        return crash.blame(step, "misread_file", "observed" if name in step.sketch.index else "rule", name)
    if not _is_near(name, table.sketch.columns) and (loss := _loss_of_its_like(crash, table, name)):
        return crash.blame(loss, "lost_column", "rule", name)
    if isinstance(crash.error, AttributeError) and not _is_near(name, table.sketch.columns):
        return None
    if name in table.sketch.index:
        return crash.here("label_or_position", sought=name)
    typed = crash.literal(name) or crash.node
    # A name that is like none of the table's may be one that a step was meant to make.
    is_a_slip = _is_near(name, table.sketch.columns) and not _is_made_by_hand(crash, name, table.sketch)
    return crash.blame(typed, "wrong_label", "observed" if is_a_slip else "rule", name) if typed else None


def _not_made(crash: Crash, table: Link, name: str) -> Suspect | None:
    """A step that was given the name as the new one for a column, and renamed none."""
    for step in filter(is_table, (table, *crash.lineage.history(table))):
        renamings = (link for link in crash.lineage.operands(step.node) if link.seen.type is dict)
        for renaming in renamings:
            olds = [old for old, new in renaming.seen.value.items() if isinstance(new, str) and new == name]
            if olds and olds[0] in step.sketch.columns:
                return crash.blame(step, "wrong_axis", sought=name)
            if olds:
                typed = within(crash.lineage.unnamed(renaming).node, ast.Constant)
                old = next((node for node in typed if node.value == olds[0]), step.node)
                return crash.blame(old, "wrong_label", sought=str(olds[0]))
    return None


def _made_as_an_attribute(crash: Crash, name: str) -> Suspect | None:
    """`table.total = ...`, which makes no column."""
    stores = (one for one in crash.listing.find(ast.Attribute) if isinstance(one.ctx, ast.Store))
    made = (one for one in stores if one.attr == name and crash.trail.sketch(one.value).kind == "table")
    return crash.between(next(made, None), (), "lost_column", "made_as_attribute", name)


def _may_be_left_unread(source: Link, name: str) -> bool:
    """Whether the reader was told to leave lines or columns out, or to make row labels of this one."""
    told = {keyword.arg for keyword in getattr(source.node, "keywords", ())}
    if meaning_of(source.node) != "misread_file" or _is_near(name, source.sketch.columns):
        return False
    return name in source.sketch.index or not told.isdisjoint(("skiprows", "usecols"))


def _loss_of_its_like(crash: Crash, table: Link, name: str) -> Link | None:
    """The step that lost a column after which this one is named, as `price mean` is after `price`."""

    def lacks_it(link: Link) -> bool:
        words = re.findall(r"[^\W_]+", name.casefold())
        return not any(column.casefold() in (name.casefold(), *words) for column in link.sketch.columns)

    step, given = crash.lineage.origin(table, is_table, lacks_it)
    return step if given and lacks_it(table) else None


def _is_near(name: str, columns: tuple[str, ...]) -> bool:
    known = [column.casefold() for column in columns]
    return bool(get_close_matches(name.casefold(), known, 1)) or any(name.casefold() in c for c in known)


def _is_made_by_hand(crash: Crash, name: str, table: Sketch) -> bool:
    """Whether the student also typed the name elsewhere, so that the slip may as well be there."""
    lines = {node.lineno for node in crash.listing.find(ast.Constant) if node.value == name}
    return crash.node is not None and any(line < crash.node.lineno for line in lines - _lines_given(crash))


def _lines_given(crash: Crash) -> set[int]:
    return {crash.lineage.unnamed(link).line for link in crash.operands if not is_data(link)}


def _is_misread(source: Link, name: str) -> bool:
    """Whether the name was in the file, but has stray spaces, shares a column, or became data."""
    if meaning_of(source.node) != "misread_file":
        return False
    columns = source.sketch.columns
    if any(name != column and name == column.strip(" \ufeff\"'") for column in columns):
        return True
    if all(re.fullmatch(r"[-\d.]+|Unnamed: \d+", column) for column in columns):
        return True
    kept = columns_of(source.seen.value) if source.seen.value is not UNSET else ()
    is_torn = len(columns) == 1 or any(column.startswith("Unnamed") for column in columns[1:])
    suspects = (column for _, column in kept if is_torn or contents.is_numbers_as_text(column))
    texts = [text for column in suspects for text in contents.texts_in(column)[:_ROWS_ABOVE_A_HEADER]]
    if len(columns) == 1:
        texts.append(columns[0])
    pieces = (piece for text in texts for marks in _SEPARATORS for piece in re.split(marks, text))
    return any(name == piece.strip("\"' ") for piece in pieces)


def _not_kept(
    crash: Crash, data: Link, is_good: Callable[[Sketch], bool], name: str | None
) -> Suspect | None:
    """A line that made what was needed out of this data, and kept nothing."""
    links = (data, *crash.lineage.history(data))
    names = {one for link in links for one in [*reads(link.node), link.name]}
    for value in results_not_kept(crash.lineage):
        if is_good(crash.trail.sketch(value)) and names.intersection(reads(value)):
            return crash.blame(value, "discarded_result", sought=name)
    return None


def missing_label(crash: Crash) -> Suspect | None:
    """A row that is asked for by a label that it does not have."""
    data = next(iter(crash.data), None)
    if not (isinstance(crash.error, KeyError) and crash.error.args and data and data.sketch.labels):
        return None
    key = crash.error.args[0]
    if not isinstance(crash.node, ast.Subscript) or isinstance(key, tuple) or len(str(key)) > 60:
        return None
    name = str(key)
    if suspect := _not_kept(crash, data, lambda s: s.index != data.sketch.index or name in s.labels, name):
        return suspect
    if name in data.sketch.index:
        return crash.between(crash.lineage.unnamed(data), [crash.node], "lost_column", sought=name)
    if isinstance(key, int) or name in data.sketch.columns:
        is_a_position = isinstance(key, int) and -1 <= key <= 0 and bool(data.sketch.rows)
        return crash.here(
            "label_or_position", "observed" if is_table(data) or is_a_position else "rule", name
        )
    cells = (contents.column_of(data.seen.value, column) for column in data.sketch.columns)
    if any(name in contents.texts_in(column) for column in cells):
        return crash.here("label_or_position", "rule", name)
    return crash.here("wrong_label", "observed" if _is_near(name, data.sketch.labels) else "rule", name)


def no_rows(crash: Crash) -> Suspect | None:
    def is_empty(link: Link) -> bool:
        return link.sketch.rows == 0

    if not crash.says(r"^(Index|Key|Value|ZeroDivision)Error|no numeric data"):
        return None
    for data in filter(is_empty, crash.data):
        step, given = crash.lineage.origin(data, is_data, is_empty)
        if given and isinstance(step.node, ast.expr):
            sources = [crash.lineage.origin(link, is_data, is_data)[0] for link in given]
            return crash.between(_mask_of(crash, step), sources, meaning_of(step.node) or "row_filter")
    return None


def _mask_of(crash: Crash, step: Link) -> Link:
    """The condition of a filter, which may have been worked out on a line of its own."""
    masks = [link for link in crash.lineage.operands(step.node) if link.sketch.contents == ("truth values",)]
    return crash.lineage.unnamed(masks[0]) if masks else step


def text_for_numbers(crash: Crash) -> Suspect | None:
    if not crash.says("^(Type|Value|Attribute|UFunc\\w+|Data)Error") or not crash.says(_TEXT_IN_THE_WAY):
        return None
    for data in crash.data:
        for name in _columns_involved(crash, data):
            column = contents.column_of(data.seen.value, name)
            is_unread = contents.is_numbers_as_text(column) or contents.is_dates_as_text(column)
            if data.sketch.contents_of(name) == "text" and is_unread:
                return _where_text(crash, data, name)
    texts = [data for data in crash.data if "text" in data.sketch.contents]
    if texts and crash.says("convert|numeric|dtype|reduction|agg function"):
        is_handed_over = (is_table(texts[0]) and texts[0] != crash.data[0]) or not is_data(crash.operands[0])
        step = _selection(crash, texts[0]) if is_handed_over and is_table(texts[0]) else None
        column = _column_refused(crash, texts[0]) if is_table(texts[0]) else None
        if column:
            return crash.between(step or crash.node, crash.steps, "wrong_dtype", sought=column)
        return crash.blame(step, "wrong_dtype", "rule") if step else crash.here("wrong_dtype", "rule")
    return None


def _column_refused(crash: Crash, table: Link) -> str | None:
    """The column of words whose value the error quotes, or else the first that is no key of a grouping."""
    groupings = (link.node for link in crash.ingredients if called_name(link.node) == "groupby")
    keys = {typed.value for grouping in groupings for typed in within(grouping, ast.Constant)}
    texts = [name for name in table.sketch.columns if table.sketch.contents_of(name) == "text"]
    for name in texts:
        if any(map(crash.mentions, contents.texts_in(contents.column_of(table.seen.value, name))[:1])):
            return name if name not in keys else None
    is_a_summary = crash.says("agg function|reduction|does not support operation")
    return next((name for name in texts if name not in keys), None) if is_a_summary else None


def _columns_involved(crash: Crash, data: Link) -> list[str | None]:
    if not is_table(data):
        return [next(iter(data.sketch.columns), None)]
    typed = {node.value for node in within(crash.node, ast.Constant)} if crash.node else set()
    return [name for name in data.sketch.columns if name in typed] or list(data.sketch.columns)


def _where_text(crash: Crash, data: Link, name: str | None) -> Suspect | None:
    def is_converted(sketch: Sketch) -> bool:
        is_it = sketch.kind == "table" or sketch.columns[:1] in ((name,), ())
        return is_it and sketch.contents_of(name) in ("numbers", "whole numbers", "dates")

    if suspect := _not_kept(crash, data, is_converted, name):
        return suspect
    step, given = crash.lineage.origin(data, is_data, lambda link: link.sketch.contents_of(name) == "text")
    is_a_conversion = crash.node and _CONVERSIONS.fullmatch(called_name(crash.node) or "")
    is_dates = contents.is_dates_as_text(contents.column_of(data.seen.value, name))
    is_read = meaning_of(step.node) == "misread_file" and not (is_a_conversion or is_dates)
    is_made_so = is_read or any(is_converted(link.sketch) for link in given) or crash.node is None
    steps = () if is_a_conversion else crash.lineage.history(data)
    cleaning = next((link for link in steps if name in stored_columns(link.node)), None)
    blamed = cleaning or (step if is_made_so else crash.node or step)
    return crash.between(blamed, crash.steps, "wrong_dtype", sought=name)


def _selection(crash: Crash, table: Link) -> Link | None:
    """The step that chose a table's columns."""
    step, given = crash.lineage.origin(table, is_table, lambda e: e.sketch.columns == table.sketch.columns)
    return step if given else None


def unequal_lengths(crash: Crash) -> Suspect | None:
    """Two values that had as many rows as each other until a step changed one. Else, the newer of them."""
    if not crash.says(
        r"(?i)^(Value|Index)Error.*(length|shape|size|dimension|samples|features|than the number)"
    ):
        return None
    if crash.says("features") and (step := _step_to_its_width(crash)):
        return crash.blame(step, "shape_mismatch", "rule")
    sized = [link for link in crash.operands if link.sketch.shape and not isinstance(link.node, ast.Tuple)]
    if count := _count_that_is_one_off(crash, sized):
        return crash.blame(count, "shape_mismatch", "rule")
    for one, other in permutations(sized, 2):
        history = [one, *crash.lineage.history(one)]
        has_changed = other.sketch.rows in {link.sketch.rows for link in history} - {one.sketch.rows}
        if has_changed and (step := crash.lineage.step_to_its_rows(one)):
            # What was taken from the old data once there was newer is the likelier slip, unless the step
            # left one value for each column.
            newer = max(step, crash.lineage.unnamed(other), key=attrgetter("line"))
            widths = {link.sketch.shape[1:] for link in history}
            return crash.blame(step if step.sketch.shape in widths else newer, "shape_mismatch", "rule")
    made = [crash.lineage.unnamed(link) for link in sized if isinstance(link.node, ast.Name)]
    lists = [link for link in made if link.seen.type is list or _is_typed_in(link)]
    return crash.blame(max(lists, key=attrgetter("line")), "shape_mismatch", "rule") if lists else None


def _count_that_is_one_off(crash: Crash, sized: list[Link]) -> Link | None:
    """A range with typed-in bounds, which is one longer or shorter than what it meets."""
    sizes = {link.sketch.shape[0] for link in sized}
    for step in map(crash.lineage.unnamed, sized):
        is_typed_in = all(isinstance(bound, ast.Constant) for bound in getattr(step.node, "args", ()))
        if called_name(step.node) in ("arange", "range") and is_typed_in:
            return step if sizes & {step.sketch.shape[0] - 1, step.sketch.shape[0] + 1} else None
    return None


def _step_to_its_width(crash: Crash) -> Link | None:
    """The step that gave a model's input its number of columns, which the error states."""
    for data in (link for link in crash.data if link.sketch.shape[1:]):
        width = data.sketch.shape[1:]
        step, given = crash.lineage.origin(data, is_data, partial(_has_width, width))
        if given and crash.says(f"has {width[0]} "):
            return step
    return None


def _has_width(width: tuple[int, ...], link: Link) -> bool:
    return link.sketch.shape[1:] == width


def _is_typed_in(link: Link) -> bool:
    """Whether it is an array that was made of a list which was written out."""
    written = next(iter(getattr(link.node, "args", ())), None)
    return isinstance(written, ast.List) and link.sketch.rows == len(written.elts)


def too_few_items(crash: Crash) -> Suspect | None:
    """A record that lacks the item which a line takes from it, where the student's function made it."""
    match crash.node:
        case ast.Subscript(slice=ast.Constant()) if crash.says("^IndexError"):
            record = crash.operands[0]
        case ast.Assign() | ast.For() if crash.says("values to unpack") and crash.operands:
            record = crash.operands[-1]
        case _:
            return None
    for link in crash.lineage.history(record):
        is_returned = isinstance(crash.listing.parent[link.node], ast.Return)
        if is_returned and isinstance(link.node, ast.List | ast.Tuple) and link.sketch == record.sketch:
            return crash.blame(link, "wrong_value", "rule")
    return None


def too_few_places(crash: Crash) -> Suspect | None:
    """A loop that steps through more items than a typed-in size has made room for."""
    if not crash.says("^IndexError") or not crash.operands or crash.node is None:
        return None
    room = crash.operands[0].sketch.rows
    for loop in crash.listing.loops(crash.node)[:1]:
        walked = filter(None, map(crash.trail.of, within(getattr(loop, "iter", loop), ast.Name)))
        if room and any((seen.sketch.rows or 0) > room for seen in walked):
            made = crash.lineage.unnamed(crash.operands[0])
            if any(size.value == room for size in within(made.node, ast.Constant)):
                return crash.blame(made, "shape_mismatch", "rule")
    return None


def missing_values(crash: Crash) -> Suspect | None:
    is_said = crash.says(_NOT_A_NUMBER)
    if not (is_said or crash.says("^(Type|Attribute)Error.*'float'")):  # A gap among texts is a float.
        return None
    mapped = [link for call in crash.calls_under_way for link in crash.lineage.data_given_to(call)[:1]]
    for data in crash.data or mapped:
        pairs = zip(data.sketch.columns or [None], data.sketch.missing, strict=False)
        for name in (name for name, count in pairs if count):
            if is_said:
                return _where_missing(crash, data, name)
            if data.sketch.contents_of(name) == "text":
                return crash.here("missing_values", "observed" if not is_table(data) else "rule", name)
    return None


def _where_missing(crash: Crash, data: Link, name: str | None) -> Suspect | None:
    def lacks_some(link: Link) -> bool:
        return link.sketch.contents_of(name) is not None and link.sketch.missing_in(name) > 0

    def is_whole(sketch: Sketch) -> bool:
        return sketch.contents_of(name) is not None and bool(sketch.missing) and not sketch.missing_in(name)

    if suspect := _not_kept(crash, data, is_whole, name):
        return suspect
    step, given = crash.lineage.origin(data, is_data, lacks_some)
    if not given:
        selection = _selection(crash, data) if is_table(data) else None
        return crash.blame(selection or crash.node or step, "missing_values", "rule", name)
    lookups = [link for link in crash.lineage.operands(step.node) if link.seen.type is dict]
    if lookups:
        return crash.blame(crash.lineage.unnamed(lookups[0]), "missing_values", sought=name)
    return crash.blame(
        step, "wrong_join" if meaning_of(step.node) == "wrong_join" else "missing_values", "rule", name
    )
