"""The panel's side in the kernel. What a browser makes of it is in tests/browser."""

import socket

PANEL = (
    "get_ipython().find_line_magic('tutor').__self__._hooks.dispatcher"
    "._panels._panels.copy().popitem()[1].controls"
)
COUNT = "import threading, ipywidgets; len(ipywidgets.Widget.widgets), threading.active_count()"


def test_a_hundred_runs_leave_no_pile_of_widgets_or_threads(kernel, sum_to_n):
    def after_runs(numbers):
        for number in numbers:
            kernel.run(f"{sum_to_n()}\ntried = {number}")
        kernel.run("%tutor weak-spots")
        return eval(kernel.run(COUNT).value)

    widgets, threads = after_runs([0])
    more_widgets, more_threads = after_runs(range(1, 100))
    assert more_widgets == widgets
    assert more_threads <= threads + 1  # The last search's thread may still be on its way out.


def test_unloading_closes_every_widget_and_the_magics(kernel, sum_to_n):
    kernel.run(sum_to_n())
    kernel.run("%unload_ext hinttutor_ext")
    assert eval(kernel.run(COUNT).value)[0] == 0
    assert "not found" in kernel.run("%%tutor\nx = 1").stream("stderr")


def test_the_kernel_and_the_panel_answer_while_a_model_works(kernel, sum_to_n):
    with socket.create_server(("127.0.0.1", 0)) as silent_server:
        silent_server.settimeout(60)
        kernel.run("%config HintTutor.model = 'ollama:any'\n%config HintTutor.model_timeout = 600")
        kernel.run(f"%config HintTutor.model_url = 'http://127.0.0.1:{silent_server.getsockname()[1]}'")
        kernel.run(sum_to_n())
        kernel.run(f"panel = {PANEL}\npanel.box.value = 'range stops early'\npanel.button.click()")
        with silent_server.accept()[0]:
            kernel.run("import asyncio\nwhile not panel.notice.value:\n    await asyncio.sleep(0.05)")
            assert (
                kernel.run("'Thinking' in panel.notice.value, panel.button.disabled").value == "(True, False)"
            )
            assert kernel.status()["hints"] == []
    kernel.run("import asyncio\nwhile 'Thinking' in panel.notice.value:\n    await asyncio.sleep(0.05)")
    assert "from a template" in kernel.run("panel.main.value").value
    assert kernel.status()["hints"][0]["hypothesis"] == "range stops early"


def test_the_students_text_stays_text(kernel):
    run = kernel.run("%%tutor <i>q1</i>\nx = '<img src=x>'\nassert x == '<script>'")
    html = "".join(str(message["data"]) for message in run.of("comm_msg"))
    assert "&lt;img src=x&gt;" in html
    assert not any(tag in html for tag in ("<img", "<script", "<i>"))


def test_a_text_that_arrives_well_after_its_enter_is_still_taken(kernel, sum_to_n):
    kernel.run(sum_to_n())
    kernel.run(
        f"import asyncio\npanel = {PANEL}\npanel.button.click()\n"
        "await asyncio.sleep(0.3)\npanel.box.value = 'range stops early'\n"
        "while not panel.notice.value or 'Thinking' in panel.notice.value:\n    await asyncio.sleep(0.05)"
    )
    assert [hint["hypothesis"] for hint in kernel.status()["hints"]] == ["range stops early"]
