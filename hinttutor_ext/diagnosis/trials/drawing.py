"""Leaves out the lines that draw, for candidates whose checks never look at a figure."""

import re
from functools import cache

from hinttutor_ext.diagnosis.library import library_of
from hinttutor_ext.diagnosis.trials.program import Program

_IDLE_CALL = r"\1(lambda *arguments, **options: None)("


def without_drawing(program: Program) -> Program:
    """A line such as `plt.plot(xs)` then only works out its arguments. A check may want a saved file."""
    blocks = (block._replace(text=_drawing().sub(_IDLE_CALL, block.text)) for block in program.blocks)
    return Program(tuple(blocks))


def has_a_figure() -> bool:
    return library_of("matplotlib").holds_state()


@cache
def _drawing() -> re.Pattern[str]:
    modules = "|".join(library_of("matplotlib").nicknames)
    return re.compile(rf"^([ \t]*)(?:{modules})\.(?!savefig)\w+\(", re.MULTILINE)
