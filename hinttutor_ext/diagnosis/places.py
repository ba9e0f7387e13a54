"""Turns a line of the whole program into a place in the student's editor."""

import ast
import re
from dataclasses import replace
from itertools import takewhile

from hinttutor_ext.diagnosis.code.listing import Function, Listing, Loop, last_line
from hinttutor_ext.diagnosis.records import Place, Region
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.exercises.shown import shorten
from hinttutor_ext.exercises.submission import Submission

_COMMENT = re.compile(r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|#.*""")


def code_of(line: str) -> str:
    """A line without its indentation and comment."""
    return shorten(_COMMENT.sub(lambda found: found[1] or "", line).strip())


def place_of(submission: Submission, suspect: Suspect, listing: Listing | None) -> Place:
    cell, line = submission.locate(suspect.line)
    offset, size = submission.offset(cell), submission.cells[cell].line_count
    code = code_of(submission.code.split("\n")[suspect.line - 1])
    statement = listing.statement_at(suspect.line) if listing else None
    region = (
        _region(listing, statement) if listing and statement else Region("cell", offset + 1, offset + size)
    )
    if (
        suspect.pattern == "missing_return"
        and listing
        and statement
        and (whole := listing.function(statement))
    ):
        is_after_all = suspect.line == last_line(whole)  # It is missing below that line, not in its loop.
        region = Region("function", whole.lineno, last_line(whole), whole.name) if is_after_all else region
    first, last = max(min(region.first - offset, line), 1), min(max(region.last - offset, line), size)
    is_part = suspect.expression and suspect.expression in code and suspect.expression != code
    return Place(
        cell,
        line,
        code,
        replace(region, first=first, last=last),
        suspect.expression if is_part else None,
        suspect.variable,
        suspect.partners,
    )


def place_in(submission: Submission, cell: int, line: int, variable: str | None) -> Place:
    """A line of one of the cells, which need not be part of the program."""
    own = submission.cells[cell]
    line = min(max(line, 1), own.line_count)
    code = code_of(own.source.split("\n")[line - 1])
    return Place(cell, line, code, Region("cell", 1, own.line_count), None, variable)


def _region(listing: Listing, statement: ast.stmt) -> Region:
    function = statement if isinstance(statement, Function) else listing.function(statement)
    name = function.name if function else None
    around = [statement, *takewhile(lambda node: node is not function, listing.ancestors(statement))]
    if statement is not function:
        if loops := [node for node in around if isinstance(node, Loop)]:
            return Region("loop", loops[0].lineno, last_line(loops[0]), name)
        if branches := [node for node in around if isinstance(node, ast.If)]:
            return Region("branches", branches[-1].lineno, last_line(branches[-1]), name)
    body = listing.editable((function or listing.tree).body) or [statement]
    if function is None:
        return Region("cell", body[0].lineno, last_line(body[-1]))
    main = [node for node in body if isinstance(node, Loop)]
    if main and function.lineno < statement.lineno < main[0].lineno:
        return Region("start", function.lineno, main[0].lineno - 1, name)
    if main and statement.lineno > last_line(main[-1]):
        return Region("end", last_line(main[-1]) + 1, last_line(function), name)
    return Region("function", function.lineno, last_line(function), name)
