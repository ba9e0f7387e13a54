"""The store's layout, step by step. A step that has been released is never edited.

sqlite-utils imports pandas wherever that is installed, so this module is loaded only when a step is due.
"""

import sqlite3

from sqlite_utils import Database, Migrations

migrations = Migrations("hinttutor")


@migrations()
def create_events(db: Database) -> None:
    columns = {
        "position": int,
        "id": str,
        "student": str,
        "course": str,
        "notebook": str,
        "exercise": str,
        "at": float,
        "kind": str,
        "data": str,
    }
    events = db.table("events")
    events.create(columns, pk="position", not_null=set(columns) - {"position"})
    events.create_index(["id"], unique=True)
    events.create_index(["student", "course", "notebook", "exercise", "kind"])


def migrate(connection: sqlite3.Connection) -> None:
    """Apply the steps that are due, inside the caller's transaction."""
    migrations.apply(Database(connection, execute_plugins=False))
