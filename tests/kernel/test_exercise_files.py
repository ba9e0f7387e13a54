"""`%%tutor NAME` with the files of a course."""

import shutil

import pytest

SHEET = """
task = "Add the numbers from 1 to n."
starter = '''
def total(n):
    return 0
'''
checks = ["assert total(3) == 6", "assert total(1) == 1", ">>> total(4)\\n10"]
"""
ANSWER = "%%tutor total\ndef total(n):\n    s = 0\n    for i in range({}):\n        s += i\n    return s"
BUGGY, RIGHT = ANSWER.format("n"), ANSWER.format("n + 1")


@pytest.fixture
def write(kernel):
    def write_file(name, text):
        (kernel.folder / name).parent.mkdir(exist_ok=True)
        (kernel.folder / name).write_text(text)

    yield write_file
    (kernel.folder / "hinttutor.toml").unlink(missing_ok=True)
    for folder in "exercises", "instructor-only":
        shutil.rmtree(kernel.folder / folder, ignore_errors=True)


def test_the_files_checks_judge_the_cell_and_prove_the_line(kernel, write):
    write("exercises/total.toml", SHEET)
    run = kernel.run(BUGGY)
    assert (run.status, run.errors) == ("error", ["AssertionError"])
    assert "3 of 3 checks fail" in run.panel
    assert "total(3): expected 6, got 3" in run.panel
    assert kernel.diagnosed() == ("proven", 4)
    assert "These checks pass (3 of 3)" in kernel.run(RIGHT).panel


def test_untouched_starter_is_not_started(kernel, write):
    write("exercises/total.toml", SHEET)
    kernel.run("%%tutor total\ndef total(n):\n    return 0  # to do")
    assert (kernel.status()["state"], kernel.status()["attempts"]) == ("not_started", 0)
    kernel.run("%%tutor total\ndef total(n):\n    return n")
    assert (kernel.status()["state"], kernel.status()["attempts"]) == ("failing", 1)


def test_the_exercise_overrides_the_course_and_that_the_kernel(kernel, write):
    write("exercises/total.toml", SHEET)
    write("hinttutor.toml", "struggle_minutes = 10")
    kernel.run(BUGGY)
    assert 500 < kernel.status()["seconds_left"] <= 600
    write("exercises/total.toml", "struggle_minutes = 0" + SHEET)
    assert kernel.status()["seconds_left"] == 0


def test_the_highest_level_caps_the_ladder(kernel, write):
    write("exercises/total.toml", "highest_level = 1" + SHEET)
    kernel.run(BUGGY)
    kernel.run("%tutor hint the range stops early")
    kernel.run(ANSWER.format("0, n"))
    kernel.run(ANSWER.format("1, n"))
    assert (kernel.status()["attempts"], kernel.status()["level"]) == (3, 1)


def test_hints_avoid_what_is_not_taught(kernel, write):
    for avoid, says_loop in ("[]", True), ('["loop"]', False):
        write("exercises/total.toml", f"avoid = {avoid}" + SHEET)
        kernel.run(BUGGY)
        kernel.run(f"%tutor hint my theory number {len(avoid)} is that it adds too little")
        assert ("loop" in kernel.status()["hints"][-1]["text"]) is says_loop


def test_typos_can_be_gated(kernel, write):
    write("exercises/total.toml", 'typos = "gated"' + SHEET)
    assert "I think the bug is because" in kernel.run("%%tutor total\ndef total(n)\n    return n").panel


def test_the_time_limit_stops_a_check(kernel, write):
    write("exercises/total.toml", "time_limit = 0.2" + SHEET)
    run = kernel.run("%%tutor total\ndef total(n):\n    while n:\n        n += 1")
    assert "stopped after 0.2 s" in run.traceback
    assert "still running" in run.panel


def test_scripted_input_answers_the_cell_and_each_check(kernel, write):
    checks = '[{prints = "8"}, {prints = "2", inputs = ["1"]}, {prints = "no", inputs = ["0"]}]'
    write("exercises/twice.toml", f'inputs = ["4"]\nchecks = {checks}')
    cell = "%%tutor twice\nn = int(input('n? '))\n"
    cell += "if n {} 0:\n    print(n * n * 2 // n)\nelse:\n    print('no')"
    run = kernel.run(cell.format(">="))
    assert run.printed == "n? 4\n8\n"
    assert "ZeroDivisionError on line 4" in run.panel
    assert "answers to input(): ['0']" in run.traceback
    assert kernel.diagnosed() == ("proven", 3)
    assert "These checks pass (3 of 3)" in kernel.run(cell.format(">")).panel
    assert kernel.run("n").value == "4"


def test_setup_fills_in_only_what_is_missing(kernel, write):
    write("exercises/area.toml", 'setup = "import math\\nr = 1"\nchecks = ["assert area > 3"]')
    kernel.run("r = 2")
    assert kernel.run("%%tutor area\narea = math.pi * r * r\nround(area)").value == "13"


def test_a_check_may_take_a_global_away_and_leaves_no_trace(kernel, write):
    check = "del one\\ntry:\\n    two()\\nexcept NameError:\\n    pass\\nelse:\\n    raise AssertionError"
    write("exercises/two.toml", f'checks = ["{check}"]')
    kernel.run("def one(): return 1")
    assert "These checks pass" in kernel.run("%%tutor two\ndef two(): return one() + one()").panel
    assert kernel.run("two()").value == "2"


@pytest.mark.parametrize(
    ("file", "text", "line"),
    [
        ("exercises/total.toml", "task = ''\ntime_limit = -1", "total.toml, line 2"),
        ("hinttutor.toml", "exam = yes", "hinttutor.toml, line 1"),
        (
            "exercises/total.toml",
            "setup = 'x = 1 / 0'",
            "setup in the file of `total` raised ZeroDivisionError",
        ),
        ("exercises/totals.toml", SHEET, "There is no exercise called `total`. Did you mean `totals`?"),
    ],
)
def test_a_mistake_costs_one_line_and_the_cell_runs(kernel, write, file, text, line):
    write(file, text)
    run = kernel.run(RIGHT + "\ntotal(3)")
    assert (run.status, run.value, run.printed.count("\n")) == ("ok", "6", 1)
    assert line in run.printed


def test_a_named_cell_with_its_own_checks_needs_no_file(kernel, write, sum_to_n):
    write("exercises/total.toml", SHEET)
    assert kernel.run(sum_to_n(header="%%tutor warm-up")).printed == ""


def test_the_instructors_half_is_never_shown_or_stored(kernel, write):
    write("exercises/total.toml", SHEET)
    write("instructor-only/total.toml", 'hidden_checks = ["assert total(7777) == 30244753"]')
    runs = [kernel.run(cell) for cell in (BUGGY, "%tutor hint the range stops early", "%tutor status")]
    assert "Level 1 hint" in runs[1].printed
    everything = str([message["content"] for run in runs for message in run.messages]) + str(
        kernel.events("ran")
    )
    assert "total(7777)" not in everything
    assert "30244753" not in everything


@pytest.mark.parametrize("file", ["hinttutor.toml", "exercises/total.toml"])
def test_the_exam_switch_holds_at_once_and_says_so(kernel, write, file):
    write("exercises/total.toml", SHEET)
    kernel.run(BUGGY)
    kernel.run("%tutor hint the range stops early")
    write(file, "exam = true" + SHEET * (file != "hinttutor.toml"))
    assert "turned hints off" in kernel.run("%tutor hint it adds too little").printed
    assert kernel.status()["hints"] == []
    for cell in ANSWER.format("1, n"), ANSWER.format("1 n"), RIGHT:
        *result, last = kernel.run(cell).panel.split("\n")
        assert "turned hints off" in last
        assert not any(word in "".join(result) for word in ("hint", "because", "Python could not read"))
    assert "turned hints off" in kernel.run("%tutor explain range leaves out its end").printed
    assert len(kernel.events("diagnosed")) == len(kernel.events("hinted")) == 1
