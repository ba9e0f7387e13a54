"""The whole loop through `%tutor`, in a real kernel."""

import json
import socket

import pytest

from hinttutor_ext.hints.catalog import title_of

BAD_BOUND = """%%tutor
def total(xs):
    result = 0
    for i in range(len(xs) + 1):
        result += xs[i]
    return result
assert total([1, 2]) == 3
assert total([]) == 0
"""


def climb(kernel, cell, levels):
    """Returns all that the kernel sent."""
    runs = [kernel.run(cell), kernel.run("%tutor hint the loop goes wrong at first")]
    for level in range(2, levels + 1):
        runs += [kernel.run(f"{cell}\ntried = {level}, {again}") for again in (1, 2)]
        runs.append(kernel.run(f"%tutor hint the loop goes wrong in way {level}"))
    return runs


def test_a_restart_loses_nothing(start_kernel, sum_to_n):
    first = start_kernel()
    first.run("%load_ext hinttutor_ext")
    first.run(sum_to_n())
    assert "Keep trying for" in first.run("%tutor hint range stops early").printed
    assert 0 < first.status()["seconds_left"] <= 120
    first.stop()
    second = start_kernel()
    second.load()
    assert "progress is kept" in second.run("%tutor hint").printed
    second.run(sum_to_n())
    assert "You thought: range stops early" in second.run("%tutor hint").printed
    assert second.status()["attempts"] == 1


def test_from_failure_to_weak_spots(kernel, sum_to_n):
    climb(kernel, sum_to_n(), 4)
    status = kernel.status()
    assert {key: status[key] for key in ("exercise", "state", "attempts", "level", "seconds_left")} == {
        "exercise": "sum_to_n",
        "state": "failing",
        "attempts": 7,
        "level": 4,
        "seconds_left": 0,
    }
    assert [(hint["level"], hint["line"]) for hint in status["hints"]] == [(1, None), (2, 4), (3, 4), (4, 4)]
    assert "line 3: total = 0" in kernel.run("%tutor status").printed
    reply = kernel.run("%tutor explain for 1 it should add 1 and give 1").printed
    assert reply.strip() == kernel.events("answered")[0]["reply"]
    assert "why did the bug happen?" in kernel.run(sum_to_n("1, n + 1")).panel
    reason = "range stops before its end value, so the loop never added n itself"
    assert kernel.run(f"%tutor explain {reason}").printed.startswith("Explained.")
    assert "off by one: 1 time, explained 1 of 1" in kernel.run("%tutor weak-spots").panel.lower()


def test_panel_hint_store_and_weak_spots_name_one_pattern(kernel):
    runs = climb(kernel, BAD_BOUND, 3)
    assert "IndexError" in runs[0].panel
    assert {event["pattern"] for event in kernel.events("diagnosed")} == {"off_by_one"}
    named = title_of("off_by_one").lower()
    hint = kernel.events("hinted")[-1]["text"]
    assert named in hint.lower().replace("-", " ")
    assert hint in kernel.run(BAD_BOUND).panel
    assert f"{named}: 1 time" in kernel.run("%tutor weak-spots").panel.lower()


def test_the_fix_is_in_no_output_widget_or_store(kernel, sum_to_n):
    runs = climb(kernel, sum_to_n(), 4)
    runs += map(kernel.run, ["%tutor explain it should give 1", "%tutor status", "%tutor weak-spots"])
    assert kernel.events("diagnosed")[-1]["basis"] == "proven"
    assert any(run.of("comm_msg") for run in runs)
    sent = json.dumps([message["content"] for run in runs for message in run.messages])
    files = b"".join(file.read_bytes() for file in kernel.store.parents[1].rglob("hinttutor/*"))
    for text in sent, files.decode("latin-1"):
        assert "range(1,n)" in text.replace(" ", "")
        assert "n+1" not in text.replace(" ", "")


def test_a_passing_cell_starts_no_worker_and_imports_no_search(start_kernel, sum_to_n):
    kernel = start_kernel()
    kernel.load()
    kernel.run(sum_to_n("1, n + 1"))
    run = kernel.run(
        "import psutil, sys; psutil.Process().children(), 'hinttutor_ext.diagnosis.jobs' in sys.modules"
    )
    assert run.value == "([], False)"


def test_the_student_can_state_a_check(kernel):
    cell = "%%tutor\ndef double(n):\n    return n + 2"
    assert "should give" in kernel.run(cell).panel
    assert kernel.status()["state"] == "unchecked"
    assert "Nothing is called `doubel`" in kernel.run("%tutor hint doubel(3) should give 6").printed
    assert "double(3): expected 7, got 5" in kernel.run("%tutor hint double(3) should give 7").printed
    assert "double(3): expected 6, got 5" in kernel.run("%tutor hint double(3) should give 6").printed
    assert "Level 1" in kernel.run("%tutor hint n should be 6").printed
    assert kernel.run(cell).errors == ["AssertionError"]
    assert "These checks pass" in kernel.run(cell.replace("+", "*")).panel


def test_the_student_can_state_what_a_call_should_print(kernel):
    cell = "%%tutor\ndef stars(n):\n    for row in range(n):\n        print('*' * row)"
    kernel.run(cell)
    assert "stars(2): expected **, got *" in kernel.run("%tutor hint stars(2) should print **").printed
    assert "1 of 1 check fails" in kernel.run(r"%tutor hint stars(2) should print '*\n**'").printed
    assert kernel.diagnosed()[0] == "rule"  # One stated value is only a lead.
    assert "These checks pass" in kernel.run(cell.replace("range(n)", "range(1, n + 1)")).panel


@pytest.mark.parametrize(
    ("cell", "state", "notice"),
    [
        ("def sq(x): return x * 2\nassert(sq(3) == 9, 'wrong')", "unchecked", "line 3 can never fail"),
        ("import numpy as np\nassert 2 * np.ones(2) == np.ones(2) + 1", "failing", "np.array_equal"),
    ],
)
def test_a_faulty_check_is_named(kernel, cell, state, notice):
    assert notice in kernel.run(f"%%tutor\n{cell}").printed
    assert kernel.status()["state"] == state


def test_a_command_with_two_percent_signs_makes_no_exercise(kernel):
    run = kernel.run("%%tutor hint the loop is wrong")
    assert "one percent sign: %tutor hint the loop is wrong" in run.printed + run.stream("stderr")
    assert not kernel.events("ran")


def test_a_model_that_is_down_costs_no_hint(kernel, sum_to_n):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        kernel.run("%config HintTutor.model = 'ollama:any'")
        kernel.run(f"%config HintTutor.model_url = 'http://127.0.0.1:{closed.getsockname()[1]}'")
        kernel.run(sum_to_n())
        printed = kernel.run("%tutor hint range stops early").printed
    assert "from a template" in printed
    assert "No model's hint this time" in printed
    assert kernel.status()["hints"][0]["source"] == "template"


def test_a_bad_setting_is_refused_by_name(kernel):
    assert "does not name a model" in kernel.run("%config HintTutor.model = 'llama'").stream("stderr")
    assert "time_limit" in kernel.run("%config HintTutor.time_limit = -1").stream("stderr")
