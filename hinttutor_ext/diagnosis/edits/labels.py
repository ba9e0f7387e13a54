"""The real name of a column, or a value that a column really holds, in place of the text that was typed."""

import ast
import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from hinttutor_ext.diagnosis.code.listing import within
from hinttutor_ext.diagnosis.context import Edit
from hinttutor_ext.diagnosis.costs import Rows
from hinttutor_ext.diagnosis.data_context import DataContext
from hinttutor_ext.diagnosis.trail import contents
from hinttutor_ext.diagnosis.trail.replay import Seen
from hinttutor_ext.exercises.readings import UNSET
from hinttutor_ext.exercises.sketches import is_data, sketch
from hinttutor_ext.notebook.text import tokens

COST = Rows("labels")

_NEAR = 0.7
_OTHERS_TRIED = 10
_FEW_VALUES = 8
_LINES_OF_COMMENT = 3


def propose_for_data(context: DataContext) -> Iterator[Edit]:
    for node in context.ran(ast.Constant):
        if isinstance(node.value, str) and not isinstance(context.listing.parent[node], ast.JoinedStr):
            data = _data_near(context, node)
            yield from _columns(context, node, node.value, data)
            yield from _values(context, node, node.value, data)
            yield from _run_together(context, node)
    for name in context.ran(ast.Name):
        if name is context.trail.failed_at and any(
            name.id in s.sketch.columns for s in _data_near(context, name)
        ):
            yield context.replace("wrong_name", COST.quoted, name, repr(name.id))
    for chosen in context.ran(ast.List):
        yield from _one_more(context, chosen)


def _data_near(context: DataContext, node: ast.expr) -> list[Seen]:
    """The data on the node's line, or else all that there is."""
    here = (context.trail.of(other) for other in within(context.listing.statement(node), ast.expr))
    operands = context.lineage.operands(context.listing.statement(node))
    behind = [
        link.seen for link in context.lineage.nearest(operands, lambda link: link.sketch.kind == "table")
    ]
    found = [seen for seen in (*here, *behind) if seen and seen.sketch.is_data]
    everything = found or [seen for seen in context.trail.variables().values() if seen.sketch.is_data]
    return list({seen.sketch: seen for seen in everything}.values())


def _columns(context: DataContext, node: ast.Constant, typed: str, data: list[Seen]) -> Iterator[Edit]:
    tables = [seen.sketch for seen in data if seen.sketch.kind == "table"]
    holds = {name: table.contents_of(name) for table in tables for name in table.columns}
    if not isinstance(getattr(context.listing.parent[node], "ctx", ast.Load()), ast.Load):
        return
    hinted = _words_in_comments(context, node)
    costs = {}
    for name in holds.keys() - {typed}:
        if typed in holds:
            unlike = holds[name] != holds[typed] and "text" in (holds[name], holds[typed])
            costs[name] = (
                COST.other_column
                + COST.other_contents * unlike
                - COST.spelt_alike * _likeness(typed, name)
                - COST.named_in_comment * (name.casefold() in hinted)
            )
        elif _likeness(typed, name) >= _NEAR:
            near = COST.near_column_at_crash if context.raised("KeyError", "ValueError") else COST.near_column
            costs[name] = near - COST.nearer_column * _likeness(typed, name)
        elif context.has_raised(node):
            costs[name] = COST.any_column_at_crash
    for name in sorted(costs, key=lambda name: (costs[name].total, name))[:_OTHERS_TRIED]:
        yield context.replace("wrong_label", costs[name], node, repr(name))


def _values(context: DataContext, node: ast.Constant, typed: str, data: list[Seen]) -> Iterator[Edit]:
    if any(typed in seen.sketch.columns for seen in data):
        return
    named = {other.value for other in within(context.listing.statement(node), ast.Constant)}
    for seen in data:
        names = [name for name in seen.sketch.columns if name in named] or list(seen.sketch.columns) or [""]
        texts = [name for name in names if seen.sketch.contents_of(name) == "text"][:_OTHERS_TRIED]
        columns = [contents.texts_in(contents.column_of(seen.value, name)) for name in texts]
        for held in map(set, [*columns, seen.sketch.labels]):
            for value in sorted(held - {typed}):
                if typed not in held and _likeness(typed, value) >= _NEAR + 0.05 * (len(held) > _FEW_VALUES):
                    yield context.replace(
                        "wrong_label",
                        COST.near_value - COST.nearer_value * _likeness(typed, value),
                        node,
                        repr(value),
                    )
                elif typed in held and len(held) <= _FEW_VALUES:
                    yield context.replace("wrong_label", COST.other_value, node, repr(value))
    if re.fullmatch(r"-?\d+(\.\d+)?", typed) and isinstance(context.listing.parent[node], ast.Compare):
        yield context.replace("wrong_dtype", COST.unquoted_number, node, typed)


def _likeness(typed: str, real: str) -> float:
    one, other = typed.casefold().strip(), real.casefold().strip()
    is_start = min(len(one), len(other)) > 1 and (other.startswith(one) or one.startswith(other))
    if abs(len(one) - len(other)) > max(len(one), 6):
        return 0
    return max(SequenceMatcher(None, one, other).ratio(), (_NEAR + 0.05) * is_start)


def _words_in_comments(context: DataContext, node: ast.expr) -> set[str]:
    """What the student or the task says just above the line is often the name that was meant."""
    lines = context.listing.lines[max(node.lineno - 1 - _LINES_OF_COMMENT, 0) : node.lineno]
    return {word.casefold() for line in lines for word in re.findall(r"\w+", line.partition("#")[2])}


def _run_together(context: DataContext, node: ast.Constant) -> Iterator[Edit]:
    """Two texts in a list with no comma between them."""
    pieces = tokens(context.text(node))
    if len(pieces) > 1 and isinstance(context.listing.parent[node], ast.List | ast.Tuple | ast.Set):
        yield context.replace("wrong_value", COST.comma, node, ", ".join(pieces))


def _one_more(context: DataContext, chosen: ast.List) -> Iterator[Edit]:
    """A choice of columns that lacks one which a check or an error asks for."""
    names = [context.value(item) for item in chosen.elts]
    if not all(isinstance(name, str) for name in names):
        return
    expected = (reading.expected for reading in context.wrong_answers if reading.expected is not UNSET)
    asked = " ".join(
        [
            *(error.message for error in context.errors),
            *(str(sketch(value).columns if is_data(value) else value) for value in expected),
        ]
    )
    for table in (seen.sketch for seen in _data_near(context, chosen)):
        if names and all(name in table.columns for name in names):
            for name in table.columns:
                if name not in names and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", asked):
                    items = ", ".join([*map(context.text, chosen.elts), repr(name)])
                    yield context.replace("lost_column", COST.one_more_column, chosen, f"[{items}]")
