"""`hinttutor classroom`, from sign-up to shutdown, in Chromium and with a real kernel."""

import re
import shutil
import signal
import socket
import subprocess
from contextlib import closing, contextmanager

import psutil
import pytest
from browser.notebook_page import THEORY, NotebookPage, answer
from click.testing import CliRunner
from hub_servers import HINTTUTOR, wait_until
from playwright.sync_api import expect, sync_playwright

from hinttutor_ext.cli.classroom import PASSWORD_VARIABLE, command
from hinttutor_ext.exercises.files.course import Course
from hinttutor_ext.hub.classroom import demo
from hinttutor_ext.hub.classroom.config import copy_course, example_course, free_ports
from hinttutor_ext.hub.classroom.demo import labs
from hinttutor_ext.hub.storage.cohorts import Override, set_override
from hinttutor_ext.hub.storage.database import Database
from hinttutor_ext.hub.teaching.courses import Courses

CELL = "%%tutor days_to_finish"
PATIENCE = 120_000
STUDENT, LONG_PASSWORD = "student+1@example.org", "long" * 20


@contextmanager
def running_classroom(folder):
    """Gives its address and what it printed, and checks that an interrupt leaves no process behind."""
    (port,), log = free_ports(1), folder / "output.txt"
    started = [*HINTTUTOR, "classroom", "--dir", folder, "--port", str(port)]
    with log.open("w") as output, subprocess.Popen(started, stdout=output, stderr=output) as process:
        try:
            wait_until(lambda: "Ctrl-C" in log.read_text() or process.poll() is not None)
            assert process.poll() is None, log.read_text()
            yield f"http://127.0.0.1:{port}", log.read_text()
            family = psutil.Process(process.pid).children(recursive=True)
            listening = [c for p in family for c in p.net_connections() if c.status == psutil.CONN_LISTEN]
            assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
    wait_until(lambda: not any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in family), 30)


def log_in(page, name, password):
    page.locator("[name=username]").fill(name)
    page.locator("[name=password]").fill(password)
    page.keyboard.press("Enter")


def sign_up(page, origin, name, password):
    page.goto(f"{origin}/hub/signup")
    page.locator("[name=username]").fill(name)
    page.locator("[name=signup_password]").fill(password)
    page.locator("[name=signup_password_confirmation]").fill(password)
    page.keyboard.press("Enter")
    return page.get_by_role("alert")


@pytest.fixture
def new_page(missing):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or missing("needs Chromium")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:

        def open_page():
            page = browser.new_page(viewport={"width": 1280, "height": 1000})
            page.set_default_timeout(PATIENCE)
            return page

        yield open_page


def test_a_student_signs_up_gets_a_hint_and_asks_the_instructor(tmp_path, new_page):
    with closing(Database(tmp_path / "service/store.sqlite")) as database, database.writing() as connection:
        set_override(connection, Override("class", struggle_minutes=0))
    (config := tmp_path / f"homes/{STUDENT}/.jupyter/labconfig").mkdir(parents=True)
    (config / "page_config.json").write_text('{"exposeAppInBrowser": true}')
    with running_classroom(tmp_path) as (origin, printed):
        student, instructor = new_page(), new_page()
        expect(sign_up(student, origin, "instructor", LONG_PASSWORD)).to_contain_text(
            "already", timeout=PATIENCE
        )
        for name, password, cause in (
            ("a#b", LONG_PASSWORD, "A name has"),
            ("ab", "short", "A password needs"),
        ):
            expect(sign_up(student, origin, name, password)).to_contain_text(cause, timeout=PATIENCE)
        expect(sign_up(student, origin, STUDENT, LONG_PASSWORD)).to_contain_text(
            "successful", timeout=PATIENCE
        )
        student.goto(f"{origin}/user-redirect/lab/tree/course/02_loops_and_lists.ipynb")
        log_in(student, STUDENT, LONG_PASSWORD[:-1])
        expect(student.locator("body")).to_contain_text("Invalid username or password", timeout=PATIENCE)
        log_in(student, STUDENT, LONG_PASSWORD)
        student.wait_for_url("**/user/*/lab/**")
        notebook = NotebookPage(student, "lab", None)
        assert not (tmp_path / f"homes/{STUDENT}/course/instructor-only").exists()
        notebook.run("%load_ext")
        panel = notebook.run(CELL)
        answer(panel, THEORY, "the loop runs once too often")
        expect(panel).to_contain_text("Level 1 hint", timeout=PATIENCE)
        panel.get_by_role("button", name="Ask a TA").click()

        instructor.goto(f"{origin}/services/hinttutor/cohorts/class/questions")
        log_in(instructor, "instructor", re.search(r"shown once: +(\S+)", printed)[1])
        expect(instructor.locator("main")).to_contain_text("the loop runs once too often", timeout=PATIENCE)
        instructor.locator("main textarea").fill("Try a book with no pages.")
        instructor.locator("main button").click()
        expect(panel).to_contain_text("Try a book with no pages.", timeout=PATIENCE)

        instructor.goto(f"{origin}/hub/logout")
        instructor.goto(f"{origin}/services/hinttutor/cohorts/class/questions")
        expect(instructor.locator("[name=password]")).to_be_visible(timeout=PATIENCE)


def test_a_hub_that_cannot_start_leaves_no_proxy_behind(tmp_path):
    (port,) = free_ports(1)
    no_service = "from hinttutor_ext.hub import config; config.sys = type('sys', (), {'executable': 'false'})"
    started = [*HINTTUTOR[:-1], f"{no_service}; {HINTTUTOR[-1]}", "classroom", "--dir", tmp_path]
    with (tmp_path / "log").open("w") as log:
        assert subprocess.run([*started, "--port", str(port)], stdout=log, stderr=log, timeout=120).returncode
    assert "Service hinttutor exited" in (tmp_path / "log").read_text()
    wait_until(
        lambda: all(one.laddr.port != port or one.status != "LISTEN" for one in psutil.net_connections()), 30
    )


def test_the_simulated_class_goes_through_the_real_pipeline(tmp_path, sandbox, monkeypatch):
    monkeypatch.setattr(demo, "labs", lambda: labs()[:1])
    monkeypatch.setattr(demo, "STUDENTS", demo.STUDENTS[:4])
    copy_course(example_course(), Courses(tmp_path).folder(demo.DEMO_COHORT), for_instructor=True)
    told = []
    for _ in range(2):
        demo.simulate_class(tmp_path, told.append)
    proven = "SELECT student FROM events WHERE json_extract(data, '$.basis') = 'proven'"
    query = f"SELECT count(*) FROM members WHERE student IN ({proven})"
    with Database(tmp_path / "store.sqlite").reading() as connection:
        assert connection.execute(query).fetchone() == (len(demo.STUDENTS),)
    assert len(told) == 1


def test_each_scripted_bug_can_be_planted_in_the_example_course():
    for lab in labs():
        reference = Course((example_course(),)).find(lab.exercise, with_key=True).reference
        assert [reference.count(bug.right) for bug in lab.bug] == [1, 1]


def test_a_port_in_use_and_a_short_password_are_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        arguments = ["--dir", str(tmp_path), "--port", str(taken.getsockname()[1])]
        assert "Address already in use" in CliRunner().invoke(command, arguments).output
        assert "at least 8" in CliRunner().invoke(command, arguments, env={PASSWORD_VARIABLE: "short"}).output
