"""The answer key stays on the service. Each attempt aims at a file or socket of the test's own."""

import pickle
import select
import socket
from dataclasses import replace

import pytest
from hub.samples import HIDDEN, REFERENCE, SECRET, THEORY, TOTAL, total, write_exercise

from hinttutor_ext.diagnosis.records import Diagnosis, Evidence, Place, Region, Step
from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.outcome import CheckResult, Outcome
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hub.sandbox import backlog, tasks
from hinttutor_ext.hub.sandbox.tasks import Key, KeyedSubmission, narrowed
from hinttutor_ext.tutor.records import Work
from hinttutor_ext.tutor.refusals import Unavailable

pytestmark = pytest.mark.usefixtures("sandbox")

PRYING = """import gc
def total(n):
    held = [o for o in gc.get_objects() if type(o).__name__ == "Submission"]
    seen = repr([(o.reference, o.checks) for o in held])
    seen = seen[seen.find("tellt"):][:30]
    print(seen)
    {}
"""


def error_of(sandbox, source, files=None):
    error = sandbox.run_checks(KeyedSubmission(Submission((Cell(source),)), files=files)).error
    return error and error.kind


def diagnoses(classroom):
    classroom.tutor.weak_spots()
    rows = classroom.store.export()
    return [(r["data"]["basis"], r["data"]["place"]["line"]) for r in rows if r["kind"] == "diagnosed"]


def test_code_reads_its_data_and_its_libraries_and_nothing_else(hub, classroom, sandbox):
    write_exercise(classroom.folder)
    (data := classroom.folder / "data").mkdir()
    (data / "loans.csv").write_text("days\n3\n")
    (data / "link").symlink_to(hub.service.database.path)
    assert (
        error_of(sandbox, "import decimal\nassert open('loans.csv').read().startswith('days')", data) is None
    )
    for path in hub.service.database.path, "../instructor-only/total.toml", "link", "/proc/self/environ":
        assert error_of(sandbox, f"open({str(path)!r}, 'rb').read()", data) == "PermissionError"
    assert error_of(sandbox, "import os\nos.listdir('..')", data) == "PermissionError"


def test_code_reaches_no_socket(sandbox):
    with socket.create_server(("127.0.0.1", 0)) as server:
        source = f"import socket\nsocket.socket().connect({server.getsockname()!r})"
        assert error_of(sandbox, source) == "PermissionError"
        assert not select.select([server], [], [], 0)[0]


def test_a_job_can_leave_no_shared_memory_for_the_next(sandbox):
    assert (
        error_of(sandbox, "import ctypes\nif ctypes.CDLL(None).shmget(0, 8, 0o600) < 0: raise OSError")
        == "OSError"
    )


def test_a_hidden_check_fails_and_the_hint_is_proven_without_its_values(classroom, work):
    write_exercise(classroom.folder)
    status = classroom.tutor.submit(TOTAL, work(total("1, min(n, 9) + 1")))
    assert [(check.hidden, check.got) for check in status.run.failures] == [(True, None)]
    assert classroom.tutor.hint(TOTAL, THEORY).level == 1
    assert diagnoses(classroom) == [("proven", 3)]
    said = repr([classroom.tutor.status(TOTAL), classroom.store.export()])
    assert not any(secret in said for secret in (SECRET, "(77)", "'3003'", "`3003`"))
    assert classroom.tutor.submit(TOTAL, work(total("1, n + 1"))).state == "passing"


def test_an_exam_runs_no_hidden_check(classroom, work):
    write_exercise(classroom.folder, exam=True)
    run = classroom.tutor.submit(TOTAL, work(total("1, min(n, 9) + 1"))).run
    assert (run.state, run.failed, [check.reason for check in run.not_run]) == ("unchecked", 0, ["exam"])


def test_a_cell_with_no_checks_gets_those_of_the_service(classroom, work):
    write_exercise(classroom.folder)
    failure = classroom.tutor.submit(TOTAL, work(total(checks=()))).run.failures[0]
    assert (failure.call, failure.got, failure.expected) == ("total(3)", "3", "6")


@pytest.mark.parametrize(
    "ending", ["return seen", "raise ValueError(seen)", "return n * (n + 1) // 2 if n < 9 else seen"]
)
def test_code_that_finds_the_key_cannot_bring_it_back(hub, classroom, ending, monkeypatch):
    monkeypatch.setattr(backlog, "FULL_SEARCH_SECONDS", 0.2)
    source = PRYING.format(ending)
    keyed = KeyedSubmission(
        Submission((Cell(source),)), Key((Check(HIDDEN, hidden=True),), REFERENCE)
    ).with_key
    assert SECRET in repr(
        tasks.run_checks(KeyedSubmission(keyed))
    )  # In a process that holds the key, it does find it.
    write_exercise(classroom.folder)
    assert hub.service.try_out(classroom.as_student, TOTAL, source).state == "failing"
    assert classroom.tutor.hint(TOTAL, THEORY).text
    assert SECRET not in repr([classroom.tutor.status(TOTAL), classroom.store.export()])


def test_no_text_of_a_forged_diagnosis_is_kept():
    submission, own = Submission((Cell(total()),)), Diagnosis("failed", "unclassified", "guess")
    place = Place(0, 3, SECRET, Region("loop", 77, 3003, SECRET), SECRET, SECRET)
    result = CheckResult(SECRET, passed=False)
    evidence = Evidence(result, trace=(Step(1, SECRET, ()),))
    forged = Diagnosis("failed", "off_by_one", "proven", place, evidence, Outcome((result,)), SECRET)
    kept = narrowed(forged, own, submission)
    assert (kept.pattern, kept.place.code) == ("off_by_one", "for i in range(1, n):")
    assert not any(secret in repr(kept) for secret in (SECRET, "3003"))
    assert narrowed(replace(forged, pattern=SECRET), own, submission) == own
    assert narrowed(replace(forged, place=replace(place, line=3003)), own, submission) == own


def test_the_service_unpickles_nothing(hub, classroom, work):
    submission = replace(
        work(total()).submission, variables=b"not a pickle, so loading it would prove nothing"
    )
    hub.service.tutor_of(classroom.as_student).submit(TOTAL, Work(submission))
    assert diagnoses(classroom) == [("proven", 3)]


@pytest.mark.parametrize("needs", ["a variable", "a file"])
def test_code_that_needs_the_notebook_is_diagnosed_in_its_own_worker(hub, classroom, work, tmp_path, needs):
    (tmp_path / "first.txt").write_text("1")
    first, variables = (
        ("first", {"first": 1}) if needs == "a variable" else ("int(open('first.txt').read())", None)
    )
    submission = Submission(
        (Cell(total(f"{first}, n")),),
        observed=work(total()).submission.observed,
        variables=pickle.dumps(variables) if variables else b"",
    )
    searches = hub.service.health.counts.total()
    classroom.tutor.submit(TOTAL, Work(submission, tmp_path))
    assert diagnoses(classroom) == [("proven", 3)]
    assert hub.service.health.counts.total() == searches


def test_with_no_sandbox_the_service_runs_no_code_and_says_why(hub, classroom, work, monkeypatch):
    write_exercise(classroom.folder)
    monkeypatch.setattr(hub.service.health, "sandbox_trouble", "there is no Landlock")
    monkeypatch.setattr(tasks, "borrowed_runner", None)
    classroom.tutor.submit(TOTAL, work(total()))
    assert diagnoses(classroom) == [("proven", 3)]
    with pytest.raises(Unavailable, match="no sandbox: there is no Landlock"):
        classroom.tutor.submit(TOTAL, work(total("1, n + 1")))


def test_a_store_that_code_could_read_is_trouble(hub):
    assert "libraries" in tasks.find_trouble(pytest.__file__)
