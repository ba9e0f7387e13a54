"""The store's layout, step by step. A step that has been released is never edited.

The steps are plain SQL: sqlite-utils imports pandas wherever that is installed, which a cell would wait for.
"""

_EVENTS = (
    """CREATE TABLE events (
        position INTEGER PRIMARY KEY, id TEXT NOT NULL, student TEXT NOT NULL,
        course TEXT NOT NULL, notebook TEXT NOT NULL, exercise TEXT NOT NULL,
        at REAL NOT NULL, kind TEXT NOT NULL, data TEXT NOT NULL
    )""",
    "CREATE UNIQUE INDEX idx_events_id ON events (id)",
    "CREATE INDEX idx_events_student_course_notebook_exercise_kind"
    " ON events (student, course, notebook, exercise, kind)",
)

STEPS = (_EVENTS,)
