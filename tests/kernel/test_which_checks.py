"""Which checks count for an answer, and what the student is told of them."""

from threading import Timer

import pytest
from notebook_files import write_files

PAST = "got you past it"
TOTAL = "def total(n):\n    result = 0\n    for i in range({}):\n        result += i\n    return result\n"
BUGGY, RIGHT = TOTAL.format("n"), TOTAL.format("n + 1")
BILL = "bill, people = 7, 2\nprint(bill {} people)"
MARKING = "def _same(a, b):\n    assert a == b\ndef mark_q2(f):\n    _same(f(3), 6)\n    _same(f(1), 1)\n"


@pytest.fixture(params=["%%tutor\n", ""], ids=["tutored", "watched"])
def run(request, kernel):
    kernel.run("%tutor on" if not request.param else "pass")
    return lambda code, cell=None, **options: kernel.run(request.param + code, cell=cell, **options)


@pytest.fixture
def course(start_kernel, tmp_path):
    def start(**files):
        write_files(tmp_path, {f"exercises/{name}.toml": text for name, text in files.items()})
        kernel = start_kernel()
        kernel.load()
        return kernel

    return start


def line_found(kernel):
    basis, _ = kernel.diagnosed()
    return basis, kernel.events("diagnosed")[-1]["place"]["code"]


@pytest.mark.parametrize("together", [False, True], ids=["in a cell of its own", "under the answer"])
@pytest.mark.parametrize(
    "helper", ["from marking import mark_q2", MARKING.replace("_same(f(1), 1)", "assert f(1) == 1")]
)
def test_a_helper_is_a_check_because_it_asserts(kernel, run, helper, together):
    (kernel.folder / "marking.py").write_text(MARKING)
    kernel.run(helper, cell="helper")

    def try_out(code):
        return (
            run(code + "mark_q2(total)", "a")
            if together
            else (kernel.run(code, cell="a"), run("mark_q2(total)", "b"))[1]
        )

    assert "total: 1 of 1 check fails" in try_out(BUGGY).panel
    assert line_found(kernel) == ("proven", "for i in range(n):")
    assert PAST in try_out(RIGHT).panel


def test_a_students_function_is_no_check_for_its_name(kernel, run):
    run("def check_age(age):\n    print('adult' if age >= 18 else 'minor')\nage = 20\ncheck_age(age)")
    assert all(ran["checks"] == 0 for ran in kernel.events("ran"))


@pytest.mark.parametrize("ids", [("a", "b", "c"), (None,) * 3], ids=["with ids", "without"])
def test_every_failing_test_cell_has_to_pass(kernel, run, ids):
    tests = ("assert total(3) == 6", ids[1]), ("assert total(1) == 1", ids[2])
    kernel.run(BUGGY, cell=ids[0])
    assert [run(*test).status for test in tests] == ["error", "error"]
    kernel.run(RIGHT, cell=ids[0])
    assert PAST not in run(*tests[1]).panel
    assert kernel.status()["state"] == "failing"
    assert "Another cell failed on `total(3)`" in kernel.run("%tutor hint it stops early").printed
    assert PAST in run(*tests[0]).panel


def test_a_deleted_or_corrected_test_cell_holds_nothing_back(kernel, run):
    kernel.run(RIGHT, cell="a")
    run("assert total(3) == 7", "b")
    run("assert total(2) == 4", "c")
    assert PAST not in run("assert total(4) == 10", "c", deleted=["b"]).panel
    assert kernel.status()["state"] == "passing"
    assert "None yet" in kernel.run("%tutor weak-spots").panel


def test_the_asserts_after_a_failure_are_counted_as_not_run(kernel):
    kernel.run("%tutor on")
    kernel.run(BUGGY)
    panel = kernel.run("\n".join(f"assert total({n}) == {n * (n + 1) // 2}" for n in range(4))).panel
    assert "1 of 4 checks fails" in panel
    assert "2 checks were not run" in panel


@pytest.mark.parametrize("statement", ["it should print 3.5", "print(bill // people) should print 3.5"])
def test_a_script_can_state_what_it_should_print(kernel, run, statement):
    run(BILL.format("//"), "a")
    assert "expected 3.5, got 3" in kernel.run(f"%tutor hint {statement}").printed
    assert line_found(kernel)[1] == "print(bill // people)"
    fixed = run(BILL.format("/"), "a")
    assert (fixed.status, PAST in fixed.panel) == ("ok", True)


def test_a_stated_check_can_be_taken_back(kernel, run):
    run(RIGHT, "a")
    assert "%tutor uncheck total(3)" in kernel.run("%tutor check total(3) should give 7").printed
    assert "no such check" in kernel.run("%tutor uncheck total(4)").printed
    assert "has no checks" in kernel.run("%tutor uncheck total( 3 )").printed
    assert run(RIGHT, "a").status == "ok"
    assert "None yet" in kernel.run("%tutor weak-spots").panel


@pytest.mark.parametrize(
    ("value", "state"), [("3.33", "passing"), ("3.3", "passing"), ("3.30", "failing"), ("3.0", "failing")]
)
def test_a_stated_number_is_good_to_its_last_digit(kernel, run, value, state):
    run("def third(n):\n    return n / 3")
    kernel.run(f"%tutor check third(10) should give {value}")
    assert kernel.status()["state"] == state


def test_a_mistyped_call_is_not_kept(kernel, run):
    run(RIGHT)
    assert "not kept that check" in kernel.run("%tutor check total(1, 2) should give 3").printed
    assert kernel.events("stated") == []


def test_a_check_can_be_stated_while_a_post_mortem_is_open(kernel, run):
    run(BUGGY + "assert total(1) == 1", "a")
    assert PAST in run(TOTAL.format("2") + "assert total(1) == 1", "a").panel
    assert "1 of 2 checks fails" in kernel.run("%tutor hint total(3) should give 6").printed


def test_a_check_that_runs_the_cell_again_leaves_lists_and_files_alone(course, tmp_path):
    kernel = course(
        greet='inputs = ["Al"]\nchecks = [{prints = "Hi Al"}, {prints = "Hi Bo", inputs = ["Bo"]}]'
    )
    kernel.run("names = []")
    code = "name = input()\nnames.append(name)\nwith open('log.txt', 'a') as log:\n    log.write(name)\n"
    code += "print('Hi', name)"
    assert "These checks pass (2 of 2)" in kernel.run(f"%%tutor greet\n{code}").panel
    assert (kernel.run("names").value, (tmp_path / "log.txt").read_text()) == ("['Al']", "Al")


def test_a_check_that_calls_the_answer_leaves_objects_and_files_alone(course, tmp_path):
    checks = "assert join('Bo') is club and len(club.names) == 2", "assert save('Bo') == 'AlBo'"
    kernel = course(club=f"checks = {list(checks)}")
    (tmp_path / "log.txt").write_text("Al")
    code = (
        "class Club:\n    joined = 0\nclub = Club()\nclub.names = ['Al']\n"
        "def join(name):\n    Club.joined += 1\n    club.names.append(name)\n    return club\n"
        "def save(name):\n    with open('log.txt', 'a') as log:\n        log.write(name)\n"
        "    return open('log.txt').read()"
    )
    assert "These checks pass (2 of 2)" in kernel.run(f"%%tutor club\n{code}").panel
    assert kernel.run("club.names, Club.joined").value == "(['Al'], 0)"
    assert (tmp_path / "log.txt").read_text() == "Al"


def test_a_check_that_the_worker_cannot_run_is_neither_a_pass_nor_a_failure(course):
    kernel = course(first='checks = [{prints = "1"}]')
    kernel.run("import time\nnumbers = (n for n in [1, time.time()])")
    run = kernel.run("%%tutor first\nprint(next(numbers))")
    assert (run.status, kernel.status()["state"]) == ("ok", "unchecked")
    assert "1 check was not run" in run.panel


def test_the_files_checks_count_in_watch_mode_too(course):
    kernel = course(total='checks = ["assert total(1) == 1", "assert total(3) == 6"]')
    for code in "%tutor on", BUGGY, "assert total(1) == 1", TOTAL.format("2"):
        kernel.run(code)
    run = kernel.run("assert total(1) == 1")
    assert (run.status, PAST in run.panel) == ("ok", False)
    assert "total(3): expected 6, got 1" in run.panel


def test_a_bug_in_an_earlier_cells_variable_is_found(kernel, run):
    kernel.run("xs = [2, 4]")
    kernel.run("n = len(xs) + 1")
    run("mean = sum(xs) / n\nassert mean == 3\nassert n == 2")
    assert line_found(kernel) == ("proven", "n = len(xs) + 1")


def test_a_bug_that_two_exercises_fail_through_is_one_weak_spot(kernel, run):
    tests = "assert total(3) == 6\nassert total(1) == 1", "assert mean(3) == 2\nassert mean(1) == 1"
    kernel.run("def mean(n):\n    return total(n) / n", cell="mean")
    for code in BUGGY, RIGHT:
        kernel.run(code, cell="total")
        for test in tests:
            run(test, test)
            spots = kernel.run("%tutor weak-spots").panel
    assert "off by one: 1 time" in spots


def test_a_hinted_bug_counts_and_is_asked_about_although_a_slip_came_on_top(kernel, run):
    checks = "assert total(3) == 6\nassert total(1) == 1"
    run(BUGGY + checks, "a")
    kernel.run("%tutor hint the range stops early")
    assert "off by one" not in kernel.run("%tutor weak-spots").panel
    run(TOTAL.format("m + 1") + checks, "a")
    run(RIGHT + checks, "a")
    reply = kernel.run("%tutor explain range stops before its end value, so n was never added").printed
    assert reply.startswith("Explained. If I read you right, that is the cause. ")
    assert "range" in reply.lower()
    assert "off by one: 1 time" in kernel.run("%tutor weak-spots").panel


@pytest.mark.parametrize("code", ["def f():\n    x = 1\n  return x", "def f():\n\tx = 1\n        return x"])
def test_a_bad_indent_is_explained(run, code):
    ran = run(code)
    assert ("Python could not read" in ran.panel, ran.printed) == (True, "")


def test_otter_that_was_never_set_up_is_not_the_students_bug(kernel, run):
    kernel.run(RIGHT)
    ran = run("grader.check('q1')")
    assert ("sets otter up" in ran.printed, ran.panel, kernel.events("ran")) == (True, "", [])


def test_an_endless_loop_under_otter_is_placed_in_the_answer(course, tmp_path, graders):
    test = {"name": "q1", "suites": [{"cases": [{"code": ">>> down(3)\n0", "hidden": False}]}]}
    write_files(tmp_path, {"tests/q1.py": f"OK_FORMAT = True\ntest = {test}"})
    kernel = course()
    down = "def down(n):\n    say('in')\n    while n > 0:\n        n += 1\n    return n"
    for code in "%tutor on", "import otter, sys\ngrader = otter.Notebook()", down:
        kernel.run(code)
    kernel.run("out = sys.stdout\nsay = lambda text: print(text, file=out, flush=True)")
    panel = kernel.run("grader.check('q1')", started=kernel.manager.interrupt_kernel).panel
    assert "q1: The cell did not finish" in panel
    assert "of the cell that defines `down`" in panel
    assert line_found(kernel)[1] in ("while n > 0:", "n += 1")


@pytest.mark.parametrize("other", ["print('hello')", "print(total(3))", "# assert total(3) == 6"])
def test_a_test_cell_that_has_lost_its_check_holds_nothing_back(kernel, other):
    kernel.run("%tutor on")
    for cell, code in ("a", BUGGY), ("s", "assert total(3) == 6"), ("s", other), ("a", RIGHT):
        kernel.run(code, cell=cell)
    assert PAST in kernel.run("assert total(1) == 1", cell="t").panel


def test_a_files_check_does_not_see_a_function_that_its_cell_has_lost(course):
    kernel = course(total='checks = ["assert total(1) == 1", "assert total(3) == 6"]')
    kernel.run(f"%%tutor total\n{RIGHT}", cell="a")
    run = kernel.run(f"%%tutor total\n{RIGHT.replace('total', 'totl')}", cell="a")
    assert (kernel.status()["state"], "name 'total' is not defined" in run.panel) == ("failing", True)
    assert line_found(kernel) == ("proven", "def totl(n):")
    assert kernel.run("total(3)").value == "6"


def test_a_stated_check_does_not_see_a_function_that_was_renamed(kernel, run):
    run(RIGHT, "a")
    kernel.run("%tutor check total(3) should give 6")
    assert "name 'total' is not defined" in run(RIGHT.replace("total", "add_up"), "a").panel


def test_an_edited_setup_replaces_what_it_supplied_and_nothing_of_the_students(course, tmp_path):
    kernel = course()
    for number in 10, 20:
        sheet = f'setup = "CAP = LOW = {number}"\nchecks = ["assert cap(99) == {number}"]'
        write_files(tmp_path, {"exercises/cap.toml": sheet})
        assert "These checks pass" in kernel.run("%%tutor cap\ndef cap(n):\n    return min(n, CAP)").panel
        if number == 10:
            kernel.run("LOW = 10")
    assert kernel.run("CAP, LOW").value == "(20, 10)"


def test_a_fix_that_breaks_a_test_cell_that_had_passed_is_none(kernel, run):
    kernel.run("def ab(x):\n    return x", cell="a")
    run("assert ab(2) == 2", "t1")
    run("assert ab(-2) == 2", "t2")
    kernel.run("def ab(x):\n    return -x", cell="a")
    ran = run("assert ab(-2) == 2", "t2")
    assert (ran.status, PAST in ran.panel, "ab(2): expected 2, got -2" in ran.panel) == ("ok", False, True)
    kernel.run("def ab(x):\n    return abs(x)", cell="a")
    assert PAST in run("assert ab(-2) == 2", "t2").panel


@pytest.mark.parametrize(("cell", "code"), [("n", "n = 5"), ("t1", "pass")], ids=["its data", "its text"])
def test_a_test_cell_that_has_changed_since_it_passed_is_not_run_again(kernel, cell, code):
    kernel.run("%tutor on")
    cells = ("n", "n = 0"), ("a", BUGGY), ("t1", "assert total(n) == 0"), ("t2", "assert total(3) == 6")
    for one, text in *cells, (cell, code), ("a", RIGHT):
        kernel.run(text, cell=one)
    assert PAST in kernel.run("assert total(3) == 6", cell="t2").panel


@pytest.mark.parametrize("other_call", ["", "first([1, 2])\n"])
def test_deleting_the_call_that_crashed_fixes_nothing(run, other_call):
    first = "def first(x):\n    return x[{}]\n" + other_call
    run(first.format(1) + "first([1])", "a")
    assert PAST not in run(first.format(1), "a").panel
    assert PAST in run(first.format(0) + "first([1])", "a").panel


def test_a_check_that_passes_through_its_own_effect_is_no_fix(kernel, run):
    kernel.run("cart = [n for n in range(1, 3)]", cell="a")
    first, second = (run("assert cart.pop() == 1", "t") for _ in range(2))
    assert (first.status, second.status, PAST in second.panel) == ("error", "ok", False)


def test_what_a_cell_should_print_is_for_the_input_that_it_had(kernel, run):
    twice = "n = int(input())\nprint(n {} 2)"
    run(twice.format("+"), "a", answer=lambda: "5")
    assert "expected 10, got 7" in kernel.run("%tutor check it should print 10").printed
    assert "expected 10, got 7" in run(twice.format("+"), "a", answer=lambda: "8").panel
    assert PAST in run(twice.format("*"), "a", answer=lambda: "3").panel
    kernel.run("%reload_ext hinttutor_ext")
    ran = kernel.run("%%tutor\n" + twice.format("*"), cell="a", answer=lambda: "3")
    assert (ran.status, "State again" in ran.panel) == ("ok", True)


def test_a_cell_gives_no_value_to_state(kernel, run):
    run(BILL.format("/"), "a")
    assert "`it should print 3.5`" in kernel.run("%tutor check it should give 3.5").printed
    assert kernel.events("stated") == []


@pytest.mark.parametrize("counter", ["Acc.count += 1", "type(self).count += 1", "self.log.append(n)"])
@pytest.mark.parametrize("call", ["Acc().dep(3)", "Savings().dep(3)", "mine.dep(3)"])
def test_a_stated_check_leaves_a_class_as_it_was(kernel, run, counter, call):
    code = f"class Acc:\n    count, log = 0, []\n    def dep(self, n):\n        {counter}\n        return n\n"
    run(code + "class Savings(Acc):\n    pass\nmine = Savings()", "a")
    assert "These checks pass" in kernel.run(f"%tutor check {call} should give 3").printed
    assert kernel.run("Acc.count, Savings.count, Acc.log").value == "(0, 0, [])"


def test_a_check_that_never_ends_leaves_those_that_build_on_it_unjudged(course, tmp_path, graders):
    code = ">>> f = fiberator()\n>>> assert next(f) == 0\n>>> assert next(f) == 1\n"
    test = {"name": "q2", "suites": [{"cases": [{"code": code, "hidden": False}]}]}
    write_files(tmp_path, {"tests/q2.py": f"OK_FORMAT = True\ntest = {test}"})
    kernel = course()
    fiberator = "def fiberator():\n    a, b = 0, 1\n    while True:\n        a, b = b, a"
    for code in "%tutor on", "import otter\ngrader = otter.Notebook()", fiberator:
        kernel.run(code)
    Timer(2, kernel.manager.interrupt_kernel).start()
    kernel.run("grader.check('q2')")
    hint = kernel.run("%tutor hint the loop never ends").printed
    assert "`f = fiberator()` does not finish" in hint
    assert "NameError" not in hint


def test_a_stated_check_leaves_alone_a_class_that_the_last_cell_did_not_use(kernel, run):
    kernel.run("class Bank:\n    count = 0")
    kernel.run("class Acc:\n    def dep(self, n):\n        Bank.count += 1\n        return n")
    run(RIGHT, "a")
    assert "These checks pass" in kernel.run("%tutor check Acc().dep(3) should give 3").printed
    assert kernel.run("Bank.count").value == "0"
