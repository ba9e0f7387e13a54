"""Checks that the student states in the panel, and cells that JupyterLab tells apart."""

from browser.notebook_page import START, answer
from playwright.sync_api import expect

CHECK = "Say what it should give or print"


def test_a_script_states_a_check_during_a_post_mortem_and_takes_it_back(open_notebook):
    scores = "%%tutor\nscores = [3, 4, 5]\n"
    notebook = open_notebook("lab", START, scores + "print(scores[3])", scores + "print(sum(scores))")
    notebook.run("%load_ext")
    first = notebook.run("print(scores[")
    expect(first).to_contain_text("IndexError")
    expect(notebook.run("print(sum(")).to_contain_text("It ran, and has no checks")
    expect(first).to_contain_text("IndexError")

    notebook.run("print(scores[", "[3])", "[1])")
    expect(first).to_contain_text("why did the bug happen")
    first.get_by_role("button", name="State a check").click()
    answer(first, CHECK, "it should print 5")
    expect(first).to_contain_text("1 of 1 check fails")
    expect(first).to_contain_text("it should print '5'")
    notebook.inspect("stated", first)

    first.get_by_role("button", name="Remove").click()
    expect(first).to_contain_text("It ran, and has no checks")
    expect(first).not_to_contain_text("You stated")
