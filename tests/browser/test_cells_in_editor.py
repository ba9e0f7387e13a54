"""The extension tells the kernel of cells that have been neither run nor saved."""

from browser.notebook_page import START, THEORY, answer
from playwright.sync_api import expect

SENT = "print('sent:', 'hinttutor' in get_ipython().get_parent()['metadata'])"


def test_an_edit_that_is_not_saved_is_seen(open_notebook, front_end):
    notebook = open_notebook(front_end, f"{START}\n%tutor on", "fares = {'Oban': 4}", "top = fares['Uig']")
    notebook.run("%load_ext")
    notebook.run("fares = {")
    notebook.edit("fares = {", "4}", "4, 'Uig': 7}")
    panel = notebook.run("top = ")
    answer(panel, THEORY, "the key is not in there")
    expect(panel).to_contain_text("You have edited the cell that defines")


def test_a_kernel_without_the_tutor_is_offered_the_cells_only_once(open_notebook):
    notebook = open_notebook("lab", "first = 1", SENT, START)
    for text, sent in ("first = 1", False), ("%load_ext", True):
        notebook.run(text)
        notebook.run("get_parent")
        expect(notebook.cell("get_parent").locator(".jp-OutputArea")).to_contain_text(f"sent: {sent}")
