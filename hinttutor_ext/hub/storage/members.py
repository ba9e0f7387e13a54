"""The roll of each cohort, as the Hub gave it when each student last called."""

from sqlite3 import Connection

from hinttutor_ext.hub.callers import Caller


def enrol(connection: Connection, caller: Caller, *, shows_all_scopes: bool) -> None:
    """An instructor is on no roll. Their kernel's token lacks the scope, so their last login counts."""
    if caller.teaches:
        connection.execute("INSERT OR IGNORE INTO instructors VALUES (?)", [caller.name])
    elif shows_all_scopes:
        connection.execute("DELETE FROM instructors WHERE name = ?", [caller.name])
    connection.execute("DELETE FROM members WHERE student = ?", [caller.name])
    if not connection.execute("SELECT 1 FROM instructors WHERE name = ?", [caller.name]).fetchone():
        connection.executemany(
            "INSERT INTO members VALUES (?, ?)", [(cohort, caller.name) for cohort in caller.groups]
        )


def all_cohorts(connection: Connection) -> list[str]:
    return [cohort for (cohort,) in connection.execute("SELECT DISTINCT cohort FROM members ORDER BY 1")]


def is_member(connection: Connection, cohort: str, student: str) -> bool:
    query = "SELECT 1 FROM members WHERE cohort = ? AND student = ?"
    return connection.execute(query, [cohort, student]).fetchone() is not None


def name_on_the_hub(connection: Connection, cohort: str, typed: str) -> str:
    """The Hub puts names in lower case, unless its authenticator says otherwise."""
    return typed if is_member(connection, cohort, typed) else typed.lower()
