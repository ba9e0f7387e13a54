"""One student's events: added to, read back, exported and deleted."""

import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from jupyter_core.paths import jupyter_data_dir

from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.tutor.events import KINDS, Event, Ran
from hinttutor_ext.tutor.history import History
from hinttutor_ext.tutor.refusals import Unavailable
from hinttutor_ext.tutor.store.database import damaged, transaction

Stored = TypeVar("Stored", bound=Event)

_KIND_NAMES = {kind: name for name, kind in KINDS.items()}
_COLUMNS = ("course", "notebook", "exercise", "kind", "id", "at", "data")
OF_EXERCISE = "course = ? AND notebook = ? AND exercise = ?"
# With the kinds named, the index leads straight to the later rows.
_LATER = f"{OF_EXERCISE} AND kind IN ({', '.join(map(repr, KINDS))}) AND position > ?"
_HISTORIES_KEPT = 4


def store_path(folder: str = "") -> Path:
    """A chosen folder's parent has to be there: making it would put the store under an unmounted drive."""
    if folder and not os.path.isdir(parent := Path(folder).parent):  # noqa: PTH112 (`Path` can raise)
        raise Unavailable(
            f"The store cannot be in {folder}, as there is no folder {parent}."
            " Mount its drive, or change HintTutor.store_folder."
        )
    return Path(folder or Path(jupyter_data_dir(), "hinttutor"), "store.sqlite")


def key_of(exercise: Exercise) -> tuple[str, ...]:
    return exercise.course, exercise.notebook, exercise.name


class Log:
    """The events of one exercise, which nobody else can add to while this is open."""

    def __init__(self, history: History) -> None:
        self.history = history
        self.added: list[Event] = []

    def add(self, event: Stored) -> Stored:
        self.history = self.history.extended([event])
        self.added.append(event)
        return event


class Store:
    """On the student's own machine, `student` is empty."""

    def __init__(self, path: Path, student: str = "") -> None:
        self.path, self._student = path, student
        self._folded: dict[Exercise, tuple[str, History]] = {}
        """The latest histories, each with its last event's id. Threads share it, so it is only replaced."""

    @contextmanager
    def writing(self, exercise: Exercise) -> Iterator[Log]:
        """What is added to the log is on disk when the block ends."""
        with transaction(self.path, writes=True) as connection:
            log = Log(self._history(connection, exercise))
            yield log
            self._save(connection, exercise, log)

    def add(self, exercise: Exercise, event: Stored) -> Stored:
        with self.writing(exercise) as log:
            return log.add(event)

    def events(self, exercise: Exercise) -> list[Event]:
        with transaction(self.path, writes=False) as connection:
            return [event for _, event in self._read(connection, OF_EXERCISE, *key_of(exercise))]

    def history(self, exercise: Exercise) -> History:
        with transaction(self.path, writes=False) as connection:
            return self._history(connection, exercise)

    def last_runs(self, course: str) -> dict[Exercise, Ran]:
        """Of each exercise in the course, the latest first."""
        latest = "SELECT max(position) FROM events WHERE student = ? AND course = ? AND kind = 'ran'"
        with transaction(self.path, writes=False) as connection:
            found = self._read(
                connection, f"position IN ({latest} GROUP BY notebook, exercise)", self._student, course
            )
        return {exercise: event for exercise, event in reversed(found) if isinstance(event, Ran)}

    def everything(self) -> dict[Exercise, list[Event]]:
        events = defaultdict(list)
        with transaction(self.path, writes=False) as connection:
            for exercise, event in self._read(connection):
                events[exercise].append(event)
        return events

    def export(self) -> list[dict[str, Any]]:
        """Every row, those of kinds that this release does not know included."""
        with transaction(self.path, writes=False) as connection:
            return self._rows(connection)

    def delete(self) -> int:
        """Returns how many events there were. Their bytes are overwritten."""
        with transaction(self.path, writes=True) as connection:
            connection.execute("PRAGMA secure_delete = ON")
            return connection.execute("DELETE FROM events WHERE student = ?", [self._student]).rowcount

    def _save(self, connection: sqlite3.Connection, exercise: Exercise, log: Log) -> None:
        for event in log.added:
            data = msgspec.to_builtins(event)
            values = _KIND_NAMES[type(event)], data.pop("id"), data.pop("at"), json.dumps(data)
            query = f"INSERT INTO events (student, {', '.join(_COLUMNS)}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
            connection.execute(query, (self._student, *key_of(exercise), *values))

    def _history(self, connection: sqlite3.Connection, exercise: Exercise) -> History:
        """Reads only what has been added since the last time, unless the events have been deleted."""
        last_id, history = self._folded.get(exercise, ("", History(())))
        last = connection.execute("SELECT position FROM events WHERE id = ?", [last_id]).fetchone()
        position, history = (last[0], history) if last else (0, History(()))
        events = [event for _, event in self._read(connection, _LATER, *key_of(exercise), position)]
        history = history.extended(events)
        others = [pair for pair in self._folded.items() if pair[0] != exercise][-_HISTORIES_KEPT:]
        self._folded = dict([*others, (exercise, (events[-1].id if events else last_id, history))])
        return history

    def _read(
        self, connection: sqlite3.Connection, where: str = "1", *values: str | int
    ) -> list[tuple[Exercise, Event]]:
        try:
            return [
                (
                    Exercise(row["course"], row["exercise"], row["notebook"]),
                    msgspec.convert({**row["data"], "id": row["id"], "at": row["at"]}, KINDS[row["kind"]]),
                )
                for row in self._rows(connection, where, *values)
                if row["kind"] in KINDS
            ]
        except (msgspec.ValidationError, TypeError) as error:
            raise damaged(self.path) from error

    def _rows(
        self, connection: sqlite3.Connection, where: str = "1", *values: str | int
    ) -> list[dict[str, Any]]:
        query = f"SELECT {', '.join(_COLUMNS)} FROM events WHERE student = ? AND {where} ORDER BY position"
        rows = connection.execute(query, (self._student, *values))
        try:
            return [dict(zip(_COLUMNS, (*row, json.loads(data)), strict=True)) for *row, data in rows]
        except ValueError as error:
            raise damaged(self.path) from error
