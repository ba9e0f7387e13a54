"""Opens and migrates the service's file, and lets its many threads write in turn."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from threading import Lock

import sqlite_utils

from hinttutor_ext.tutor.refusals import Unavailable
from hinttutor_ext.tutor.store.database import transaction

migrations = sqlite_utils.Migrations("hinttutor-hub")
STEPS = 1
"""How many there are."""

_CLASS_TABLES = """
CREATE TABLE members (
    cohort TEXT NOT NULL, student TEXT NOT NULL,
    PRIMARY KEY (cohort, student)
) WITHOUT ROWID;
CREATE INDEX members_by_student ON members (student);

CREATE TABLE instructors (name TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE overrides (
    cohort TEXT NOT NULL, course TEXT NOT NULL, exercise TEXT NOT NULL,
    struggle_minutes REAL, exam INTEGER,
    PRIMARY KEY (cohort, course, exercise)
) WITHOUT ROWID;

CREATE TABLE exemptions (
    cohort TEXT NOT NULL, student TEXT NOT NULL,
    PRIMARY KEY (cohort, student)
) WITHOUT ROWID;

CREATE TABLE questions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, student TEXT NOT NULL,
    course TEXT NOT NULL, notebook TEXT NOT NULL, exercise TEXT NOT NULL,
    at REAL NOT NULL, handed TEXT NOT NULL,
    reply TEXT, replied_by TEXT, replied_at REAL
);
CREATE INDEX questions_by_exercise ON questions (student, course, notebook, exercise);

CREATE TABLE views (student TEXT NOT NULL, instructor TEXT NOT NULL, at REAL NOT NULL);
CREATE INDEX views_by_student ON views (student);

CREATE TABLE receipts (
    student TEXT NOT NULL, request TEXT NOT NULL, event TEXT NOT NULL,
    PRIMARY KEY (student, request)
) WITHOUT ROWID
"""


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.write_turn = Lock()
        """SQLite's own waiting is a sleep and a retry, under which a writer in a crowd can starve."""
        with self.writing() as connection:
            self._migrate(sqlite_utils.Database(connection, execute_plugins=False))
            # SQLite opens a file that is read-only without a word, and objects at the first real write.
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            connection.execute(f"PRAGMA user_version = {version:d}")
        # With a write-ahead log a page never holds up a student. The log lasts while a connection is open.
        self._keeper = sqlite3.connect(path, check_same_thread=False)
        self._keeper.execute("PRAGMA journal_mode = WAL")
        self._keeper.execute("SELECT count(*) FROM members").fetchall()

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        return transaction(self.path, writes=False)

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """What is written is on disk when the block ends."""
        with self.write_turn, transaction(self.path, writes=True) as connection:
            yield connection

    def empty_log(self) -> None:
        """The write-ahead log still holds the bytes of rows that have been deleted."""
        with self.write_turn:
            self._keeper.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    def close(self) -> None:
        self._keeper.close()

    def _migrate(self, db: sqlite_utils.Database) -> None:
        migrations.apply(db)
        if len(migrations.applied(db)) > STEPS:
            raise Unavailable(f"The store {self.path} was written by a newer Hint Tutor. Upgrade to use it.")


@migrations()
def create_class_tables(db: sqlite_utils.Database) -> None:
    for statement in _CLASS_TABLES.split(";"):  # `executescript` would commit the transaction.
        db.execute(statement)
