import pytest
from notebook_files import answer, cell, graded, notebook_bytes, write_files

from hinttutor_ext.exercises.files.saving import as_toml
from hinttutor_ext.exercises.graders.importing import import_notebook
from hinttutor_ext.instructor.course_check import grading_risks
from hinttutor_ext.notebook.files import NotebookError, parse_notebook, read_notebook

DOUBLE = answer("def double(n):\n    ### BEGIN SOLUTION\n    return n * 2\n    ### END SOLUTION")
TEST = graded("assert double(1) == 2")


def imported(*cells, folder=None, **metadata):
    return import_notebook(parse_notebook(notebook_bytes(*cells, **metadata)), folder)


def otter_question(solution, *tests):
    raw = [
        cell(f"# {text}", "raw") for text in ("BEGIN SOLUTION", "END SOLUTION", "BEGIN TESTS", "END TESTS")
    ]
    start, end = cell("# BEGIN QUESTION\nname: q1", "raw"), cell("# END QUESTION", "raw")
    return imported(start, raw[0], solution, *raw[1:3], *tests, raw[3], end).specs[0]


@pytest.mark.parametrize(
    ("source", "release", "names"),
    [
        ("nbgrader/source", "nbgrader/release", ["squares", "sum_of_squares"]),
        ("otter/source", "otter/demo", ["q1", "q2", "q3"]),
    ],
)
def test_students_get_from_a_source_what_the_real_grader_released(shared, source, release, names):
    sources, releases = (
        import_notebook(read_notebook(shared / f"courses/{name}.ipynb"), None).specs
        for name in (source, release)
    )
    assert [spec.name for spec in sources] == names
    for ours, theirs in zip(sources, releases, strict=True):
        for part in ("task", "uses", "starter", "checks"):
            assert getattr(ours.sheet, part) == getattr(theirs.sheet, part)
        assert ours.reference
        assert theirs.reference is None


def test_blank_starters_are_named_after_what_their_tests_call(shared):
    specs = import_notebook(read_notebook(shared / "courses/ldssa/functions.ipynb"), None).specs
    assert (len(specs), specs[0].name, specs[-1].name) == (11, "print_hello", "list_calc")
    assert specs[-1].sheet.uses == ("prepare_list",)
    assert "class Capturing" in specs[0].setup


def test_nbgrader_keeps_solutions_hidden_tests_and_mark_schemes_from_students():
    prose = cell("Double it.\n=== BEGIN MARK SCHEME ===\nuses * 2\n=== END MARK SCHEME ===", "markdown")
    tests = graded(
        "assert double(1) == 2\n### BEGIN HIDDEN TESTS\nassert double(37) == 74\n### END HIDDEN TESTS"
    )
    (spec,) = imported(prose, DOUBLE, tests).specs
    assert (spec.sheet.task, spec.sheet.checks) == ("Double it.", ("assert double(1) == 2",))
    assert spec.key.hidden_checks == ("assert double(37) == 74",)
    assert "* 2" not in as_toml(spec.sheet)


@pytest.mark.parametrize("solution", ["double = lambda a: a[..., 0]", "# YOUR CODE HERE\ndouble = abs"])
def test_a_solution_with_no_markers_is_still_withheld(solution):
    (spec,) = imported(answer(solution), TEST).specs
    assert spec.sheet.starter == "# YOUR CODE HERE\nraise NotImplementedError()\n"
    assert spec.reference == solution + "\n"


def test_a_test_gets_what_earlier_cells_left_for_it():
    specs = imported(
        "%matplotlib inline\nimport math\nsizes = [1]\nsizes.append(2)\nprint(sizes)",
        DOUBLE,
        "result = double(2)",
        graded("from operator import eq\nassert eq(result, 4)"),
        graded("assert eq(double(0), 0)"),
    ).specs
    assert specs[0].setup == "import math\nsizes = [1]\nsizes.append(2)\n"
    assert specs[0].sheet.checks == (
        "result = double(2)\nfrom operator import eq\nassert eq(result, 4)\n",
        "from operator import eq\nassert eq(double(0), 0)\n",
    )


def test_asserts_that_share_state_stay_together_also_for_a_hidden_one():
    tests = "assert stack.pop() == 2\n### BEGIN HIDDEN TESTS\nassert stack.pop() == 1\n### END HIDDEN TESTS"
    (spec,) = imported(answer("stack = [1, 2]"), graded(tests)).specs
    assert spec.key.hidden_checks == ("assert stack.pop() == 2\nassert stack.pop() == 1\n",)


def test_an_answer_without_tests_is_kept_only_if_another_builds_on_it():
    found = imported(DOUBLE, answer("x = 1", "spare"), answer("y = double(2)"), graded("assert y == 4"))
    assert [(spec.name, spec.sheet.uses) for spec in found.specs] == [("double", ()), ("y", ("double",))]
    assert list(map(str, found.skipped)) == ["spare (cell 2): it has no tests"]


def test_tests_at_the_end_go_to_the_answers_that_they_call():
    specs = imported(DOUBLE, answer("y = 4"), TEST, graded("assert y == 4")).specs
    assert [spec.sheet.checks for spec in specs] == [("assert double(1) == 2",), ("assert y == 4",)]


def test_names_are_safe_and_distinct():
    specs = imported(
        answer("a = 1", "../Q 1"), graded("assert a"), answer("b = 1", "_q_1"), graded("assert b")
    ).specs
    assert [spec.name for spec in specs] == ["_Q_1", "_q_1_2"]


@pytest.mark.parametrize(
    ("solution", "starter"),
    [
        ("a, b = 17, 2  # SOLUTION", "a, b = ..."),
        ('row["n"] = 17 # SOLUTION', 'row["n"] = ...'),
        ("def f(n):\n    return n == 17 # SOLUTION", "def f(n):\n    ..."),
        ("def f(n):\n    return n, 17 >= n # SOLUTION", "def f(n):\n    ..."),
        ("def f(n):\n    return '17=' # SOLUTION", "def f(n):\n    ..."),
        ("b = 17 # SOLUTION NO PROMPT\nseed(17) # SEED\na = b # SOLUTION", "a = ..."),
        ('a = 17 # SOLUTION NO PROMPT\n""" # BEGIN PROMPT\na = 0\n"""; # END PROMPT', "a = 0"),
        ("a = 17", "..."),
    ],
)
def test_otter_solutions_become_blanks(solution, starter):
    spec = otter_question(solution, "assert True")
    assert spec.sheet.starter == starter + "\n"
    assert "17" in spec.reference


def test_otter_tests_keep_their_wanted_output_and_their_secrecy():
    config = '""" # BEGIN TEST CONFIG\nhidden: true\n""" # END TEST CONFIG\n'
    tests = cell("a + 1", output="2"), cell(config + "a == 1", output="True"), "# HIDDEN TEST\na > 0"
    spec = otter_question("a = 1 # SOLUTION", *tests)
    assert spec.sheet.checks == (">>> a + 1\n2\n",)
    assert spec.key.hidden_checks == ("assert a == 1", "assert a > 0")


def test_otter_test_files_are_read_and_never_run(tmp_path):
    files = {
        "tests/q1.py": """
            raise SystemExit
            test = {"suites": [{"cases": [{"code": '''
                >>> a
                1
                '''}, {"code": ">>> a < 9\\nTrue", "hidden": True}]}]}
            """,
        "tests/q2.py": "@test_case(hidden=False)\ndef test_b(b, env):\n    assert b\n",
    }
    cells = ["import otter\ngrader = otter.Notebook()"]
    cells += [text for n, v in enumerate("abc", 1) for text in (f"{v} = ...", f"grader.check('q{n}')")]
    found = imported(*cells, folder=write_files(tmp_path, files))
    first, second = found.specs
    assert (first.sheet.checks, first.key.hidden_checks) == ((">>> a\n1\n",), ("assert a < 9",))
    assert second.sheet.checks == ("def test_b(b, env):\n    assert b\ntest_b(b, globals())\n",)
    assert first.setup == ""
    assert [skipped.what for skipped in found.skipped] == ["q3"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"print(1)", "not a notebook"),
        (b'{"worksheets": []}', "older than Jupyter's format 4. Open it in Jupyter and save it"),
        (b"[" * 100_000, "not a notebook"),
        (b'{"cells": "\xe9"}', "not UTF-8"),
        (notebook_bytes("x = 1"), "neither nbgrader's marks nor otter's"),
        (notebook_bytes(DOUBLE, kernelspec={"language": "R"}), "is in R"),
        (notebook_bytes(answer("### BEGIN SOLUTION\nx = 1")), "cell 1: `BEGIN SOLUTION` has no `END"),
        (notebook_bytes(DOUBLE, graded("assert 1\n### END HIDDEN TESTS")), "cell 2: .* has no partner"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_notebook_that_cannot_be_imported_says_why(data, cause):
    with pytest.raises(NotebookError, match=cause):
        import_notebook(parse_notebook(data), None)


def test_a_notebook_saved_on_windows_reads_the_same():
    clean = notebook_bytes(DOUBLE, TEST)
    assert parse_notebook(b"\xef\xbb\xbf" + clean.replace(rb"\n", rb"\r\n")) == parse_notebook(clean)


@pytest.mark.parametrize(
    ("first", "is_risky"),
    [
        ("import math\n%load_ext hinttutor_ext", True),
        ("%tutor on", True),
        ("# Part 1\n%%tutor q1\nx = 1", True),
        ("try:\n    %load_ext hinttutor_ext\n    %tutor on\nexcept ImportError:\n    pass", False),
        ("# %tutor on", False),
    ],
)
def test_only_a_graded_notebook_that_needs_the_package_is_a_risk(first, is_risky):
    assert bool(list(grading_risks(parse_notebook(notebook_bytes(first, DOUBLE, TEST))))) == is_risky
    assert not list(grading_risks(parse_notebook(notebook_bytes(first))))


@pytest.mark.parametrize(("config", "risks"), [("pdf: true", 0), ("seed: 42", 1)])
def test_a_stand_in_makes_the_cell_magic_safe_unless_otter_seeds_cells(config, risks):
    stand_in = "try:\n    %load_ext hinttutor_ext\n"
    stand_in += "except ImportError:\n    shell.input_transformers_cleanup += [f]"
    raw = cell(f"# ASSIGNMENT CONFIG\ngenerate:\n    {config}", "raw"), cell("# BEGIN QUESTION", "raw")
    assert len(list(grading_risks(parse_notebook(notebook_bytes(*raw, stand_in, "%%tutor\nx = 1"))))) == risks
