"""Asking a TA, exporting and deleting."""

import json
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner
from hub.samples import THEORY, TOTAL, total

from hinttutor_ext.cli.data import command
from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.hub.storage.database import Database
from hinttutor_ext.hub.storage.students import reply_to, waiting_in
from hinttutor_ext.tutor.records import Referral
from hinttutor_ext.tutor.refusals import Unavailable


def test_a_ta_gets_one_exercise_and_the_student_gets_the_reply(hub, classroom, work):
    with pytest.raises(Unavailable, match="Run the exercise first"):
        classroom.tutor.ask_ta(TOTAL, "")
    classroom.tutor.submit(Exercise("course", "another"), work("unshared = [][0]"))
    assert classroom.tutor.submit(TOTAL, work(total())).referral == Referral()
    classroom.tutor.hint(TOTAL, THEORY)
    classroom.tutor.ask_ta(TOTAL, "help")
    assert classroom.tutor.ask_ta(TOTAL, "still <b>stuck</b>").referral.is_waiting
    with hub.service.database.writing() as connection:
        (question,) = waiting_in(connection, classroom.cohort)
        assert question not in waiting_in(connection, "blue")
        assert not reply_to(connection, "blue", question.id, "not mine", "blue-teacher", hub.now)
        assert reply_to(connection, classroom.cohort, question.id, "Try n = 1.", "ta", hub.now)
    handed = question.handed
    assert (handed.note, handed.cells[0].source, handed.hints[0].hypothesis) == (
        "still <b>stuck</b>",
        total(),
        THEORY,
    )
    assert classroom.tutor.status(TOTAL).referral == Referral(False, "Try n = 1.", "ta")


def test_a_student_in_no_cohort_has_a_tutor_but_no_ta(hub, work):
    with closing(hub.tutor(hub.new_student(None))) as tutor:
        status = tutor.submit(TOTAL, work(total()))
    assert (status.seconds_left, status.referral) == (120, None)


def test_the_data_command_exports_and_deletes_what_the_service_holds(hub, classroom, work, tmp_path):
    words = "my zebra theory about the range"
    classroom.tutor.submit(TOTAL, work(total()))
    classroom.tutor.hint(TOTAL, words)
    classroom.tutor.ask_ta(TOTAL, words)
    environment = {
        "HINTTUTOR_URL": hub.url,
        "JUPYTERHUB_API_TOKEN": hub.token(classroom.student),
        "JUPYTER_DATA_DIR": str(tmp_path),
    }

    def data(*arguments):
        return CliRunner(env=environment).invoke(command, arguments).output

    def is_on_disk():
        return any(
            b"zebra" in file.read_bytes() for file in hub.service.settings.folder.glob("store.sqlite*")
        )

    exported = json.loads(data("export"))
    assert [event["kind"] for event in exported["events"]] == ["ran", "diagnosed", "hinted"]
    assert exported["questions"][0]["handed"]["note"] == words
    assert is_on_disk()
    assert "Deleted 4 records from the class's service" in data("delete", "--yes")
    assert json.loads(data("export")) == {"events": [], "questions": [], "views": []}
    assert not is_on_disk()


def test_a_store_from_a_later_release_is_refused(tmp_path):
    Database(tmp_path / "store.sqlite").close()
    with closing(sqlite3.connect(tmp_path / "store.sqlite")) as connection, connection:
        connection.execute(
            "INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('hinttutor-hub', 'later')"
        )
    with pytest.raises(Unavailable, match="newer Hint Tutor"):
        Database(tmp_path / "store.sqlite")
