"""The order of searches, with jobs that end when the test says so."""

from queue import Queue

import pytest

from hinttutor_ext.diagnosis import entry
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.runner.job import CANCELLED, LATE, Job

ONE, OTHER = Exercise("course", "one"), Exercise("course", "other")


def failing(number):
    return f"x = [{number}][1]"


def patterns_found(classroom):
    classroom.tutor.weak_spots()  # This waits for the searches.
    return sorted(row["data"]["pattern"] for row in classroom.store.export() if row["kind"] == "diagnosed")


@pytest.fixture
def next_job(monkeypatch):
    started = Queue()

    def start(*_):
        started.put(job := Job())
        return job

    monkeypatch.setattr(entry, "start_search", start)
    return lambda: started.get(timeout=30)


def test_a_newer_attempt_cancels_the_search_and_neither_waits_for_it(classroom, work, next_job):
    classroom.tutor.submit(ONE, work(failing(1)))
    first = next_job()
    classroom.tutor.submit(ONE, work(failing(2)))
    assert first.wait(30) == CANCELLED
    next_job().finish(Diagnosis("failed", "wrong_index"))
    assert patterns_found(classroom) == ["wrong_index"]


def test_another_exercise_waits_its_turn(classroom, work, next_job):
    classroom.tutor.submit(ONE, work(failing(1)))
    first = next_job()
    classroom.tutor.submit(OTHER, work(failing(2)))
    first.finish(Diagnosis("failed", "boundary"))
    next_job().finish(Diagnosis("failed", "scope"))
    assert patterns_found(classroom) == ["boundary", "scope"]


@pytest.mark.parametrize("result", [LATE, Diagnosis("passed")])
def test_a_worker_that_is_late_or_sees_no_failure_still_leaves_a_hint(classroom, work, next_job, result):
    classroom.tutor.submit(ONE, work(failing(1)))
    next_job().finish(result)
    assert classroom.tutor.hint(ONE, "the list is too short").level == 1
    assert classroom.store.export()[1]["data"]["basis"] in ("rule", "guess")


def test_an_early_hint_uses_the_best_so_far_and_the_search_then_goes_on(
    classroom, work, next_job, monkeypatch
):
    monkeypatch.setattr("hinttutor_ext.tutor.searches.PATIENCE_SECONDS", 0)
    classroom.tutor.submit(ONE, work(failing(1)))
    first = next_job()
    first.was_cut_short = True
    first.add_hurry_callback(lambda: first.finish(Diagnosis("failed", "boundary", "guess")))
    assert classroom.tutor.hint(ONE, "the list is too short").level == 1
    next_job().finish(Diagnosis("failed", "wrong_index", "proven"))
    classroom.tutor.weak_spots()
    found = [row["data"]["pattern"] for row in classroom.store.export() if row["kind"] == "diagnosed"]
    assert found == ["boundary", "wrong_index"]


def test_an_early_hint_also_hurries_the_search_ahead_of_its_own(classroom, work, next_job, monkeypatch):
    monkeypatch.setattr("hinttutor_ext.tutor.searches.PATIENCE_SECONDS", 0)
    classroom.tutor.submit(OTHER, work(failing(1)))
    ahead = next_job()
    classroom.tutor.submit(ONE, work(failing(2)))

    def give_way():
        ahead.finish(Diagnosis("failed", "boundary"))
        own = next_job()
        own.add_hurry_callback(lambda: own.finish(Diagnosis("failed", "scope")))

    ahead.add_hurry_callback(give_way)
    assert classroom.tutor.hint(ONE, "the list is too short").level == 1
    assert patterns_found(classroom) == ["boundary", "scope"]
