"""The tutor with no magic typed: the toolbar button, the shortcut and the palette."""

from browser.notebook_page import THEORY, answer
from playwright.sync_api import expect

ANSWER = "def double(n):\n    return n + 2"
CHECK = "assert double(3) == 6"


def test_from_a_plain_failure_to_the_hypothesis_box(open_notebook, front_end):
    notebook = open_notebook(front_end, ANSWER, CHECK)
    page = notebook.page
    notebook.run("def double")
    panel = notebook.run(CHECK)
    expect(notebook.cell(CHECK)).to_contain_text("AssertionError")
    expect(panel).to_have_count(0)

    page.get_by_role("button", name="Hint Tutor").click()
    expect(panel.get_by_label(THEORY)).to_be_focused()
    notebook.inspect("17-button", panel, whole_page=True)

    notebook.edit("def double")
    page.keyboard.press("Alt+Shift+H")
    expect(panel.get_by_label(THEORY)).to_be_focused()

    notebook.restart_kernel()
    notebook.run("def double")
    expect(notebook.run(CHECK).get_by_label(THEORY)).to_be_visible()

    choose_in_palette(notebook, "Turn Hint Tutor Off")
    notebook.run(CHECK)
    expect(notebook.cell(CHECK)).to_contain_text("AssertionError")
    expect(notebook.cell(CHECK).locator(".hinttutor")).to_have_count(0)
    choose_in_palette(notebook, "Ask Hint Tutor")
    expect(panel.get_by_label(THEORY)).to_be_focused()


def test_the_settings_that_turn_it_on(jupyter, open_notebook):
    jupyter.configure("lab/user-settings/hinttutor/plugin.jupyterlab-settings", {"alwaysOn": True})
    notebook = open_notebook("lab", ANSWER, CHECK)
    notebook.run("def double")
    expect(notebook.run(CHECK).get_by_label(THEORY)).to_be_visible()


def test_it_says_what_to_do_when_there_is_no_box(open_notebook):
    notebook = open_notebook(
        "lab", "import sys; sys.modules['hinttutor_ext'] = None", "del sys.modules['hinttutor_ext']"
    )
    button = notebook.page.get_by_role("button", name="Hint Tutor")
    notebook.run("import sys")
    button.click()
    expect(notebook.page.get_by_text("Hint Tutor cannot run in this kernel")).to_be_visible()
    notebook.run("del sys")
    button.click()
    expect(notebook.cell("del sys").locator(".ht-live")).to_contain_text("It ran")


def choose_in_palette(notebook, label):
    notebook.command("apputils:activate-command-palette")
    notebook.page.locator(".lm-CommandPalette-input").fill(label)
    notebook.page.locator(".lm-CommandPalette-item", has_text=label).click()


def test_the_button_stays_with_the_cell_that_ran_last(open_notebook):
    endless, slip = "count = 1\nwhile count <= 5:\n    pass", "gaps = np.array([1, np.nan]) == np.nan"
    start = "import numpy as np\n%load_ext hinttutor_ext\n%config HintTutor.time_limit = 1"
    notebook = open_notebook("lab", start, endless, "import maths", "print('hi'", slip, "total = 1 + 1")
    button = notebook.page.get_by_role("button", name="Hint Tutor")
    notebook.run("import numpy")
    notebook.edit("while count")
    notebook.page.keyboard.press("Control+Enter")
    notebook.page.wait_for_timeout(1000)  # An interrupt has to find the loop running.
    notebook.command("notebook:interrupt-kernel")
    expect(notebook.cell("while count")).to_contain_text("KeyboardInterrupt")
    button.click()
    expect(notebook.cell("while count")).to_contain_text("stopped after 1 s")
    expect(notebook.cell("while count").get_by_label(THEORY)).to_be_focused()

    panel = notebook.run("import maths")
    button.click()
    expect(panel.get_by_label(THEORY)).to_be_focused()

    expect(notebook.run("print('hi'")).to_contain_text("could not read")
    button.click()
    notebook.wait_for_kernel()
    expect(notebook.page.locator(".hinttutor input:focus")).to_have_count(0)

    panel = notebook.run("gaps =")
    button.click()
    expect(panel).to_contain_text("may not do what you meant")
    expect(panel.get_by_label(THEORY)).to_be_focused()
    notebook.inspect("28-doubted", panel)
    panel.get_by_role("button", name="It is as I meant").click()
    expect(panel).to_contain_text("It ran, and has no checks")

    panel = notebook.run("total = 1")
    button.click()
    expect(panel).to_contain_text("found none of the silent slips")
    notebook.inspect("29-no-slip", panel)
    answer(panel, "Say what it should give", "total should be 3")
    expect(panel.get_by_role("row", name="total 3 2")).to_be_visible()
