"""The tables that a class adds to the store, step by step. A step that has been released is never edited."""

from sqlite_utils import Database, Migrations

migrations = Migrations("hinttutor-hub")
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


@migrations()
def create_class_tables(db: Database) -> None:
    for statement in _CLASS_TABLES.split(";"):  # `executescript` would commit the transaction.
        db.execute(statement)
