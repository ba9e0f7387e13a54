"""Too much, too fast, or nobody there."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import count
from threading import Event

import httpx
import msgspec
import pytest
from hub.samples import THEORY, TOTAL, total
from hub_servers import wait_until

from hinttutor_ext.cli import doctor
from hinttutor_ext.diagnosis.unproven import diagnose_without_running
from hinttutor_ext.exercises.identity import AnswerCell
from hinttutor_ext.exercises.outcome import Outcome
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hints.records import HintRequest
from hinttutor_ext.hub import callers, wire
from hinttutor_ext.hub.callers import Student
from hinttutor_ext.hub.classroom.config import free_ports
from hinttutor_ext.hub.health import Health
from hinttutor_ext.hub.sandbox import backlog, tasks
from hinttutor_ext.hub.teaching.tutor import MODEL_REQUESTS, BoundedCoach
from hinttutor_ext.runner.client import Failure
from hinttutor_ext.tutor.events import Hinted
from hinttutor_ext.tutor.records import Work
from hinttutor_ext.tutor.refusals import Unavailable
from hinttutor_ext.tutor.store.log import Store


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{", 400, "cannot read"),
        (b'{"exercise": {"course": "\xff", "name": ""}}', 400, "cannot read"),
        (b'{"x": ' + b"[" * 100_000, 400, "cannot read"),
        (b'{"exercise": {"course": 1}}', 400, "$.exercise.course"),
        (b" " * (wire.MAX_REQUEST_BYTES + 1), 413, "at most 1,048,576 bytes"),
    ],
    ids=["cut short", "not UTF-8", "deep", "wrong type", "huge"],
)
def test_a_bad_request_is_refused_with_its_cause(hub, classroom, body, status, cause):
    headers = {"Authorization": f"token {hub.token(classroom.student)}"}
    response = httpx.post(f"{hub.url}api/tutor/submit", content=body, headers=headers, timeout=60)
    assert response.status_code == status
    assert cause in response.json()["message"]


def test_too_much_code_is_refused_by_the_client_and_by_the_service(hub, classroom, work):
    source = total() + "\n#" + "x" * wire.MAX_CODE_CHARACTERS
    with pytest.raises(Unavailable, match="at most 30,000 characters"):
        classroom.tutor.submit(TOTAL, work(source))
    with pytest.raises(Unavailable, match="at most 30,000 characters"):
        classroom.tutor.identify(AnswerCell("course", "work.ipynb", None, source))


@pytest.mark.parametrize(("extra", "status"), [(0, 200), (1, 413)])
def test_the_limit_on_code_is_exact(hub, classroom, extra, status):
    cell = AnswerCell("course", "work.ipynb", None, "#" * (wire.MAX_CODE_CHARACTERS + extra))
    headers = {"Authorization": f"token {hub.token(classroom.student)}"}
    url = f"{hub.url}api/tutor/identify"
    assert httpx.post(url, content=msgspec.json.encode(cell), headers=headers).status_code == status


def test_a_token_never_goes_to_a_proxy(hub, classroom, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        proxy.setblocking(False)
        for name in "http_proxy", "all_proxy":
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        with closing(classroom.connect()) as tutor:
            assert tutor.status(TOTAL).attempts == 0
        with pytest.raises(BlockingIOError):
            proxy.accept()


def test_code_that_is_too_deep_to_parse_is_refused(classroom):
    submission = Submission((Cell("x = " + "-" * 20_000 + "1"),), observed=Outcome())
    with pytest.raises(Unavailable, match="nested too deeply"):
        classroom.tutor.submit(TOTAL, Work(submission))


def test_the_doctor_says_whether_the_service_knows_you(hub, classroom, monkeypatch):
    monkeypatch.setenv("HINTTUTOR_URL", hub.url)
    for token, state, said in (hub.token(classroom.student), "ok", "knows you"), ("old", "FAIL", "Log in"):
        monkeypatch.setenv("JUPYTERHUB_API_TOKEN", token)
        finding = doctor._service()
        assert finding.state == state
        assert said in finding.text


def test_one_student_who_floods_is_refused_and_others_are_not(hub, classroom, monkeypatch):
    now = 0
    monkeypatch.setattr(callers, "BURST", 3)
    monkeypatch.setattr(hub.service, "allowances", callers.Allowances(lambda: now))
    for _ in range(3):
        classroom.tutor.status(TOTAL)
    with pytest.raises(Unavailable, match="too many requests"):
        classroom.tutor.status(TOTAL)
    with closing(hub.tutor(hub.new_student())) as other:
        assert other.status(TOTAL).attempts == 0
    now += 1
    assert classroom.tutor.status(TOTAL).attempts == 0


def test_one_student_holds_only_a_few_threads():
    limits = callers.Allowances()
    with ExitStack() as held:
        granted = [held.enter_context(limits.spending("one")) for _ in range(callers.AT_ONCE + 1)]
    assert granted == [True] * callers.AT_ONCE + [False]


def test_in_a_burst_a_search_keeps_its_place_until_its_hint_is_asked_for(hub, work, sandbox, monkeypatch):
    released, budgets = Event(), []

    def find_fix(_, seconds):
        budgets.append(seconds)
        return released.wait(120) and Failure("released")

    health, shed_before = hub.service.health, hub.service.health.counts["shed"]
    wait_until(lambda: not health.searches)
    monkeypatch.setattr(tasks, "find_fix", find_fix)
    monkeypatch.setattr(backlog, "_THINKING_SECONDS", 1)
    tutors = [hub.service.tutor_of(Student(f"burst/{number}")) for number in range(health.slots + 30)]
    try:
        for number, tutor in enumerate(tutors, 1):
            tutor.submit(TOTAL, work(total()))
            wait_until(lambda: len(budgets) == min(number, health.slots))  # noqa: B023
        wait_until(lambda: health.searches == len(tutors))
        hub.now += 120
        assert all(isinstance(tutor.hint(TOTAL, THEORY), Hinted) for tutor in tutors[-10:])
        assert (health.counts["shed"] - shed_before, health.searches) == (10, len(tutors) - 10)
    finally:
        released.set()
    wait_until(lambda: not health.searches)
    assert (len(budgets), min(budgets) < budgets[0]) == (len(tutors) - 10, True)


def test_a_full_backlog_gives_up_its_oldest_and_starts_its_newest(monkeypatch):
    monkeypatch.setattr(backlog, "SEARCHES_PER_CORE", 2)
    waiting, searches = backlog.Backlog(1), [backlog.Search(None, None) for _ in range(3)]
    assert [waiting.add(search) for search in searches] == [None, None, searches[0]]
    assert waiting.take() is searches[2]


def test_a_full_model_queue_gives_a_template_at_once(work):
    submission, released, health = work(total()).submission, Event(), Health(0)
    request = HintRequest(submission, diagnose_without_running(submission), 1)

    class SlowModel:
        def advise(self, *_):
            return released.wait(120) and "the model's"

    coach = BoundedCoach(SlowModel(), health)
    with ThreadPoolExecutor(MODEL_REQUESTS) as pool:
        waiting = [pool.submit(coach.advise, request, None) for _ in range(MODEL_REQUESTS)]
        wait_until(lambda: health.model_requests == MODEL_REQUESTS)
        advice = coach.advise(request, None)
        released.set()
    assert (advice.hint.source, advice.trouble) == ("template", "the model is busy with other students")
    assert {each.result() for each in waiting} == {coach.advise(request, None)} == {"the model's"}


def test_a_killed_service_loses_no_confirmed_event_and_gives_no_hint_while_down(hub, work, tmp_path):
    (port,) = free_ports(1)
    process, url = hub.start_service(tmp_path, port)
    tutors = {name: hub.tutor(name, url) for name in [hub.new_student() for _ in range(4)]}
    confirmed = {name: [] for name in tutors}

    def keep_trying(name):
        with pytest.raises(Unavailable, match="does not answer"):
            for number in count():
                confirmed[name].append(tutors[name].submit(TOTAL, work(total(f"1, n - {number}"))).run.id)

    with process, ThreadPoolExecutor(len(tutors)) as pool:
        students = [pool.submit(keep_trying, name) for name in tutors]
        try:
            wait_until(lambda: min(map(len, confirmed.values())) >= 5)
        finally:
            process.kill()
    for student in students:
        student.result()
    for name, tutor in tutors.items():
        with pytest.raises(Unavailable, match="hints come only from there"):
            tutor.hint(TOTAL, THEORY)
        assert set(confirmed[name]) <= {row["id"] for row in Store(tmp_path / "store.sqlite", name).export()}
    process, _ = hub.start_service(tmp_path, port)
    with process:
        try:
            assert all(tutor.status(TOTAL).attempts >= len(confirmed[name]) for name, tutor in tutors.items())
        finally:
            process.terminate()
    assert process.returncode == 0
