"""The log of instructors who have viewed the tutor as a real student."""

from dataclasses import dataclass
from sqlite3 import Connection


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
