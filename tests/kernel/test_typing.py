"""What students really type."""

import pytest

BODY = "def first(xs):\n    return xs[1]\nassert first([7]) == 7"


@pytest.mark.parametrize(
    ("top", "name"),
    [
        ("# Part 1\n\n%%tutor", "first"),
        ("   %%tutor", "first"),
        ("\ufeff%%tutor", "first"),
        ("%% tutor", "first"),
        ("%%Tutor", "first"),
        ("%%tutor q1  # Part 1", "q1"),
        ("%%tutor\n%config HintTutor.time_limit = 20", "first"),
        ("%%tutor\n!echo one \\\n  two", "first"),
        ("%%tutor\nfiles = !echo one", "first"),
        ("%%tutor\n%time x = 1", "first"),
        ("%%tutor\nimport asyncio\nawait asyncio.sleep(0)", "first"),
        ("%%tutor\n>>> x = 1", "first"),
        ("%%tutor\n%%time", "first"),
        ("%%tutor\n\n%%capture", "first"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_the_cell_runs_and_lines_stay_right(kernel, top, name, line_end):
    run = kernel.run(f"{top}\n{BODY}".replace("\n", line_end))
    line = top.count("\n") + 3
    assert (run.status, run.errors) == ("error", ["IndexError"])
    assert f"{name}: 1 of 1 check fails" in run.panel
    assert f"got IndexError on line {line}:" in run.panel
    assert f"line {line}" in run.traceback or f":{line}" in run.traceback
    source = kernel.events("ran")[-1]["cells"][-1]["source"]
    assert source.split("\n")[line - 1] == "    return xs[1]"
    assert "get_ipython" not in source


def test_a_cell_that_is_indented_as_a_whole_runs(kernel):
    run = kernel.run("  %%tutor\n  x = 1\n  assert x == 1")
    assert "These checks pass" in run.panel


def test_a_second_cell_magic_does_its_work(kernel):
    assert "Wall time" in kernel.run("%%tutor\n%%time\nx = 1\nassert x == 1").printed
    assert kernel.run("%%tutor\n%%capture kept\nprint('hello')").printed == ""
    assert kernel.run("kept.stdout").value == repr("hello\n")


def test_an_error_that_capture_keeps_to_itself_is_still_a_failure(kernel):
    run = kernel.run("%%tutor\n%%capture\nx = 0\n1 / x")
    assert "ZeroDivisionError on line 4" in run.panel


def test_a_magic_that_is_not_python_runs_without_the_tutor(kernel):
    run = kernel.run("%%tutor\n%%writefile note.txt\nhello")
    assert "stands back" in run.printed
    assert (kernel.folder / "note.txt").read_text() == "hello\n"


@pytest.mark.parametrize(
    "body",
    [
        "",
        "\n\n# your code here",
        "\nx = ...\nassert x == 3",
        "\ndef f(n):\n    raise NotImplementedError()\nassert f(1) == 2",
        '\ndef f(n):\n    """Double n."""\n    pass\nassert f(1) == 2',
    ],
)
def test_starter_code_is_not_started(kernel, body):
    assert "Not started" in kernel.run(f"%%tutor{body}").panel
    status = kernel.status()
    assert (status["state"], status["attempts"]) == ("not_started", 0)


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        ("x = 1\nprint(\u201chello\u201d)", 3, "curly"),
        ("x =\u00a01", 2, "break"),
        ("if True:\n        x = 1\n\ty = 2", 4, "tab"),
        ("def f(n)\n    return n", 2, "colon"),
        ("x = 1\nreturn x", 3, "function"),
    ],
)
def test_a_typo_is_explained_at_once_and_is_no_attempt(kernel, body, line, cause):
    kernel.run("%config HintTutor.struggle_minutes = 2")
    panel = kernel.run(f"%%tutor\n{body}").panel.lower()
    assert f"line {line}" in panel
    assert cause in panel
    assert cause in kernel.run("%tutor hint").printed.lower()
    assert kernel.status()["attempts"] == 0


def test_a_gated_typo_costs_a_hypothesis(kernel):
    kernel.run("%config HintTutor.typos = 'gated'")
    assert "colon" not in kernel.run("%%tutor\ndef f(n)\n    return n").panel
    assert "I think the bug is because" in kernel.run("%tutor hint").printed
    assert "Level 1" in kernel.run("%tutor hint the first line lacks something").printed


def test_a_hypothesis_is_stored_and_shown_as_typed(kernel, sum_to_n):
    kernel.run("x = 99")
    kernel.run(sum_to_n())
    typed = [
        "I don't add {x} or $x at the end",
        "the <b>loop</b> # stops early",
        "is it the range?",
        'the (last """ value is lost??',
        "the sum ends with \\",
    ]
    for hypothesis in typed:
        assert hypothesis in kernel.run(f"%tutor hint {hypothesis}").printed
    assert [hint["hypothesis"] for hint in kernel.status()["hints"]] == typed


def test_the_command_within_a_string_is_left_alone(kernel):
    assert kernel.run('text = """\n%tutor hint why?\n"""\ntext').value == repr("\n%tutor hint why?\n")


def test_an_unknown_command_lists_the_known_ones(kernel):
    run = kernel.run("%tutor hnit")
    assert run.status == "error"
    assert "%tutor hint [HYPOTHESIS]" in run.stream("stderr")
