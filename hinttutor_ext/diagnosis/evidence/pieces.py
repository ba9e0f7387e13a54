"""Puts a trail into the record of its run: what each expression and each link of a chain came to."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from hinttutor_ext.diagnosis.code.listing import Listing, Located, last_line
from hinttutor_ext.diagnosis.code.names import receiver
from hinttutor_ext.diagnosis.evidence.recording import Locator
from hinttutor_ext.diagnosis.evidence.run import Piece, Run
from hinttutor_ext.diagnosis.evidence.values import ValueTable, describe
from hinttutor_ext.diagnosis.trail.lineage import line_of
from hinttutor_ext.diagnosis.trail.replay import Seen, Trail
from hinttutor_ext.exercises.shown import shorten

MAX_PIECES = 200
_MAX_BYTES = 120_000
_NO_VALUES = ("function", "class", "module")


def with_pieces(run: Run, trail: Trail, locate: Locator) -> Run:
    """Where there are too many, those nearest to the end of the program are kept."""
    table, listing = ValueTable(), trail.listing
    for value in run.values:
        table.add(value)
    room, pieces = table.size + _MAX_BYTES, list[Piece]()
    for node, seen, name in reversed(list(_noted(trail))[-MAX_PIECES:]):
        if table.size > room:
            break
        at, code = locate(node.lineno if name else line_of(node)), _text(listing, node)
        pieces.append(
            Piece(at, code, table.add(seen.shown or describe(seen.value)), name, _link(listing, node))
        )
    last = run.last or tuple({p.name: p.value for p in reversed(pieces) if p.name}.items())
    return replace(run, values=tuple(table.values), pieces=tuple(reversed(pieces)), last=last)


def _noted(trail: Trail) -> Iterator[tuple[Located, Seen, str | None]]:
    expressions = sorted(
        (node for node in trail.seen if isinstance(node, ast.expr) and not _is_looked_up(trail, node)),
        key=lambda node: (last_line(node), node.end_col_offset, -node.lineno, -node.col_offset),
    )
    for statement in trail.listing.tree.body:
        lines = range(statement.lineno, last_line(statement) + 1)
        yield from ((node, trail.seen[node], None) for node in expressions if node.lineno in lines)
        for name, seen in trail.after.get(statement, {}).items():
            if seen.sketch.kind not in _NO_VALUES:
                yield statement, seen, name


def _is_looked_up(trail: Trail, node: ast.expr) -> bool:
    """Whether it only names what is called."""
    return trail.listing.is_callee(node) and trail.seen[node].sketch.kind in _NO_VALUES


def _text(listing: Listing, node: Located) -> str:
    head, *rest = listing.of(node).split("\n")
    return shorten(head if hasattr(node, "body") and isinstance(node, ast.stmt) else _joined([head, *rest]))


def _joined(lines: list[str]) -> str:
    parts = [line.strip() for line in lines]
    return "".join(part if part.startswith((".", ")")) else f" {part}" for part in parts).strip()


def _link(listing: Listing, node: Located) -> str | None:
    source = receiver(node) or (node.value if isinstance(node, ast.Subscript | ast.Attribute) else None)
    if source is None:
        return None
    text = listing.text[listing.span(source)[1] : listing.span(node)[1]]
    return shorten(_joined(text.split("\n")).lstrip(") \\"))
