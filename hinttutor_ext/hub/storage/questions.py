"""The queue of exercises that students have handed to a TA."""

from dataclasses import dataclass
from sqlite3 import Connection

import msgspec

from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.exercises.submission import Cell
from hinttutor_ext.tutor.events import Hinted

_OF_EXERCISE = "student = ? AND course = ? AND notebook = ? AND exercise = ?"
_IN_COHORT = "student IN (SELECT student FROM members WHERE cohort = ?)"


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
