"""What instructors change while a class runs: timers, the exam switch, and who is spared the timer."""

from dataclasses import astuple, dataclass
from sqlite3 import Connection


@dataclass(frozen=True)
class Override:
    """An empty course or exercise stands for all of them. None leaves a setting as it is."""

    cohort: str
    course: str = ""
    exercise: str = ""
    struggle_minutes: float | None = None
    exam: bool | None = None


def set_override(connection: Connection, override: Override) -> None:
    connection.execute("INSERT OR REPLACE INTO overrides VALUES (?, ?, ?, ?, ?)", astuple(override))
    connection.execute("DELETE FROM overrides WHERE struggle_minutes IS NULL AND exam IS NULL")


def overrides_of(connection: Connection, cohort: str) -> list[Override]:
    """The widest first."""
    rows = connection.execute("SELECT * FROM overrides WHERE cohort = ? ORDER BY exercise, course", [cohort])
    return [
        Override(cohort, course, exercise, minutes, None if exam is None else bool(exam))
        for _, course, exercise, minutes, exam in rows
    ]


def set_exempt(connection: Connection, cohort: str, student: str, *, exempt: bool) -> None:
    add, remove = (
        "INSERT OR IGNORE INTO exemptions VALUES (?, ?)",
        "DELETE FROM exemptions WHERE cohort = ? AND student = ?",
    )
    connection.execute(add if exempt else remove, [cohort, student])


def exempt_students(connection: Connection, cohort: str) -> list[str]:
    rows = connection.execute("SELECT student FROM exemptions WHERE cohort = ? ORDER BY 1", [cohort])
    return [student for (student,) in rows]
