"""The tutor with no magic typed: the toolbar button, the shortcut and the palette."""

from browser.notebook_page import THEORY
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
    expect(notebook.page.get_by_text("Hint Tutor is on. Run your code")).to_be_visible()


def choose_in_palette(notebook, label):
    notebook.command("apputils:activate-command-palette")
    notebook.page.locator(".lm-CommandPalette-input").fill(label)
    notebook.page.locator(".lm-CommandPalette-item", has_text=label).click()
