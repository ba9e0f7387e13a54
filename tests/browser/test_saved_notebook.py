"""A saved notebook on a new kernel, with the lab extension turned off."""

import nbformat
from browser.notebook_page import START, THEORY, answer
from playwright.sync_api import expect

CELL = "%%tutor\ndef double(n):\n    twice = n + 2\n    return twice\n\nassert double(3) == 6"


def test_it_reads_as_text_and_carries_on(jupyter, open_notebook, front_end):
    jupyter.disable("hinttutor")
    notebook = open_notebook(front_end, START, CELL)
    assert not notebook.page.evaluate("window.jupyterapp.commands.hasCommand('hinttutor:ask')")
    notebook.run("%load_ext")
    panel, cell = notebook.run("def double"), notebook.cell("def double")
    answer(panel, THEORY, "I add where I should not")
    expect(cell.locator(".ht-saved")).to_contain_text("Level 1 hint")

    notebook.restart_kernel()
    notebook.save_and_reload()
    expect(cell.get_by_text("Error displaying widget")).to_be_attached()
    expect(cell.get_by_text("Error displaying widget")).to_be_hidden()
    for text in "1 of 1 check fails", "I add where I should not", "Run the cell again to carry on":
        expect(cell.get_by_text(text)).to_be_visible()
    notebook.inspect("14-reopened", cell.locator(".ht-saved"), whole_page=True)

    # A change on disk makes it a stranger's notebook, whose styles and widgets Jupyter does not trust.
    saved = nbformat.read(notebook.path, 4)
    saved.cells[0].source += "\n# handed in"
    nbformat.write(saved, notebook.path)
    notebook.reload()
    expect(cell.get_by_text("double(3): expected 6, got 5")).to_be_visible()
    expect(cell.get_by_text("1 of 1 check fails").filter(visible=True)).to_have_count(1)

    notebook.run("%load_ext")
    expect(notebook.run("def double").get_by_text("I add where I should not")).to_be_visible()
