"""What the service decides, whatever a kernel says."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import msgspec
import pytest
from hub.samples import SECRET, THEORY, TOTAL, total, write_exercise

from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.identity import AnswerCell, Exercise
from hinttutor_ext.hub import wire
from hinttutor_ext.hub.storage.cohorts import Override, set_exempt, set_override
from hinttutor_ext.tutor.events import Hinted
from hinttutor_ext.tutor.refusals import KeepTrying, NotNow, Unavailable


def override(classroom, *scope, **settings):
    with classroom.hub.service.database.writing() as connection:
        set_override(connection, Override(classroom.cohort, *scope, **settings))


def test_timers_and_exemptions_hold_at_once(classroom, work):
    write_exercise(classroom.folder, struggle_minutes=5)
    assert classroom.tutor.submit(TOTAL, work(total())).seconds_left == 300
    override(classroom, "course", "total", struggle_minutes=1)
    override(classroom, struggle_minutes=10)
    override(classroom, "course", "another", struggle_minutes=20)
    assert classroom.tutor.hint(TOTAL, THEORY) == KeepTrying(60)
    with classroom.hub.service.database.writing() as connection:
        set_exempt(connection, classroom.cohort, classroom.student, exempt=True)
    assert classroom.tutor.hint(TOTAL, "").hypothesis == THEORY


def test_an_exam_covers_its_course_and_its_cohort_only(hub, classroom, work):
    override(classroom, "course", exam=True)
    override(classroom, "course", "total", exam=False)
    for course, is_exam in ("course", True), ("copies/course/week 1", True), ("course 2", False):
        assert classroom.tutor.submit(Exercise(course, "total"), work(total())).exam == is_exam
    assert classroom.tutor.hint(TOTAL, THEORY) == NotNow("exam")
    with closing(hub.tutor(hub.new_student("red"))) as other:
        assert not other.status(TOTAL).exam


def test_a_course_has_one_name_wherever_a_student_keeps_it(classroom, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    write_exercise(classroom.folder)

    def course_of(folder, name="total"):
        return classroom.tutor.identify(
            AnswerCell(str(tmp_path / folder), "work.ipynb", name, "")
        ).exercise.course

    assert {course_of("course"), course_of("uni/course"), course_of("uni/course/week1")} == {"course"}
    assert course_of("uni/course/week1", "q1") == "course/week1"
    assert (course_of("own/things"), course_of("")) == ("own/things", "~")


def test_a_path_cannot_lead_to_another_cohorts_course(classroom, work, sandbox):
    write_exercise(classroom.folder.parents[1] / "elsewhere" / "course", struggle_minutes=7)
    for path in "../elsewhere/course", "course/../../elsewhere/course":
        assert classroom.tutor.submit(Exercise(path, "total"), work(total())).seconds_left == 0


def test_a_mistake_in_an_answer_key_is_not_quoted(classroom, work):
    write_exercise(classroom.folder)
    (classroom.folder / "instructor-only/total.toml").write_text(f"{SECRET} = 1")
    with pytest.raises(Unavailable, match=r"^This exercise's file has a mistake. Tell your instructor.$"):
        classroom.tutor.submit(TOTAL, work(total()))


def test_a_retried_request_counts_once(hub, classroom, work):
    token = hub.token(classroom.student)

    def send(name, argument, request):
        headers = {"Authorization": f"token {token}", wire.REQUEST_HEADER: request}
        body = msgspec.json.encode(argument)
        return httpx.post(f"{hub.url}api/tutor/{name}", content=body, headers=headers, timeout=60).json()

    first = wire.Run(TOTAL, work(total("n")).submission)
    send("submit", first, "first")
    classroom.tutor.submit(TOTAL, work(total()))
    send("submit", first, "first")
    with ThreadPoolExecutor() as pool:
        hints = list(pool.map(lambda _: send("hint", wire.Said(TOTAL, THEORY), "second"), range(3)))
    hub.service.dismiss(classroom.student)
    assert hints == [send("hint", wire.Said(TOTAL, THEORY), "second")] * 3
    assert hints[0]["kind"] == "Hinted"
    kinds = [row["kind"] for row in classroom.store.export()]
    assert (kinds.count("ran"), kinds.count("hinted")) == (2, 1)


def test_a_kernel_needs_no_new_run_after_the_service_restarts(hub, classroom, work):
    classroom.tutor.submit(TOTAL, work(total()))
    hub.service.dismiss(classroom.student)
    assert isinstance(classroom.tutor.hint(TOTAL, THEORY), Hinted)
    assert classroom.tutor.status(TOTAL).attempts == 1


def test_a_worker_that_reports_its_own_pattern_is_not_believed(classroom, work):
    tutor = classroom.hub.service.tutor_of(classroom.as_student)
    run = tutor.submit(TOTAL, work(total()), is_live=True).run
    tutor.take_report(TOTAL, run.id, Diagnosis("failed", "<b>read me</b>", "proven"))
    assert tutor.weak_spots()
    assert "read me" not in repr(classroom.store.export())
