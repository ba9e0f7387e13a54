"""A Hub's store as commit 8c58e99 wrote it. `write.py` says how."""

import re

import pytest
from released.cells import FIXED, OPEN, STUDENTS

pytestmark = pytest.mark.usefixtures("sandbox")


@pytest.fixture(scope="module")
def untouched(upgrade_hub):
    """For tests that only read."""
    return upgrade_hub()


@pytest.fixture(scope="module")
def in_use(upgrade_hub):
    return upgrade_hub()


@pytest.fixture(scope="module")
def student(in_use):
    return in_use.student(STUDENTS[0], has_cell_ids=True)


@pytest.mark.parametrize("name", OPEN)
def test_an_open_exercise_keeps_its_hints_and_level(student, name):
    student.carries_on(name, "hub")


def test_timers_exemptions_and_the_exam_switch_hold(in_use):
    def seconds_left(kernel, cell):
        kernel.run(cell)
        status = kernel.status()
        assert status["state"] == "failing"
        return status["seconds_left"]

    timed, exempt = (in_use.student(name).opens("lesson.ipynb") for name in STUDENTS[-2:])
    named, unnamed = OPEN["named"].code.format("<"), OPEN["in no notebook"].code.format("1")
    assert 0 < seconds_left(timed, named) <= 20 * 60 < seconds_left(timed, unnamed) <= 45 * 60
    assert seconds_left(timed, OPEN["function"].code.format("2, n")) == 0  # It began before the upgrade.
    assert (seconds_left(exempt, named), seconds_left(exempt, unnamed)) == (0, 0)
    exempt.run("%%tutor q1\ndef half(n):\n    return n * 2")
    assert "turned hints off" in exempt.run("%tutor hint it doubles the number").printed


@pytest.mark.parametrize(
    ("page", "figure"),
    [
        ("class", "5 students so far"),
        ("class", "5 students hit “off by one” on sum_to_n"),
        ("class", "3 students hit “off by one” on product"),
        ("class", "Solved, of those who tried product 100% (3 of 3) sum_to_n 0% (0 of 5)"),
        ("class", "Explained, of those who fixed a bug product 100% (3 of 3)"),
        ("beliefs", "On the track 5 students the range stops too early"),
        ("trends", "1st 80% (4 of 5)"),
        ("health", "4 of 4 ratings"),
        ("exercises", "students get no hints, for: q1."),
        ("exercises", f"{STUDENTS[-1]} Remove"),
    ],
)
def test_the_instructors_pages_show_what_they_did(untouched, page, figure):
    assert figure in untouched.visitor("red-teacher").reads(f"cohorts/red/{page}")


def test_a_waiting_question_is_in_the_queue_and_an_answered_one_with_its_student(untouched):
    queue = untouched.visitor("red-teacher").reads("cohorts/red/questions")
    waiting = (
        f"{STUDENTS[1]} on sum_to_n",
        "Where does range stop?",
        "range(1, n)",
        *OPEN["function"].theories,
    )
    assert [part for part in waiting if part not in queue] == []
    assert "Why is the sum too small?" not in queue
    own = untouched.visitor(STUDENTS[0]).reads("me")
    assert ("Why is the sum too small?" in own, "Print each i in the loop." in own) == (True, True)


def test_a_reply_to_a_question_from_before_the_upgrade_reaches_the_students_panel(in_use):
    teacher, queue = in_use.visitor("red-teacher"), "cohorts/red/questions"
    number = re.search(r'name="question" value="(\d+)"', teacher.get(queue).text)[1]
    assert teacher.client.post(queue, data={"question": number, "reply": "One short."}).is_redirect
    kernel = in_use.student(STUDENTS[1]).opens("lesson.ipynb")
    assert "One short." in kernel.run(OPEN["function"].code.format("1, n")).panel


def test_a_students_page_has_their_weak_spots_theories_and_explanations(untouched):
    own = untouched.visitor(STUDENTS[0]).reads("me")
    theories = [theory for bug in (FIXED | OPEN).values() for theory in bug.theories]
    wanted = "discarded result 1 time, explained 0 of 1", *theories, *(b.explanation for b in FIXED.values())
    assert [part for part in wanted if part not in own] == []
