"""The record of one lapse while the kernel is looking for them, and the failure that it may explain."""

import ast
import re
from dataclasses import dataclass
from typing import Self

from hinttutor_ext.exercises.outcome import Raised
from hinttutor_ext.exercises.submission import Certainty, LapseReason
from hinttutor_ext.kernel.journal import RanCell
from hinttutor_ext.kernel.state.page import PageCell
from hinttutor_ext.notebook.cells import CodeCell
from hinttutor_ext.notebook.statements import Statement
from hinttutor_ext.notebook.text import tokens

_QUOTED = re.compile(r"""['"]([^'"\[\]]+)['"]""")


@dataclass(frozen=True)
class Failure:
    code: str
    """The statement that raised, or the checks that failed."""
    error: Raised | None

    @property
    def sought(self) -> set[str]:
        """What the error's message quotes, or repeats from the code, such as a missing name or column."""
        message = self.error.message if self.error else ""
        typed = (text for text in _QUOTED.findall(self.code) if re.search(rf"\b{re.escape(text)}\b", message))
        return {*_QUOTED.findall(message), *typed}

    def is_about(self, statement: Statement) -> bool:
        return any(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", statement.text) for word in self.sought)

    def lacks_work_of(self, statement: Statement) -> bool:
        """Whether the statement would have made the very column or item that the failing code uses."""
        stored = (
            n for n in statement.walk() if isinstance(n, ast.Subscript) and isinstance(n.ctx, ast.Store)
        )
        used = "".join(tokens(self.code)).replace('"', "'")
        if any("".join(tokens(ast.unparse(target))) in used for target in stored):
            return True
        made = r"\['{0}'\] =|: '{0}'|\b{0}=|(?:with_columns?|relabel\w*|insert)\(.*'{0}'|\.columns =.*'{0}'"
        return any(re.search(made.format(re.escape(word)), statement.code) for word in self.sought)


@dataclass(frozen=True)
class Suspicion:
    reason: LapseReason
    name: str
    certainty: Certainty
    cell: CodeCell | None = None
    """None where the notebook no longer has the line."""
    line: int = 0
    about: Statement | None = None
    """The statement of the page that has not had its effect, or has had it twice."""

    @classmethod
    def at(
        cls, reason: LapseReason, name: str, certainty: Certainty, cell: CodeCell, statement: Statement
    ) -> Self:
        lines = (n for n in statement.lines if name in cell.source.split("\n")[n])
        return cls(reason, name, certainty, cell, next(lines, statement.lines.start) + 1, statement)

    @classmethod
    def not_run(cls, name: str, certainty: Certainty, cell: PageCell, statement: Statement) -> Self:
        """For a statement that its cell's latest run did not get through."""
        if cell.run is None or cell.as_run(statement) is None:
            return cls.at("edited" if cell.run else "never_ran", name, certainty, cell, statement)
        return cls("cell_failed", name, certainty, cell.run, cell.run.failed_line, statement)


def has_failed_on(run: RanCell, statement: Statement) -> bool:
    return run.stopped_at is not None and run.failed_line - 1 in statement.lines
