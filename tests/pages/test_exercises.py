import errno
import re
from contextlib import closing
from pathlib import Path

import pytest
from hub_servers import wait_until
from notebook_files import answer, graded, notebook_bytes

from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.hub.callers import Student
from hinttutor_ext.hub.sandbox import tasks
from hinttutor_ext.hub.storage.cohorts import overrides_of

LIST, EDITOR, TRIAL = (
    f"cohorts/red/{page}?course=intro&name=triple" for page in ("exercises", "editor", "try")
)
SHEET = 'task = "Three times n."\nchecks = ["assert triple(2) == 6", "assert triple(5) == 15"]\n'
KEY = 'reference = "def triple(n): return 3 * n"\nhidden_checks = ["assert triple(4321) == 12963"]\n'
BUGGY = "def triple(n):\n    return n + 3\n"


def digest_in(school, path=EDITOR):
    return re.search(r'name="digest" value="(\w+)"', school.teacher.get(path).text)[1]


def save(school, sheet=SHEET, key=KEY, digest=None):
    return school.teacher.posts(
        EDITOR, action="save", sheet=sheet, key=key, digest=digest or digest_in(school)
    )


def file_of(school):
    return school.hub.service.courses.folder("red") / "intro/exercises/triple.toml"


def seconds_left(school, student):
    tutor = school.hub.service.tutor_of(Student(student, ("red",)))
    return tutor.status(Exercise("intro", "flatten")).seconds_left


def test_create_edit_and_delete(school):
    assert "Saved." in save(school, f"# My note\n{SHEET}".replace("\n", "\r\n")).text
    assert file_of(school).read_bytes() == f"# My note\n{SHEET}".encode()
    assert "triple Edit Try 2 checks and 1 hidden, a reference" in school.teacher.reads(LIST)
    assert "triple" not in school.other_teacher.reads("cohorts/blue/exercises")
    switched = school.teacher.posts(LIST, action="rules", course="intro", exercise="triple", exam="on")
    assert "students get no hints, for: triple." in school.teacher.words_of(switched)
    removed = school.teacher.posts(EDITOR, action="remove", sure="on").text
    assert ("is deleted" in removed, "An exam switch is on" in removed) == (True, False)
    assert not file_of(school).exists()


def test_a_delete_that_fails_says_why_and_keeps_the_exercise_and_its_rules(school, monkeypatch):
    unlink = Path.unlink

    def refuse(path, **options):
        """No permission would stop root, who runs the tests in CI."""
        if path == file_of(school):
            raise OSError(errno.EROFS, "Read-only file system")
        unlink(path, **options)

    save(school)
    school.teacher.posts(LIST, action="rules", course="intro", exercise="triple", exam="on")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", refuse)
        page = school.teacher.posts(EDITOR, action="remove", sure="on")
    assert (page.status_code, "cannot delete the files: Read-only file system." in page.text) == (400, True)
    listed = school.teacher.reads(LIST)
    assert "triple Edit Try 2 checks and 1 hidden" in listed
    assert "students get no hints, for: triple." in listed


@pytest.mark.parametrize(
    ("sheet", "key", "cause"),
    [
        (SHEET + "chekcs = []", KEY, "intro/exercises/triple.toml, line 3"),
        (SHEET + KEY, "", "belongs in instructor-only"),
        (SHEET + 'uses = ["absent"]', KEY, "no exercise called absent"),
        (SHEET, 'reference = "def f(:"', "intro/instructor-only/triple.toml, line 1"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_lost(school, sheet, key, cause):
    save(school)
    page = school.teacher.words_of(save(school, sheet, key))
    assert cause in page
    assert " ".join(sheet.split()) in page
    assert file_of(school).read_text() == SHEET


def test_an_exercise_in_a_folder_of_a_course_builds_on_one_above_it(school):
    save(school)
    path = "cohorts/red/editor?course=intro/week2&name=sixfold"
    fields = {"sheet": f'{SHEET}uses = ["triple"]', "digest": digest_in(school, path)}
    assert "Saved." in school.teacher.posts(path, action="save", **fields).text
    assert "Course intro/week2 1 exercise" in school.teacher.reads(LIST)


@pytest.mark.parametrize(
    ("sheet", "key", "doubt"),
    [
        (SHEET, KEY.replace("12963", "1"), "The reference fails a hidden check"),
        (SHEET, KEY.replace("3 * n", "n"), "The reference fails one of the checks"),
        ('task = "Three times n."', "", "has no checks"),
    ],
)
def test_an_exercise_that_cannot_work_is_saved_with_a_warning(school, sandbox, sheet, key, doubt):
    page = save(school, sheet, key).text
    assert ("Saved." in page, doubt in page) == (True, True)
    assert doubt not in save(school).text


def test_a_name_is_exempt_however_it_is_capitalised(school):
    page = school.teacher.posts(LIST, action="exempt", student="Late-Comer")
    assert "late-comer Remove" in school.teacher.words_of(page)
    school.teacher.posts(LIST, action="unexempt", student="late-comer")


def test_a_cell_can_be_tried_with_its_header(school, sandbox):
    save(school)
    page = school.teacher.posts(TRIAL, action="run", source=f"%%tutor triple\n{BUGGY}")
    assert "triple(2)" in school.teacher.words_of(page)
    assert "cannot read" not in page.text


def test_a_mistyped_address_gets_a_page(school):
    response = school.teacher.get("cohorts/red")
    assert (response.status_code, "no page at this address" in response.text) == (404, True)


def test_an_edit_does_not_silently_replace_a_newer_one(school):
    digest = digest_in(school)
    save(school)
    assert "Someone has changed" in save(school, "checks = []", digest=digest).text
    assert file_of(school).read_text() == SHEET


@pytest.mark.parametrize(
    "query", ["course=../blue&name=q", "course=intro&name=../../q", "course=/tmp&name=q", ""]
)
def test_a_name_is_never_a_path(school, query):
    assert "cannot be a name" in school.teacher.get(f"cohorts/red/editor?{query}").text
    assert school.teacher.posts(f"cohorts/red/editor?{query}", action="remove", sure="on").status_code == 400


def test_import(school, shared):
    def upload(data):
        return school.teacher.posts(
            LIST, {"notebook": ("source.ipynb", data)}, action="import", course="intro"
        )

    source = (shared / "courses/nbgrader/source.ipynb").read_bytes()
    assert "Wrote exercises/squares.toml" in school.teacher.words_of(upload(source))
    assert "Unchanged exercises/squares.toml" in school.teacher.words_of(upload(source))
    assert "source.ipynb: this is not a notebook" in upload(b"print(1)").text


def test_a_notebook_at_the_size_limit_is_imported_and_a_larger_one_is_told_the_limit(school):
    def upload(size):
        notebook = notebook_bytes(answer("x = 6 * 7", "q1"), graded("assert x == 42")).ljust(size)
        page = school.teacher.posts(
            LIST, {"notebook": ("big.ipynb", notebook)}, action="import", course="intro"
        )
        return school.teacher.words_of(page)

    assert "Wrote exercises/q1.toml" in upload(50_000_000)
    assert "big.ipynb: a notebook may have at most 50,000,000 bytes" in upload(60_000_000)


def test_timers_and_exemptions_hold_at_once(school):
    exempt, other = school.red[-2:]
    school.teacher.posts(LIST, action="rules", minutes="10")
    assert seconds_left(school, other) == 540
    school.teacher.posts(LIST, action="rules", course="intro", exercise="flatten", minutes="5")
    school.teacher.posts(LIST, action="exempt", student=exempt)
    assert (seconds_left(school, exempt), seconds_left(school, other)) == (0, 240)
    for minutes in ("-1", "nan", "soon", "1e9"):
        assert school.teacher.posts(LIST, action="rules", minutes=minutes).status_code == 400
    school.teacher.posts(LIST, action="unexempt", student=exempt)
    assert seconds_left(school, exempt) == 240
    assert "Is it spelt right?" in school.teacher.posts(LIST, action="exempt", student="nobody").text


def form_of(page):
    """The fields of the rules' form, as a browser would send them."""
    form = page.text.partition('<form method="post" autocomplete="off">')[2].partition("</form>")[0]
    fields = {"action": "rules"}
    for name, rest in re.findall(r'<input type="\w+" name="([^"_]+)"([^>]*)>', form):
        if value := re.search(r'value="([^"]*)"', rest):
            fields[name] = value[1]
        elif "checked" in rest:
            fields[name] = "on"
    return fields


def test_a_tab_from_earlier_saves_only_what_was_changed_in_it(school):
    def rules():
        with school.hub.service.database.reading() as connection:
            return [(one.exercise, one.struggle_minutes, one.exam) for one in overrides_of(connection, "red")]

    def send(tab, **changes):
        return form_of(school.teacher.posts(LIST, **tab | changes))

    save(school)
    before_the_exam = form_of(school.teacher.get(LIST))
    in_the_exam = send(before_the_exam, exam0="on", exam2="on")
    send(before_the_exam, minutes0="5")
    assert rules() == [("", 5, True), ("triple", None, True)]
    send(in_the_exam, exam0="")
    assert rules() == [("", 5, None), ("triple", None, True)]
    send(in_the_exam, minutes0="1")
    assert rules() == [("", 1, None), ("triple", None, True)]


def test_the_rules_of_a_very_long_course_can_be_saved(school):
    exercises = school.hub.service.courses.folder("red") / "intro/exercises"
    exercises.mkdir(parents=True, exist_ok=True)
    for number in range(400):
        (exercises / f"q{number}.toml").write_text("")
    fields = form_of(school.teacher.get(LIST)) | {"exam0": "on"}
    assert "An exam switch is on" in school.teacher.posts(LIST, **fields).text


def test_a_cohort_with_no_group_on_the_hub_is_warned_of(school):
    assert "has no group" not in school.other_teacher.reads("cohorts/blue/class")
    school.hub.api.delete("groups/blue").raise_for_status()
    try:
        for page in "class", "exercises":
            assert "The Hub has no group called blue" in school.other_teacher.reads(f"cohorts/blue/{page}")
    finally:
        school.hub.api.post("groups/blue", json={"users": school.blue}).raise_for_status()


def test_try_shows_what_the_code_prints(school, sandbox):
    save(school)
    source = "print('<b>first</b>')\ndef triple(n):\n    print('n is', n)\n    return 3 * n\n"
    page = school.teacher.words_of(school.teacher.posts(TRIAL, action="run", source=source))
    assert "What it printed <b>first</b> n is 2 n is 5 The tutor" in page
    page = school.teacher.words_of(school.teacher.posts(TRIAL, action="run", source="while 1: print('on')"))
    assert "What it printed on on" in page


def test_an_instructors_code_never_runs_in_the_students_workers(school, sandbox, monkeypatch, work):
    kinds, borrow = [], tasks.borrowed_runner
    wait_until(lambda: not school.hub.service.health.searches)
    monkeypatch.setattr(tasks, "borrowed_runner", lambda kind: kinds.append(kind) or borrow(kind))
    save(school)
    for source in "def triple(n): return 3 * n", BUGGY:
        school.teacher.posts(TRIAL, action="run", source=source)
    with closing(school.hub.tutor(school.teacher.name)) as in_a_notebook:
        in_a_notebook.submit(Exercise("intro", "triple"), work(f"{BUGGY}assert triple(2) == 6"))
        in_a_notebook.weak_spots()
    school.hub.service.forget(school.teacher.name)
    assert set(kinds) == {"secret"}


def test_the_test_student_meets_the_gates_and_counts_in_no_figure(school):
    def does(action, **fields):
        return school.teacher.words_of(school.teacher.posts(TRIAL, action=action, **fields))

    save(school)
    before = school.teacher.reads("cohorts/red/class")
    assert "triple(2) gave 5, not 6" in does("run", source=BUGGY)
    assert "Keep trying" in does("hint", text="it adds the wrong amount")
    does("skip")
    assert "You thought it adds the wrong amount Level 1" in does("hint", text="it adds the wrong amount")
    school.teacher.posts(LIST, action="rules", exam="on")
    assert "has turned hints off" in does("hint", text="the sign is the wrong one")
    assert school.teacher.reads("cohorts/red/class") == before
    assert "0 attempts" in does("reset")
