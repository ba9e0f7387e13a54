"""A real kernel with the environment that the Hub gives a student's server."""

from contextlib import ExitStack
from threading import Event

import pytest
from hub.samples import CHECKS, THEORY, total, write_exercise
from kernel.conftest import Kernel
from kernel.test_panel import PANEL
from notebook_files import write_files

from hinttutor_ext.hub.classroom.config import free_ports
from hinttutor_ext.hub.insights.records import PROGRESS
from hinttutor_ext.hub.insights.summaries import work_of
from hinttutor_ext.tutor.refusals import Unavailable


@pytest.fixture
def start_kernel(hub, classroom, tmp_path):
    def start(url=hub.url):
        (folder := tmp_path / "my things" / "course").mkdir(parents=True)
        token = hub.token(classroom.student)
        kernel = Kernel(folder, tmp_path, HOME=str(tmp_path), HINTTUTOR_URL=url, JUPYTERHUB_API_TOKEN=token)
        kernels.callback(kernel.stop)
        kernel.load()  # This also turns the kernel's own timer off.
        return kernel

    with ExitStack() as kernels:
        yield start


def test_the_service_holds_the_checks_the_timer_and_the_records(classroom, start_kernel, sandbox):
    write_exercise(classroom.folder, struggle_minutes=2)
    kernel = start_kernel()
    assert "total(3)" in kernel.run(f"%%tutor total\n{total(checks=())}").panel
    assert "Keep trying" in kernel.run(f"%tutor hint {THEORY}").printed
    classroom.now += 120
    assert "Level 1" in kernel.run("%tutor hint").printed
    assert "hidden" in kernel.run(f"%%tutor total\n{total('1, min(n, 9) + 1')}").panel
    assert kernel.status()["state"] == "failing"
    kernel.run(f"%%tutor total\n{total('1, n + 1')}")
    assert kernel.status()["state"] == "passing"
    assert {row["course"] for row in classroom.store.export()} == {"course"}
    assert not kernel.store.exists()


def test_with_the_service_down_the_cell_runs_and_there_is_no_hint(start_kernel):
    kernel = start_kernel(f"http://127.0.0.1:{free_ports(1)[0]}/services/hinttutor/")
    run = kernel.run(f"%%tutor total\nprint('it ran')\n{total()}")
    assert run.errors == ["AssertionError"]
    assert "it ran" in run.printed
    assert "does not answer" in run.printed
    assert "does not answer" in kernel.run(f"%tutor hint {THEORY}").printed
    assert not kernel.store.exists()


def test_after_an_outage_the_hint_is_about_the_cell_last_run(classroom, start_kernel, sandbox, monkeypatch):
    def fail(*_, **__):
        raise Unavailable("It is down.")

    kernel = start_kernel()
    kernel.run(f"%%tutor\n{total()}")
    with monkeypatch.context() as outage:
        outage.setattr(classroom.hub.service, "tutor_of", fail)
        assert (
            "It is down"
            in kernel.run("%%tutor\ndef twice(n):\n    return n + 2\nassert twice(3) == 6").printed
        )
    assert "twice(3)" in kernel.run("%tutor hint it adds where it should not").printed
    assert kernel.status()["exercise"] == "twice"


def test_the_services_copy_of_an_exercise_is_the_one_that_counts(classroom, start_kernel, sandbox):
    def passing(code):
        run = kernel.run(f"%%tutor clamp\ndef clamp(n):\n    return {code}\nassert clamp(1) == 1")
        assert run.printed == ""
        return kernel.status()["state"] == "passing"

    kernel = start_kernel()
    write_files(kernel.folder, {"exercises/clamp.toml": 'checks = ["assert clamp(20) == 5"]'})
    sheet = 'setup = "LOWEST = 0"\nchecks = ["assert clamp(20) == {}", "assert clamp(-1) == LOWEST"]'
    write_files(classroom.folder, {"exercises/clamp.toml": sheet.format(10)})
    kernel.run("HIGHEST = 10")
    assert not passing("n")
    assert passing("max(LOWEST, min(n, HIGHEST))")
    write_files(classroom.folder, {"exercises/clamp.toml": sheet.format(9)})
    assert passing("max(LOWEST, min(n, HIGHEST - 1))")
    (classroom.folder / "exercises/clamp.toml").unlink()
    assert passing("n")


def test_hidden_checks_run_on_the_notebooks_variables_or_are_shown_as_not_run(
    classroom, start_kernel, sandbox
):
    def solved():
        with classroom.hub.service.database.reading() as connection:
            return work_of(connection, classroom.cohort, PROGRESS)["total"][classroom.student].solved_at_level

    write_exercise(classroom.folder)
    kernel, cell = start_kernel(), f"%%tutor total\n{total('1, min(n, MOST) + 1', checks=())}"
    kernel.run("MOST = 9", cell="most")
    assert "a hidden check" in kernel.run(cell).panel
    kernel.run("globals().update(MOST=99)", cell="other", deleted=["most"])
    assert "The hidden checks were not run, as your code needs" in kernel.run(cell).panel
    assert (kernel.status()["state"], solved()) == ("unchecked", None)
    kernel.run("MOST = 99")
    classroom.set_rules(exam=True)
    assert "The hidden checks were not run, as this is an exam" in kernel.run(cell).panel
    assert solved() is None
    classroom.set_rules(exam=False)
    assert "These checks pass" in kernel.run(cell).panel
    assert solved() == 0


def test_the_class_page_counts_a_shared_bug_under_the_exercise_that_holds_it(
    classroom, start_kernel, sandbox
):
    kernel = start_kernel()
    for code in "%tutor on", total(checks=()), "def mean(n):\n    return total(n) / n":
        kernel.run(code)
    for code in "assert mean(3) == 2\nassert mean(1) == 1", "\n".join(CHECKS):
        kernel.run(code)
    kernel.run("%tutor weak-spots")
    with classroom.hub.service.database.reading() as connection:
        work = work_of(connection, classroom.cohort, PROGRESS)
    patterns = {name: [bug.pattern for bug in own[classroom.student].bugs] for name, own in work.items()}
    assert patterns == {"total": ["off_by_one"], "mean": []}


@pytest.mark.parametrize(("file", "key"), [("exercises", "checks"), ("instructor-only", "hidden_checks")])
def test_a_check_that_the_instructor_corrects_is_no_fix(classroom, start_kernel, sandbox, file, key):
    write_exercise(classroom.folder)
    kernel = start_kernel()
    for wanted, state in (11, "failing"), (10, "passing"):
        write_files(classroom.folder, {f"{file}/total.toml": f'{key} = ["assert total(4) == {wanted}"]'})
        panel = kernel.run(f"%%tutor total\n{total('1, n + 1', checks=())}").panel
        assert (kernel.status()["state"], "got you past it" in panel) == (state, False)


def test_hidden_checks_run_although_a_later_line_reads_the_students_file(classroom, start_kernel, sandbox):
    write_exercise(classroom.folder)
    kernel, last_line = start_kernel(), ['print(open("rate.txt").read())']
    (kernel.folder / "rate.txt").write_text("0.2")
    panel = kernel.run(f"%%tutor total\n{total('1, min(n, 9) + 1', last_line)}").panel
    assert "1 of 4 checks fails\n  a hidden check: expected a pass, got a failure" in panel
    assert "These checks pass (4 of 4)" in kernel.run(f"%%tutor total\n{total('1, n + 1', last_line)}").panel


def test_hidden_checks_of_a_function_that_reads_the_students_file_are_not_run(
    classroom, start_kernel, sandbox
):
    files = {"exercises/tax.toml": "", "instructor-only/tax.toml": 'hidden_checks = ["assert tax(10) == 2"]'}
    write_files(classroom.folder, files)
    kernel = start_kernel()
    (kernel.folder / "rate.txt").write_text("0.2")
    panel = kernel.run("%%tutor tax\ndef tax(n):\n    return n * float(open('rate.txt').read())").panel
    assert "The hidden checks were not run, as your code needs" in panel


@pytest.fixture
def hung_service(classroom, monkeypatch):
    """While the event is clear, the service takes requests and answers none."""
    service, is_answering = classroom.hub.service, Event()
    tutor_of = service.tutor_of
    monkeypatch.setattr(service, "tutor_of", lambda student: is_answering.wait(120) and tutor_of(student))
    yield is_answering
    is_answering.set()


def later_outputs(kernel):
    """The text of each output that the kernel rewrites between cells."""
    while True:
        message = kernel.client.get_iopub_msg(timeout=120)
        if message["msg_type"] == "update_display_data":
            yield message["content"]["data"]["text/plain"]


def test_a_cell_ends_before_a_hung_service_answers_and_its_panel_follows(start_kernel, hung_service, sandbox):
    kernel = start_kernel()
    kernel.run("%config HintTutor.hub_wait = 0.1")
    run = kernel.run(f"%%tutor\n{total()}")
    assert (run.errors, "slow to answer" in run.panel) == (["AssertionError"], True)
    hung_service.set()
    assert "total(3)" in next(later_outputs(kernel))
    assert "Level 1" in kernel.run(f"%tutor hint {THEORY}").printed


def test_a_late_answer_does_not_judge_the_work_of_a_later_cell(start_kernel, hung_service, sandbox):
    kernel = start_kernel()
    kernel.run("%config HintTutor.hub_wait = 0.1")
    kernel.run(f"%%tutor\n{total()}")
    kernel.run("%%tutor\ndef twice(n):\n    return n + 2\nassert twice(3) == 6")
    hung_service.set()
    outputs = later_outputs(kernel)
    assert ("Run the cell again" in next(outputs), "twice(3)" in next(outputs)) == (True, True)
    assert kernel.status()["exercise"] == "twice"


def test_a_cell_that_missed_its_setup_is_not_blamed(classroom, start_kernel, hung_service, sandbox):
    write_files(classroom.folder, {"exercises/area.toml": 'setup = "PI = 3"\nchecks = ["assert area == 12"]'})
    kernel, cell = start_kernel(), "%%tutor area\narea = PI * 4"
    kernel.run("%config HintTutor.hub_wait = 0.1")
    assert kernel.run(cell).errors == ["NameError"]
    hung_service.set()
    assert "Run the cell again" in next(later_outputs(kernel))
    assert "Run the cell again" in kernel.run(f"%tutor hint {THEORY}").printed
    assert kernel.run(cell).errors == []
    assert kernel.status()["state"] == "passing"


def test_an_open_panel_follows_the_end_of_an_exam_and_of_its_timer(classroom, start_kernel, sandbox):
    classroom.set_rules(exam=True, struggle_minutes=30)
    kernel = start_kernel()
    kernel.run("from hinttutor_ext.kernel.display import panels\npanels._POLL_SECONDS = 0.1")
    assert "turned hints off" in kernel.run(f"%%tutor\n{total()}", cell="answer").panel
    classroom.set_rules(exam=False, struggle_minutes=30)
    assert "turned hints off" not in next(later_outputs(kernel))
    assert "Keep trying" in kernel.run(f"%tutor hint {THEORY}").printed
    classroom.set_rules(struggle_minutes=0)
    kernel.run(
        f"import asyncio\npanel = {PANEL}\nwhile 'alert' not in panel.countdown.value:\n"
        "    await asyncio.sleep(0.05)"
    )
    assert "Level 1" in kernel.run("%tutor hint").printed
