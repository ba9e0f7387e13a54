import sys
import time

import pytest

from hinttutor_ext.kernel.capture import time_limit

needs_interval_timer = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot cut these short")


@pytest.fixture
def hurried(kernel):
    kernel.run("%config HintTutor.time_limit = 0.5")
    return kernel


@pytest.mark.parametrize(
    "body",
    [
        "while True:\n    pass",
        "def f():\n    while True: pass\nassert f() == 1",
        'def f():\n    """\n    >>> f()\n    1\n    """\n    while True: pass',
        "import time\nwhile True:\n    try:\n        time.sleep(0.2)\n    except:\n        pass",
        "import asyncio\nawait asyncio.sleep(100)",
        "import asyncio\nawait asyncio.sleep(0)\nwhile True: pass",
        pytest.param("import time\ntime.sleep(100)", marks=needs_interval_timer),
        pytest.param("n = 10\nn ** n ** n", marks=needs_interval_timer),
    ],
)
def test_an_endless_cell_is_stopped_and_the_kernel_lives_on(hurried, body):
    run = hurried.run(f"%%tutor\n{body}")
    assert run.status == "error"
    assert "stopped after 0.5 s" in run.traceback
    assert "hinttutor" not in run.traceback
    assert "still running on line" in run.panel
    status = hurried.status()
    assert (status["state"], status["attempts"]) == ("failing", 1)


def test_the_limit_ends_with_the_cell(hurried):
    hurried.run("%%tutor\nx = 1")
    assert hurried.run("import time; time.sleep(0.8)").status == "ok"


def test_zero_means_no_limit_and_an_interrupt_is_an_attempt(kernel):
    kernel.run("%config HintTutor.time_limit = 0")
    cell = "%%tutor\nimport time\ntime.sleep(0.1)\nprint('go', flush=True)\nn = 3\nwhile n > 0:\n    n += 1"
    run = kernel.run(cell, started=lambda: (time.sleep(0.3), kernel.manager.interrupt_kernel()))
    assert run.errors == ["KeyboardInterrupt"]
    assert "The cell did not finish" in run.panel
    assert kernel.status()["attempts"] == 1


def test_waiting_at_input_does_not_count(hurried):
    run = hurried.run(
        "%%tutor\nname = input()\nassert name == 'Ada'", answer=lambda: time.sleep(0.8) or "Ada"
    )
    assert "These checks pass" in run.panel


def test_the_limit_works_without_an_interval_timer(monkeypatch):
    monkeypatch.setattr(time_limit, "Alarm", time_limit.ThreadAlarm)
    namespace = {}
    with pytest.raises(time_limit.TimeLimitReached), time_limit.TimeLimit(0.05, namespace).running():
        exec("while True: pass", namespace)


@needs_interval_timer
def test_a_doctest_that_waits_for_ever_is_stopped(hurried):
    run = hurried.run('%%tutor\n"""\n>>> await asyncio.sleep(100)\n"""\nimport asyncio\nx = 1')
    assert run.errors == ["TimeLimitReached"]
    assert hurried.run("await asyncio.sleep(0, 'alive')").value == "'alive'"


@pytest.mark.parametrize("call", ["print(count)", "print(count, flush=True)", "print(count, end=' ')"])
def test_what_an_endless_loop_prints_does_not_bury_the_panel(hurried, call):
    run = hurried.run(f"%%tutor\ncount = 1\nwhile count <= 5:\n    {call}")
    assert run.printed.startswith("1")
    assert run.printed.endswith("as the cell did not finish.\n")
    assert len(run.printed) < 10_000
    assert "The cell did not finish" in run.panel


def test_a_cell_that_ends_prints_all_in_its_order(kernel):
    run = kernel.run("%%tutor\nfor n in range(500):\n    print(n)\ndisplay('shown')\nprint('end')\n1 / 0")
    assert run.printed.split() == [*map(str, range(500)), "end"]
    kinds = [message["msg_type"] for message in run.messages]
    before = run.messages[: kinds.index("display_data")]
    assert "".join(m["content"]["text"] for m in before if m["msg_type"] == "stream").endswith("499\n")
    assert kernel.run("import sys; type(sys.stdout).__name__").value == "'OutStream'"
