"""Every route, tried by each kind of caller through the Hub's proxy."""

import re
from contextlib import closing

import httpx
import msgspec
import pytest
from hub.samples import THEORY, total

from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.hub import wire
from hinttutor_ext.hub.pages.base import CohortPage
from hinttutor_ext.hub.web.api import CALLS
from hinttutor_ext.hub.web.serving import ROUTES

PRIVATE = Exercise("private course", "total")
BODY = msgspec.to_builtins(wire.Said(PRIVATE, "is it the start?")) | {
    "helpful": True,
    "run": "",
    "diagnosis": {"status": "failed"},
    "submission": {"cells": [{"source": "pass"}], "observed": {}},
    **msgspec.to_builtins(wire.CellToIdentify(PRIVATE.course, "-", None, "pass")),
}


def requests(wanted=lambda pattern, handler: True):
    for pattern, handler in ROUTES:
        if pattern in ("alive", "oauth_callback") or not wanted(pattern, handler):
            continue
        paths = [f"api/tutor/{name}" for name in CALLS] if pattern.startswith("api/tutor") else [pattern]
        methods = {name for kind in handler.__mro__ if "hinttutor" in kind.__module__ for name in vars(kind)}
        for path in paths:
            for method in sorted(methods & {"get", "post", "put", "patch", "delete"}):
                yield method.upper(), re.sub(r"\(.*?\)", "red", path)


EVERY = list(requests())
FOR_INSTRUCTORS = list(
    requests(lambda pattern, handler: issubclass(handler, CohortPage) or "cohorts" in pattern)
)
FOR_KERNELS = list(requests(lambda pattern, _: pattern.startswith("api/")))


def with_token(hub, token):
    return httpx.Client(base_url=hub.url, headers={"Authorization": f"token {token}"}, timeout=60)


@pytest.fixture(scope="module")
def owner(hub, work):
    """A student of the red cohort who has something to keep private."""
    name = hub.new_student("red")
    with closing(hub.tutor(name)) as tutor:
        tutor.submit(PRIVATE, work(total()))
        tutor.hint(PRIVATE, THEORY)
        tutor.weak_spots()
    return name


def test_the_walk_finds_the_routes():
    assert ("POST", "api/tutor/hint") in FOR_KERNELS
    assert ("GET", "cohorts/red/class") in FOR_INSTRUCTORS


def test_the_liveness_check_says_nothing_more(hub):
    response = httpx.get(f"{hub.url}alive")
    assert (response.status_code, response.content) == (204, b"")


@pytest.mark.parametrize("token", ["", "token made-up"])
def test_a_stranger_is_refused_or_sent_to_log_in(hub, owner, token):
    for method, path in EVERY:
        response = httpx.request(
            method, hub.url + path, params={"user": owner}, headers={"Authorization": token}
        )
        sent_to_login = response.headers.get("Location", "").startswith("/hub/api/oauth2/authorize")
        assert response.status_code == 403 or (sent_to_login and not response.content), (method, path)


def test_a_token_that_is_not_for_this_service_is_refused(hub, owner):
    for token in hub.token(owner, ["read:users:name!user"]), hub.environment["JUPYTERHUB_API_TOKEN"]:
        with with_token(hub, token) as client:
            assert {client.request(method, path).status_code for method, path in EVERY} == {403}


def test_only_a_cohorts_instructor_reaches_its_pages(hub, owner):
    for name in owner, hub.new_student("blue"), "blue-teacher":
        with with_token(hub, hub.token(name, ["inherit"])) as client:
            assert {client.request(method, path).status_code for method, path in FOR_INSTRUCTORS} == {403}
    with with_token(hub, hub.token("red-teacher", ["inherit"])) as client:
        assert client.get("cohorts/red/class").status_code == 200


@pytest.mark.parametrize("other", ["a classmate", "red-teacher", "blue-teacher"])
def test_nobody_else_reads_or_changes_a_students_records(hub, owner, other):
    before = hub.service.store_of(owner).records()
    assert THEORY in repr(before)
    name = hub.new_student("red") if other == "a classmate" else other
    naming_the_owner = dict.fromkeys(("user", "student", "name"), owner)
    with with_token(hub, hub.token(name, ["inherit"])) as client:
        for method, path in FOR_KERNELS:
            body = "null" if path.endswith("weak_spots") else msgspec.json.encode(naming_the_owner | BODY)
            response = client.request(method, path, params=naming_the_owner, content=body)
            # An instructor is in no cohort, and so has no TA.
            refused = path.endswith("ask_ta") and other != "a classmate"
            assert response.status_code == (409 if refused else 200), (path, response.text)
            assert ("you have no TA" in response.text) == refused
            assert THEORY not in response.text
            assert "found += i" not in response.text
    assert hub.service.store_of(owner).records() == before


def test_a_question_to_a_ta_is_the_callers_own_whoever_it_names(hub, owner, work):
    classmate = hub.new_student("red")
    naming_the_owner = dict.fromkeys(("user", "student", "name"), owner)
    with closing(hub.tutor(classmate)) as tutor, with_token(hub, hub.token(classmate)) as client:

        def ask():
            return client.post("api/tutor/ask_ta", params=naming_the_owner, json=naming_the_owner | BODY)

        too_early = ask()
        assert (too_early.status_code, "Run the exercise first" in too_early.text) == (409, True)
        tutor.submit(PRIVATE, work("mine = [][0]"))
        assert ask().status_code == 200
        (question,) = client.get("api/records").json()["questions"]
        client.delete("api/records").raise_for_status()  # Other tests read this cohort's queue.
    assert (question["student"], question["handed"]["hints"]) == (classmate, [])
    assert [cell["source"] for cell in question["handed"]["cells"]] == ["mine = [][0]"]
    with with_token(hub, hub.token(owner)) as client:
        assert client.get("api/records").json()["questions"] == []


def test_a_cookie_alone_changes_nothing(hub, owner):
    with closing(hub.log_in(owner)) as student, closing(hub.log_in("red-teacher")) as instructor:
        assert THEORY in student.get("api/records").text
        for browser in student, instructor:
            assert {
                browser.request(method, path).status_code for method, path in EVERY if method != "GET"
            } == {403}


def test_an_instructor_in_their_own_cohorts_group_is_on_no_roll(hub):
    hub.api.post("groups/blue/users", json={"users": ["blue-teacher"]}).raise_for_status()
    hub.log_in("blue-teacher").close()
    with closing(hub.tutor("blue-teacher")) as tutor:
        assert tutor.status(PRIVATE).referral
    with hub.service.database.reading() as connection:
        assert not connection.execute("SELECT * FROM members WHERE student = 'blue-teacher'").fetchall()
