"""Opens the store's file for one transaction, and names whatever goes wrong."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path

from hinttutor_ext.tutor.refusals import Unavailable
from hinttutor_ext.tutor.store.migrations import STEPS

APPLICATION_ID = int.from_bytes(b"HINT")
VERSION = len(STEPS)
"""How many migrations there are. It is kept in the file's `user_version`."""
LOCK_WAIT_SECONDS = 3.0

_LOCKED = "is locked by another program. Close that program, or try again in a moment"
_FULL = "cannot grow: the disk or your quota is full. Free some space"
_MAKE_WRITABLE = (
    "Give this account the right to write to the file and its folder."
    " In a notebook, `%config HintTutor.store_folder = 'FOLDER'` starts one elsewhere"
)
_READ_ONLY = f"is read-only. {_MAKE_WRITABLE}"
_DAMAGED = "is damaged, or is not a Hint Tutor store. Move it aside to start afresh"
_NEWER = "was written by a newer Hint Tutor. Upgrade hinttutor-ext to use it"
_SQLITE_TROUBLES = {
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_LOCKED: _LOCKED,
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: "could not be read or written. The disk or your quota may be full",
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: f"cannot be opened. {_MAKE_WRITABLE}",
}
_SYSTEM_TROUBLES = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EROFS: _READ_ONLY,
    errno.EACCES: _READ_ONLY,
    errno.EPERM: _READ_ONLY,
}


def damaged(path: Path) -> Unavailable:
    return _trouble(path, _DAMAGED)


@contextmanager
def transaction(path: Path, *, writes: bool) -> Iterator[sqlite3.Connection]:
    """No connection outlives its transaction, and the journal is the default one: NFS needs both."""
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
        with closing(sqlite3.connect(path, timeout=LOCK_WAIT_SECONDS, isolation_level=None)) as connection:
            if _version(path, connection) < VERSION:
                _upgrade(path, connection)
            # A writer that took its lock only after reading would fail at once where another was writing.
            connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield connection
            connection.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        raise _trouble(path, _SQLITE_TROUBLES.get(primary_code, _DAMAGED)) from error
    except OSError as error:
        cause = _SYSTEM_TROUBLES.get(error.errno or 0, f"cannot be opened: {error.strerror}")
        raise _trouble(path, cause) from error


def _version(path: Path, connection: sqlite3.Connection) -> int:
    owner, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if owner != APPLICATION_ID and (owner or version or tables):
        raise damaged(path)
    if version > VERSION:
        raise _trouble(path, _NEWER)
    return int(version)


def _upgrade(path: Path, connection: sqlite3.Connection) -> None:
    connection.execute("BEGIN IMMEDIATE")
    if (version := _version(path, connection)) < VERSION:  # Another kernel may have got there first.
        for statement in chain.from_iterable(STEPS[version:]):
            connection.execute(statement)
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {VERSION}")
    connection.execute("COMMIT")


def _trouble(path: Path, cause: str) -> Unavailable:
    return Unavailable(f"The store {path} {cause}.")
