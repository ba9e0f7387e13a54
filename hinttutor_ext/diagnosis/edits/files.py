"""A file that exists in place of one that does not, and a way to read it that its first lines suggest."""

import ast
import inspect
import re
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

from hinttutor_ext.diagnosis.context import Edit
from hinttutor_ext.diagnosis.costs import Costing, Rows
from hinttutor_ext.diagnosis.data_context import DataContext
from hinttutor_ext.diagnosis.library import meaning_of
from hinttutor_ext.diagnosis.trail import contents
from hinttutor_ext.exercises.sketches import columns_of, is_data

COST = Rows("files")

_FILES_LISTED = 500
_LINES_READ = 12
_CHARACTERS_READ = 20_000
_SEPARATORS = ",;\t|"


def propose_for_data(context: DataContext) -> Iterator[Edit]:
    error = context.trail.verdict.exception
    if isinstance(error, FileNotFoundError) and context.trail.failed_at:
        for link in context.lineage.operands(context.trail.failed_at):
            if isinstance(link.seen.value, str) and link.seen.value in str(error):
                yield from _existing(context, context.lineage.unnamed(link).node, link.seen.value)
    for call, reader in context.library_calls():
        if meaning_of(call) == "misread_file" and call.args:
            yield from _read_otherwise(context, call, reader)


def _existing(context: DataContext, typed: ast.AST, path: str) -> Iterator[Edit]:
    nearby = (file for depth in ("*", "*/*", "../*") for file in Path().glob(depth))
    files = {file.as_posix(): file.name.casefold() for file in islice(nearby, _FILES_LISTED)}
    names = get_close_matches(Path(path.replace("\\", "/")).name.casefold(), set(files.values()))
    if isinstance(typed, ast.Constant):
        for rank, name in enumerate(names):
            alike = (file for file in files if files[file] == name)
            yield from (
                context.replace(
                    "missing_file", COST.existing_file + COST.less_alike * rank, typed, repr(file)
                )
                for file in alike
            )
    elif isinstance(typed, ast.BinOp):
        yield context.edit(
            "missing_file", COST.slash, typed, context.patch.operator(typed.left, typed.right, "+ '/' +")
        )


def _read_otherwise(context: DataContext, call: ast.Call, reader: object) -> Iterator[Edit]:
    def option(name: str, value: object, cost: Costing, pattern: str = "misread_file") -> Edit:
        return context.edit(pattern, cost, call, context.with_keyword(call, name, repr(value)))

    lines = _first_lines(context.value(call.args[0]))
    separator = max(_SEPARATORS, key=lambda mark: sum(mark in line for line in lines))
    widths = [line.count(separator) for line in lines]
    table, made = context.value(call), context.sketch(call)
    if any(widths) and made.shape[1:] in ((), (1,)):
        takes_sep = "delimiter" not in (word.arg for word in call.keywords) and _takes(reader, "sep")
        yield option("sep" if takes_sep else "delimiter", separator, COST.separator)
    if notes := widths.index(Counter(widths).most_common(1)[0][0]) if widths else 0:
        yield option("skiprows", notes, COST.notes_or_spaces_skipped)
    if lines and re.search(f"[{_SEPARATORS}] ", lines[0]):
        yield option("skipinitialspace", True, COST.notes_or_spaces_skipped)
    if made.columns and all(re.fullmatch(r"[-\d.]+", name) for name in made.columns):
        is_numbered = made.columns == tuple(map(str, range(len(made.columns))))
        yield option("header", 0 if is_numbered else None, COST.header)
    if context.raised("UnicodeDecodeError"):
        yield option("encoding", "latin-1", COST.encoding)
    for name, column in columns_of(table) if made.kind == "table" and is_data(table) else ():
        if contents.is_numbers_as_text(column) and 0 < len(marks := contents.non_numbers(column)) <= 3:
            yield option("na_values", marks, COST.missing_marks, "wrong_dtype")
        elif contents.is_dates_as_text(column):
            yield option("parse_dates", [name], COST.dates, "wrong_dtype")


def _takes(reader: object, keyword: str) -> bool:
    try:
        parameters = inspect.signature(reader).parameters  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return False
    return keyword in parameters or any(one.kind is one.VAR_KEYWORD for one in parameters.values())


def _first_lines(source: object) -> list[str]:
    if hasattr(source, "getvalue"):
        return str(source.getvalue()).splitlines()[:_LINES_READ]
    try:
        with Path(source).open(encoding="utf-8", errors="replace") as file:  # type: ignore[arg-type]
            return file.read(_CHARACTERS_READ).splitlines()[:_LINES_READ]
    except (OSError, TypeError, ValueError):
        return []
