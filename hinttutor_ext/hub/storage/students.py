"""Students' own part of the service's file: their events, their questions to a TA, and who viewed them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any

import msgspec

from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.exercises.submission import Cell
from hinttutor_ext.hub.storage.database import Database
from hinttutor_ext.tutor.events import Diagnosed, Event, Held, Hinted
from hinttutor_ext.tutor.history import History
from hinttutor_ext.tutor.store.log import Log, Store, Stored

_OF_EXERCISE = "student = ? AND course = ? AND notebook = ? AND exercise = ?"
_IN_COHORT = "student IN (SELECT student FROM members WHERE cohort = ?)"

RollUp = Callable[[Connection, str, Exercise, History], None]
"""Brings the pages' figures on one student's exercise up to date, in the transaction that changed it."""

current_request: ContextVar[str] = ContextVar("current_request", default="")
"""The client's name for the request that this thread serves. A retry has the same one."""

_NOT_THE_STUDENTS_WORK = ("members", "exemptions", "views")
_TABLES_BY_STUDENT = (
    "SELECT tables.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns"
    " WHERE tables.type = 'table' AND columns.name = 'student'"
)


@dataclass(frozen=True)
class Handed:
    """All that the TA sees, as it stood when the student asked."""

    note: str
    cells: tuple[Cell, ...]
    hints: tuple[Hinted, ...]


@dataclass(frozen=True)
class Question:
    id: int
    student: str
    exercise: Exercise
    at: float
    handed: Handed
    reply: str | None
    replied_by: str | None
    replied_at: float | None


def ask(connection: Connection, student: str, exercise: Exercise, handed: Handed, now: float) -> None:
    """Asking again before the reply brings the question up to date, and keeps its place in the queue."""
    key, text = _key(student, exercise), msgspec.json.encode(handed).decode()
    update = f"UPDATE questions SET handed = ? WHERE {_OF_EXERCISE} AND reply IS NULL"
    if not connection.execute(update, [text, *key]).rowcount:
        connection.execute(
            "INSERT INTO questions (student, course, notebook, exercise, at, handed)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            [*key, now, text],
        )


def latest_question(connection: Connection, student: str, exercise: Exercise) -> Question | None:
    return next(iter(_read(connection, f"{_OF_EXERCISE} ORDER BY id DESC", *_key(student, exercise))), None)


def questions_of(connection: Connection, student: str) -> list[Question]:
    return _read(connection, "student = ? ORDER BY id", student)


def waiting_in(connection: Connection, cohort: str) -> list[Question]:
    """The oldest first."""
    return _read(connection, f"reply IS NULL AND {_IN_COHORT} ORDER BY id", cohort)


def reply_to(connection: Connection, cohort: str, question: int, text: str, by: str, now: float) -> bool:
    """False if no such question is waiting in that cohort."""
    update = "UPDATE questions SET reply = ?, replied_by = ?, replied_at = ?"
    where = f"id = ? AND reply IS NULL AND {_IN_COHORT}"
    return bool(connection.execute(f"{update} WHERE {where}", [text, by, now, question, cohort]).rowcount)


def _key(student: str, exercise: Exercise) -> tuple[str, ...]:
    return student, exercise.course, exercise.notebook, exercise.name


def _read(connection: Connection, where: str, *values: str) -> list[Question]:
    rows = connection.execute(f"SELECT * FROM questions WHERE {where}", values)
    return [
        Question(
            number,
            student,
            Exercise(course, name, notebook),
            at,
            msgspec.json.decode(handed, type=Handed),
            *reply,
        )
        for number, student, course, notebook, name, at, handed, *reply in rows
    ]


@dataclass(frozen=True)
class View:
    instructor: str
    at: float


def log_view(connection: Connection, student: str, view: View) -> None:
    connection.execute("INSERT INTO views VALUES (?, ?, ?)", [student, view.instructor, view.at])


def views_of(connection: Connection, student: str) -> list[View]:
    """The latest first."""
    query = "SELECT instructor, at FROM views WHERE student = ? ORDER BY at DESC"
    return [View(*row) for row in connection.execute(query, [student])]


class StudentStore(Store):
    def __init__(self, database: Database, student: str, roll_up: RollUp) -> None:
        super().__init__(database.path, student)
        self._database, self._roll_up = database, roll_up

    @contextmanager
    def writing(self, exercise: Exercise) -> Iterator[Log]:
        with self._database.writing() as connection:
            log = Log(self._events(connection, exercise))
            known = len(log.events)
            yield log
            for event in log.events[known:]:
                self._insert(connection, exercise, event)
                self._write_receipt(connection, event)
            if log.events[known:]:
                self._roll_up(connection, self._student, exercise, History(log.events))

    def add(self, exercise: Exercise, event: Stored) -> Stored:
        with self.writing(exercise) as log:
            return log.add(event)

    def made_by(self, request: str) -> Event | None:
        """The event that an earlier try of this request stored."""
        receipt = "id = (SELECT event FROM receipts WHERE student = ? AND request = ?)"
        with self._database.reading() as connection:
            return next((event for _, event in self._read(connection, receipt, self._student, request)), None)

    def records(self) -> dict[str, Any]:
        """All that the student may export."""
        with self._database.reading() as connection:
            return {
                "events": self._rows(connection),
                "questions": msgspec.to_builtins(questions_of(connection, self._student)),
                "views": msgspec.to_builtins(views_of(connection, self._student)),
            }

    def delete(self) -> int:
        """Also clears any table that a later release adds, if it has a `student` column."""
        with self._database.writing() as connection:
            connection.execute("PRAGMA secure_delete = ON")
            counts = {
                table: connection.execute(f"DELETE FROM {table} WHERE student = ?", [self._student]).rowcount
                for (table,) in connection.execute(_TABLES_BY_STUDENT).fetchall()
                if table not in _NOT_THE_STUDENTS_WORK
            }
        self._database.empty_log()
        return counts["events"] + counts["questions"]

    def _write_receipt(self, connection: Connection, event: Event) -> None:
        if (request := current_request.get()) and not isinstance(event, Diagnosed | Held):
            connection.execute(
                "INSERT OR IGNORE INTO receipts VALUES (?, ?, ?)", [self._student, request, event.id]
            )
