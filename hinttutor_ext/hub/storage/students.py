"""Students' own part of the service's file: their events, their questions to a TA, and who viewed them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any

import msgspec

from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.exercises.submission import Cell
from hinttutor_ext.hub.insights.summaries import roll_up
from hinttutor_ext.hub.storage.database import Database
from hinttutor_ext.tutor.events import Diagnosed, Event, Held, Hinted
from hinttutor_ext.tutor.store.log import OF_EXERCISE, Log, Store, key_of

_OF_EXERCISE = f"student = ? AND {OF_EXERCISE}"
_IN_COHORT = "student IN (SELECT student FROM members WHERE cohort = ?)"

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
    """Queue a question. Asking again before the reply brings it up to date, and keeps its place."""
    key, text = (student, *key_of(exercise)), msgspec.json.encode(handed).decode()
    update = f"UPDATE questions SET handed = ? WHERE {_OF_EXERCISE} AND reply IS NULL"
    if not connection.execute(update, [text, *key]).rowcount:
        connection.execute(
            "INSERT INTO questions (student, course, notebook, exercise, at, handed)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            [*key, now, text],
        )


def latest_question(connection: Connection, student: str, exercise: Exercise) -> Question | None:
    found = _questions(connection, f"{_OF_EXERCISE} ORDER BY id", student, *key_of(exercise))
    return found[-1] if found else None


def questions_of(connection: Connection, student: str) -> list[Question]:
    return _questions(connection, "student = ? ORDER BY id", student)


def waiting_in(connection: Connection, cohort: str) -> list[Question]:
    """List a cohort's unanswered questions, the oldest first."""
    return _questions(connection, f"reply IS NULL AND {_IN_COHORT} ORDER BY id", cohort)


def reply_to(connection: Connection, cohort: str, question: str, text: str, by: str, now: float) -> bool:
    """Answer the question of that number, and say whether it was waiting in that cohort."""
    update = "UPDATE questions SET reply = ?, replied_by = ?, replied_at = ?"
    where = f"id = ? AND reply IS NULL AND {_IN_COHORT}"
    return bool(connection.execute(f"{update} WHERE {where}", [text, by, now, question, cohort]).rowcount)


def _questions(connection: Connection, where: str, *values: str) -> list[Question]:
    rows = connection.execute(f"SELECT * FROM questions WHERE {where}", values)
    decode = msgspec.json.Decoder(Handed).decode
    return [
        Question(number, student, Exercise(course, name, notebook), at, decode(handed), *reply)
        for number, student, course, notebook, name, at, handed, *reply in rows
    ]


@dataclass(frozen=True)
class View:
    instructor: str
    at: float


def log_view(connection: Connection, student: str, view: View) -> None:
    connection.execute("INSERT INTO views VALUES (?, ?, ?)", [student, view.instructor, view.at])


def views_of(connection: Connection, student: str) -> list[View]:
    """List who has viewed a student's records, the latest first."""
    query = "SELECT instructor, at FROM views WHERE student = ? ORDER BY at DESC"
    return [View(*row) for row in connection.execute(query, [student])]


class StudentStore(Store):
    def __init__(self, database: Database, student: str) -> None:
        super().__init__(database.path, student)
        self._database = database

    @contextmanager
    def writing(self, exercise: Exercise) -> Iterator[Log]:
        with self._database.write_turn, super().writing(exercise) as log:
            yield log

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
        """Delete the student's work from each table with a `student` column, even a later release's."""
        with self._database.writing() as connection:
            connection.execute("PRAGMA secure_delete = ON")
            counts = {
                table: connection.execute(f"DELETE FROM {table} WHERE student = ?", [self._student]).rowcount
                for (table,) in connection.execute(_TABLES_BY_STUDENT).fetchall()
                if table not in _NOT_THE_STUDENTS_WORK
            }
        self._database.empty_log()
        return counts["events"] + counts["questions"]

    def _save(self, connection: Connection, exercise: Exercise, log: Log) -> None:
        """Store the new events, each with its request's receipt, and bring the pages' figures up to date."""
        super()._save(connection, exercise, log)
        for event in log.added:
            if (request := current_request.get()) and not isinstance(event, Diagnosed | Held):
                receipt = self._student, request, event.id
                connection.execute("INSERT OR IGNORE INTO receipts VALUES (?, ?, ?)", receipt)
        if log.added:
            roll_up(connection, self._student, exercise, log.history)
