"""Chains repairs until the code compiles. Compiling runs none of it, so this is safe in the kernel."""

import heapq
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from hinttutor_ext.diagnosis.syntax.repairs import Repair, repairs_for
from hinttutor_ext.exercises.running import compile_cell

_CHARACTERS_COMPILED = 1_500_000
_MIN_CHARACTERS_A_TRY = 1_000


@dataclass(frozen=True)
class Mended:
    text: str
    repairs: tuple[Repair, ...] = ()


def syntax_error(text: str) -> SyntaxError | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile_cell(text, "<cell>")
    except SyntaxError as error:
        return error
    except ValueError as error:  # A null byte, before Python 3.12.
        return SyntaxError(str(error))
    return None


def mend(text: str, error: SyntaxError) -> Iterator[Mended]:
    """Versions that compile, likeliest first."""
    order, seen = count(), {text}
    queue = [(first.cost, next(order), Mended(text), error, first) for first in repairs_for(text, error)]
    heapq.heapify(queue)
    for _ in range(_CHARACTERS_COMPILED // max(len(text), _MIN_CHARACTERS_A_TRY)):
        if not queue:
            return
        cost, _, parent, before, repair = heapq.heappop(queue)
        lines = parent.text.split("\n")
        child = Mended(
            "\n".join(repair.lines.get(n, line) for n, line in enumerate(lines, 1)), (*parent.repairs, repair)
        )
        if child.text in seen:
            continue
        seen.add(child.text)
        after = syntax_error(child.text)
        if after is None:
            yield child
        elif _is_progress(before, after, repair):
            # Little of the cost is carried on, so that the same slip on many lines can still be mended.
            carried = cost - repair.cost * (0.9 if after.lineno != before.lineno else 0.6)
            for further in repairs_for(child.text, after):
                heapq.heappush(queue, (carried + further.cost, next(order), child, after, further))


def _is_progress(before: SyntaxError, after: SyntaxError, repair: Repair) -> bool:
    if (after.lineno or 0) != (before.lineno or 0):
        # The tokenizer reports its errors ahead of the parser's, wherever in the cell they are.
        return (after.lineno or 0) > (before.lineno or 0) or (repair.cost < 1.5 and after.msg != before.msg)
    return (after.offset or 0) > (before.offset or 0) + 2 or (repair.cost <= 1.6 and after.msg != before.msg)
