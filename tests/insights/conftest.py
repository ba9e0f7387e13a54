from contextlib import closing

import pytest
from class_records import work_on

from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.hub.callers import Caller
from hinttutor_ext.hub.insights.records import PROGRESS
from hinttutor_ext.hub.insights.summaries import prepare_summaries, work_of
from hinttutor_ext.hub.storage.cohorts import enrol
from hinttutor_ext.hub.storage.database import Database
from hinttutor_ext.hub.storage.students import StudentStore


class Class:
    def __init__(self, database):
        self.database = database

    def does(self, students, exercise, cohort="red", course="intro", **work):
        """Each letter of `students` is one of them."""
        for student in students:
            with self.database.writing() as connection:
                enrol(connection, Caller(student, (cohort,)), shows_all_scopes=True)
            with StudentStore(self.database, student).writing(Exercise(course, exercise)) as log:
                for event in work_on(**work):
                    log.add(event)

    def work(self, column=PROGRESS, cohort="red"):
        with self.database.reading() as connection:
            return work_of(connection, cohort, column)


@pytest.fixture
def class_(tmp_path):
    with closing(Database(tmp_path / "store.sqlite")) as database:
        with database.writing() as connection:
            prepare_summaries(connection)
        yield Class(database)
