"""Each cohort's roll, and what its instructors change while it runs: timers, exams and exemptions.

The roll is as the Hub gave it when each student last called.
"""

from collections.abc import Iterable
from dataclasses import astuple, dataclass, replace
from sqlite3 import Connection

from hinttutor_ext.hub.callers import Caller


def enrol(connection: Connection, caller: Caller, *, shows_all_scopes: bool) -> None:
    """Put a caller on their cohorts' rolls, unless their last login shows an instructor (no kernel's can)."""
    if caller.teaches:
        connection.execute("INSERT OR IGNORE INTO instructors VALUES (?)", [caller.name])
    elif shows_all_scopes:
        connection.execute("DELETE FROM instructors WHERE name = ?", [caller.name])
    connection.execute("DELETE FROM members WHERE student = ?", [caller.name])
    if not is_instructor(connection, caller.name):
        connection.executemany(
            "INSERT INTO members VALUES (?, ?)", [(cohort, caller.name) for cohort in caller.groups]
        )


def is_instructor(connection: Connection, name: str) -> bool:
    return connection.execute("SELECT 1 FROM instructors WHERE name = ?", [name]).fetchone() is not None


def all_cohorts(connection: Connection) -> list[str]:
    return [cohort for (cohort,) in connection.execute("SELECT DISTINCT cohort FROM members ORDER BY 1")]


def is_member(connection: Connection, cohort: str, student: str) -> bool:
    query = "SELECT 1 FROM members WHERE cohort = ? AND student = ?"
    return connection.execute(query, [cohort, student]).fetchone() is not None


def name_on_the_hub(connection: Connection, cohort: str, typed: str) -> str:
    """Spell a typed name as the Hub does: in lower case, unless its authenticator says otherwise."""
    return typed if is_member(connection, cohort, typed) else typed.lower()


@dataclass(frozen=True)
class Override:
    """An instructor's rule. An empty course or exercise means all, and None leaves a setting as it is."""

    cohort: str
    course: str = ""
    exercise: str = ""
    struggle_minutes: float | None = None
    exam: bool | None = None


def set_override(connection: Connection, override: Override) -> None:
    connection.execute("INSERT OR REPLACE INTO overrides VALUES (?, ?, ?, ?, ?)", astuple(override))
    connection.execute("DELETE FROM overrides WHERE struggle_minutes IS NULL AND exam IS NULL")


def change_overrides(connection: Connection, changes: Iterable[tuple[Override, Override]]) -> None:
    """Each change is a rule as a form showed it, and as it was sent. What was left alone is not written."""
    for shown, sent in changes:
        stored = {(one.course, one.exercise): one for one in overrides_of(connection, sent.cohort)}
        now = stored.get((sent.course, sent.exercise), Override(sent.cohort))
        minutes = (now if sent.struggle_minutes == shown.struggle_minutes else sent).struggle_minutes
        exam = (now if sent.exam == shown.exam else sent).exam
        set_override(connection, replace(sent, struggle_minutes=minutes, exam=exam))


def overrides_of(connection: Connection, cohort: str) -> list[Override]:
    """List a cohort's overrides, the widest first."""
    rows = connection.execute("SELECT * FROM overrides WHERE cohort = ? ORDER BY exercise, course", [cohort])
    return [
        Override(cohort, course, exercise, minutes, None if exam is None else bool(exam))
        for _, course, exercise, minutes, exam in rows
    ]


def set_exempt(connection: Connection, cohort: str, student: str, *, exempt: bool) -> None:
    add = "INSERT OR IGNORE INTO exemptions VALUES (?, ?)"
    remove = "DELETE FROM exemptions WHERE cohort = ? AND student = ?"
    connection.execute(add if exempt else remove, [cohort, student])


def exempt_students(connection: Connection, cohort: str) -> list[str]:
    rows = connection.execute("SELECT student FROM exemptions WHERE cohort = ? ORDER BY 1", [cohort])
    return [student for (student,) in rows]
