import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.tutor.events import KINDS, Held
from hinttutor_ext.tutor.refusals import Unavailable
from hinttutor_ext.tutor.store import database
from hinttutor_ext.tutor.store.log import Store

EXERCISE = Exercise("course", "q1")
WRITER = """
import sys
from pathlib import Path
from hinttutor_ext.tutor.events import Held
from hinttutor_ext.tutor.records import Exercise
from hinttutor_ext.tutor.store.log import Store

for _ in range(int(sys.argv[2])):
    with Store(Path(sys.argv[1])).writing(Exercise("course", "q1")) as log:
        count = log.history.held.count("#")
        event = log.add(Held(at=count, hypothesis="x" * 5000 + "#" * (count + 1)))
    print(event.id, flush=True)
"""


def held(text="range stops early"):
    return Held(at=0, hypothesis=text)


def sql(path, statement, *values):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement, values).fetchall()


def start_writer(path, events):
    return subprocess.Popen(
        [sys.executable, "-c", WRITER, path, str(events)], stdout=subprocess.PIPE, text=True
    )


def assert_refused(store, cause):
    before = store.path.read_bytes()
    with pytest.raises(Unavailable, match=cause) as refusal:
        store.add(EXERCISE, held("x" * 100_000))
    assert "\n" not in str(refusal.value)
    assert store.path.read_bytes() == before


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path / "new folder" / "store.sqlite")
    store.add(EXERCISE, held())
    return store


def test_a_new_store_is_private_migrated_and_safe_on_nfs(store):
    assert sql(store.path, "PRAGMA journal_mode") == [("delete",)]
    assert sql(store.path, "PRAGMA user_version") == [(database.VERSION,)]
    assert sys.platform == "win32" or store.path.stat().st_mode & 0o077 == 0
    assert [file.name for file in store.path.parent.iterdir()] == ["store.sqlite"]


def test_any_text_comes_back_as_it_went_in(store):
    event = store.add(EXERCISE, held("'; DROP TABLE events; \0 \u5faa\u73af \ud83d"))
    assert store.events(EXERCISE)[-1] == event


def test_kernels_that_create_and_write_at_once_each_see_all_earlier_events(tmp_path):
    writers = [start_writer(tmp_path / "store.sqlite", 10) for _ in range(3)]
    assert [len(writer.communicate()[0].split()) for writer in writers] == [10, 10, 10]
    assert [event.at for event in Store(tmp_path / "store.sqlite").events(EXERCISE)] == list(range(30))


def test_a_killed_kernel_loses_nothing_that_it_confirmed(store):
    writer = start_writer(store.path, 10_000)
    confirmed = {writer.stdout.readline().strip() for _ in range(20)}
    writer.kill()
    confirmed.update(writer.communicate()[0].split())
    assert confirmed <= {event.id for event in store.events(EXERCISE)}
    assert sql(store.path, "PRAGMA integrity_check") == [("ok",)]


def test_a_locked_store_is_named(store, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0.01)
    with closing(sqlite3.connect(store.path)) as other, pytest.raises(Unavailable, match="is locked"):
        other.execute("BEGIN EXCLUSIVE")
        store.add(EXERCISE, held())
    assert len(store.events(EXERCISE)) == 1


def test_a_full_disk_is_named(store, monkeypatch):
    def connect_to_full_disk(*arguments, connect=sqlite3.connect, **keywords):
        connection = connect(*arguments, **keywords)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    monkeypatch.setattr(sqlite3, "connect", connect_to_full_disk)
    assert_refused(store, "disk or your quota is full")


def test_a_read_only_store_is_named(store):
    content = bytearray(store.path.read_bytes())
    content[18] = 3  # The header's "write version". Unlike permissions, it also binds root.
    store.path.write_bytes(content)
    assert_refused(store, "is read-only")


def test_a_newer_store_is_left_alone(store):
    sql(store.path, f"PRAGMA user_version = {database.VERSION + 1}")
    assert_refused(store, "newer Hint Tutor")


def test_a_cut_off_store_is_left_alone(store):
    store.path.write_bytes(store.path.read_bytes()[:5000])
    assert_refused(store, "is damaged")


def test_another_programs_database_is_left_alone(tmp_path):
    sql(tmp_path / "other.sqlite", "CREATE TABLE marks (mark)")
    assert_refused(Store(tmp_path / "other.sqlite"), "not a Hint Tutor store")


@pytest.mark.parametrize("data", ["{", "[]", '{"hypothesis": 3}'])
def test_a_damaged_row_is_named(store, data):
    sql(store.path, "UPDATE events SET data = ?", data)
    with pytest.raises(Unavailable, match="is damaged"):
        store.events(EXERCISE)


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Unavailable, match="cannot be opened"):
        Store(tmp_path / "file" / "store.sqlite").events(EXERCISE)


def test_kinds_and_fields_of_a_later_release_are_passed_over_and_kept(store):
    sql(store.path, "UPDATE events SET data = json_set(data, '$.later', 1)")
    store.add(EXERCISE, held())
    sql(store.path, "UPDATE events SET kind = 'later' WHERE position = 2")
    assert (len(store.events(EXERCISE)), len(store.export())) == (1, 2)


def test_students_see_and_delete_only_their_own_records(store):
    other = Store(store.path, "ada")
    other.add(EXERCISE, held("a secret theory"))
    assert len(store.export()) == 1
    assert other.delete() == 1
    assert len(store.events(EXERCISE)) == 1
    assert b"secret" not in store.path.read_bytes()


def test_a_store_of_the_first_release_is_still_read(tmp_path):
    with closing(sqlite3.connect(tmp_path / "store.sqlite")) as connection:
        connection.executescript(Path(__file__).with_name("store_version_1.sql").read_text())
    store = Store(tmp_path / "store.sqlite")
    events = store.events(EXERCISE)
    assert {"ran", "diagnosed", "held", "hinted", "answered", "rated", "explained", "stated"} == {
        name for name, kind in KINDS.items() if any(isinstance(event, kind) for event in events)
    }
    copy = Store(tmp_path / "copy.sqlite")
    for event in events:
        copy.add(EXERCISE, event)
    for old, new in zip(store.export(), copy.export(), strict=True):
        assert leaves(old).items() <= leaves(new).items()


def leaves(value, path=()):
    if not isinstance(value, dict | list):
        return {path: value}
    children = value.items() if isinstance(value, dict) else enumerate(value)
    return {key: leaf for name, child in children for key, leaf in leaves(child, (*path, name)).items()}


def test_a_history_reads_each_event_once_and_follows_other_writers_and_deletion(store):
    other, before = Store(store.path), store.history(EXERCISE)
    other.add(EXERCISE, held("a later one"))
    sql(store.path, "UPDATE events SET data = 'read before' WHERE position = 1")
    assert store.history(EXERCISE).held == "a later one" != before.held
    other.delete()
    assert store.history(EXERCISE).held == ""
    other.add(EXERCISE, held("afresh"))
    assert store.history(EXERCISE).held == "afresh"
