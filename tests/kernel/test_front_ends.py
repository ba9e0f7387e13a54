"""The tutor away from JupyterLab: in VS Code, with its store on a drive, and with messages on a subshell."""

import json
from threading import Event, Thread

import pytest
from kernel.test_panel import PANEL

from hinttutor_ext.tutor.store.log import Store

BUG = "%%tutor\nscores = [3, 4]\nprint(scores[2])"
ENDLESS = "%%tutor\ndef count(n):\n    while n != 0:\n        n -= 2\n    return n"


def test_vs_code_names_the_notebook_in_a_variable(start_kernel, tmp_path):
    (tmp_path / "labs").mkdir()
    cell = {"cell_type": "code", "source": "rate = 2", "metadata": {}}
    (path := tmp_path / "labs/week 1.ipynb").write_text(json.dumps({"cells": [cell]}))
    kernel = start_kernel()
    kernel.run(f"__vsc_ipynb_file__ = {str(path)!r}")
    kernel.load()
    kernel.run("%reset -f")
    kernel.run(BUG)
    assert {row["notebook"] for row in Store(kernel.store).export()} == {"week 1.ipynb"}


def test_a_setting_moves_the_store(kernel, tmp_path):
    kernel.run(f"%config HintTutor.store_folder = {str(tmp_path / 'drive/tutor')!r}")
    assert "Mount its drive" in kernel.run(BUG).printed
    (tmp_path / "drive").mkdir()
    assert "IndexError" in kernel.run(BUG).panel
    assert "ran" in [row["kind"] for row in Store(tmp_path / "drive/tutor/store.sqlite").export()]
    assert kernel.events("ran") == []


def test_code_above_the_magic_is_told_what_to_do(kernel):
    assert "must be the first line of its cell" in kernel.run(f"x = 1\n{BUG}").stream("stderr")


@pytest.mark.parametrize("header", ["%%tutor\n", ""])
@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("if 0:\n    pass\n" + "elif 0:\n    pass\n" * 250, "Split the longest chain"),
        ("#\n" * 10_001, "longer than 10,000 lines"),
    ],
    ids=["deep", "long"],
)
def test_a_failing_cell_past_a_limit_gets_one_line(kernel, header, code, advice):
    kernel.run("%tutor on")
    run = kernel.run(f"{header}{code}[][0]")
    assert (run.errors, run.printed.count(advice), run.panel) == (["IndexError"], 1, "")


def wait_for(kernel, words):
    text = "panel.main.value + panel.notice.value"
    kernel.run(f"import asyncio\nwhile {words!r} not in {text}:\n    await asyncio.sleep(0.05)")


def state_a_check_from_another_thread(kernel):
    """That is where a subshell delivers a click."""
    kernel.run(ENDLESS)
    kernel.run(
        f"import threading\npanel = {PANEL}\npanel.add_check.click()\n"
        "panel.box.value = 'count(3) should give 0'\nthreading.Thread(target=panel.button.click).start()"
    )


def test_a_check_of_an_endless_loop_is_stopped_on_whichever_thread_it_was_stated(kernel):
    kernel.run("%config HintTutor.time_limit = 0.5")
    state_a_check_from_another_thread(kernel)
    wait_for(kernel, "1 of 1 check fails")
    assert kernel.status()["state"] == "failing"


def test_an_interrupt_frees_the_panel_from_an_endless_check(start_kernel):
    kernel, is_free = start_kernel(), Event()
    kernel.load()
    kernel.run("%config HintTutor.time_limit = 0")
    state_a_check_from_another_thread(kernel)

    def interrupt_until_free():
        while not is_free.wait(3):
            kernel.manager.interrupt_kernel()

    (interrupting := Thread(target=interrupt_until_free)).start()
    try:
        while "Thinking" in (shown := kernel.run("panel.notice.value").value or "Thinking") or shown == "''":
            continue
    finally:
        is_free.set()
        interrupting.join()
    assert kernel.run("1 + 1").value == "2"
