"""Two small cohorts on the real Hub. Each test starts with them as they are written here."""

import shutil
from contextlib import ExitStack, closing
from dataclasses import replace
from html import unescape
from re import DOTALL, sub

import pytest
from class_records import work_on
from hub_servers import xsrf_in

from hinttutor_ext.exercises.identity import Exercise

MARKUP = '<img src="x" onerror="document.title=1"><script>document.title=1</script>'
WRONG = ["total should start at 1", "maybe total starts wrong", f"total starts wrong {MARKUP}"]


class Person:
    """Someone who has logged in, and fills in forms as a browser would."""

    def __init__(self, name, client):
        self.name, self.client = name, client

    def get(self, path):
        return self.client.get(path, follow_redirects=True)

    def reads(self, path):
        return self.words_of(self.get(path).raise_for_status())

    def posts(self, path, files=None, **fields):
        fields["_xsrf"] = xsrf_in(self.get("me"))
        return self.client.post(path, data=fields, files=files, follow_redirects=True)

    @staticmethod
    def words_of(response):
        text = sub(r"<style>.*?</style>|</?(?:code|q)>", "", response.text, flags=DOTALL)
        return " ".join(unescape(sub(r"<[^>]*>", " ", text)).split())


class School:
    markup = MARKUP

    def __init__(self, hub, clients):
        self.hub = hub
        self.red = [hub.new_student("red") for _ in range(8)]
        self.blue = [hub.new_student("blue") for _ in range(3)]
        self.teacher, self.other_teacher, self.student, self.classmate = (
            Person(name, clients.enter_context(closing(hub.log_in(name))))
            for name in ("red-teacher", "blue-teacher", *self.red[:2])
        )

    def does(self, students, exercise, ago=600, **work):
        for student in students:
            with self.hub.service.store_of(student).writing(Exercise("intro", exercise)) as log:
                for event in work_on(self.hub.now - ago, **work):
                    log.add(event)

    def empty(self):
        """Other tests share this Hub, and their students would count in the figures."""
        service = self.hub.service
        for student in (*self.red, *self.blue, "red-teacher/test/red"):
            service.forget(student)
        with service.database.writing() as connection:
            for table in ("members", "overrides", "exemptions", "views"):
                connection.execute(f"DELETE FROM {table}")
        shutil.rmtree(service.courses.folder("red") / "intro", ignore_errors=True)

    def fill(self):
        roll = [*(("red", name) for name in self.red), *(("blue", name) for name in self.blue)]
        with self.hub.service.database.writing() as connection:
            connection.executemany("INSERT INTO members VALUES (?, ?)", roll)
        for student, theory in zip(self.red, WRONG, strict=False):
            self.does([student], "sum_to_n", bug="off_by_one", thought=[(theory, "cold")], helpful=True)
        right = [("the range stops early", "warm")]
        self.does(self.red[3:6], "sum_to_n", bug="off_by_one", thought=right, explained=True)
        self.does(self.red[3:4], "flatten")
        self.does(self.red[4:], "flatten", ago=60, bug="unclassified", solved=False)
        self.does(self.red[:2], "private_try", bug="aliasing", thought=[("a secret theory", "cold")])
        self.does(self.blue, "blue_only", bug="scope", thought=[("the blue variable is lost", "cold")])


@pytest.fixture(scope="package")
def logged_in(hub):
    with ExitStack() as clients:
        yield School(hub, clients)


@pytest.fixture
def school(logged_in):
    logged_in.empty()
    logged_in.fill()
    yield logged_in
    logged_in.empty()


@pytest.fixture
def view_as(hub, monkeypatch):
    monkeypatch.setattr(hub.service, "settings", replace(hub.service.settings, allow_view_as=True))
