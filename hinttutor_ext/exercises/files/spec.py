"""An exercise as its files define it, and what that adds to a student's submission."""

import builtins
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from textwrap import dedent
from zlib import crc32

from hinttutor_ext.exercises.checks import Check, doctest_checks
from hinttutor_ext.exercises.files.records import AnswerKey, CheckTable, Sheet, WrittenCheck
from hinttutor_ext.exercises.running import code_of
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.notebook.magics import as_python
from hinttutor_ext.notebook.statements import binds_of, needs_of, statements_of


@dataclass(frozen=True)
class ExerciseSpec:
    name: str
    sheet: Sheet
    key: AnswerKey = field(default_factory=AnswerKey)
    """Empty on a student's machine."""
    used: tuple["ExerciseSpec", ...] = ()
    """All that `sheet.uses` leads to, each after those that it uses itself."""
    origin: str = ""
    """The notebook that it was imported from."""

    @property
    def names(self) -> set[str]:
        """What the checks expect an answer to define."""
        asked = names_asked_by(self.checks) - binds_of(statements_of(self.setup))
        own = binds_of(statements_of(as_code(self.key.reference) or as_python(as_code(self.sheet.starter))))
        return asked & own or asked - set(dir(builtins)).union(*(spec.names for spec in self.used))

    @property
    def checks(self) -> tuple[Check, ...]:
        return (*as_checks(self.sheet.checks), *as_checks(self.key.hidden_checks, hidden=True))

    @property
    def setup(self) -> str:
        """One that only starts a later one, as those from the same notebook do, must not run twice."""
        parts = [as_code(spec.sheet.setup) for spec in (*self.used, self)]
        return "".join(
            part for n, part in enumerate(parts, 1) if not any(later.startswith(part) for later in parts[n:])
        )

    @property
    def reference(self) -> str | None:
        """A whole program, with the answers that it builds on."""
        parts = [spec.key.reference for spec in (*self.used, self)]
        return _joined(parts) if all(parts) else None

    @property
    def revision(self) -> str:
        """Changes with the checks and the setup. It is too short to confirm a guess at a hidden check."""
        return f"{crc32(repr((self.checks, self.setup)).encode()) % 2**12:03x}" if self.checks else ""

    def without_key(self) -> "ExerciseSpec":
        """All of it that a student may have."""
        return replace(self, key=AnswerKey(), used=tuple(spec.without_key() for spec in self.used))

    def applied_to(self, submission: Submission) -> Submission:
        return replace(
            submission,
            checks=(*submission.checks, *self.checks),
            setup=_joined([self.setup, submission.setup]),
            task=self.sheet.task or submission.task,
            reference=self.reference,
            inputs=submission.inputs or self.sheet.inputs,
        )


NO_FILE = ExerciseSpec("", Sheet())
"""Stands for the file of an exercise that has none."""


def names_asked_by(checks: Iterable[Check]) -> set[str]:
    return needs_of(statement for check in checks for statement in statements_of(code_of(check)))


def as_checks(written: Iterable[WrittenCheck], *, hidden: bool = False) -> list[Check]:
    """Raises ValueError for a check that cannot be one."""
    tables = (CheckTable(code=one) if isinstance(one, str) else one for one in written)
    return [replace(check, inputs=table.inputs, hidden=hidden) for table in tables for check in _of(table)]


def as_code(text: str) -> str:
    """A string in a file may be indented as a whole."""
    return dedent(text).lstrip("\n").rstrip() + "\n" if text.strip() else ""


def _of(table: CheckTable) -> list[Check]:
    if (table.code is None) == (table.prints is None):
        raise ValueError("a check needs either `code` or `prints`")
    if table.prints is not None:
        return [Check(table.prints, "output")]
    code = as_code(table.code or "")
    if not code:
        raise ValueError("this check is empty")
    return doctest_checks(code) if code.startswith(">>>") else [Check(code)]


def _joined(parts: Iterable[str]) -> str:
    return "".join(map(as_code, parts))
