"""Whole exchanges in the panel: on a function, and on a table."""

from browser.notebook_page import START, THEORY, answer
from playwright.sync_api import expect

BONUS = """%%tutor
def add_bonus(scores):
    raised = scores
    for i in range(len(raised)):
        raised[i] += 10
    return raised

def both(scores):
    return scores, add_bonus(scores)

assert both([1, 5]) == ([1, 5], [11, 15])
assert both([2, 3, 4]) == ([2, 3, 4], [12, 13, 14])"""
READ = """import pandas as pd
days = pd.DataFrame({'day': [5, 6, 7], 'town': ['<b>Uig', 'Oban', 'Uig'], 'mm': [0, 2, 9]})"""
STEP = "wet = days[days['mm'] > 0][['town', 'mm']]"
USE = "wet['day'].max()"


def test_from_a_pointed_line_to_the_two_runs(open_notebook):
    notebook = open_notebook("lab", START, BONUS)
    notebook.run("%load_ext")
    panel = notebook.run("def add_bonus")
    expect(notebook.cell("def add_bonus").locator(".cm-lineNumbers")).to_be_visible()
    panel.get_by_label("Suspect a line?").select_option(label="line 3: raised = scores")
    notebook.inspect("20-pointing", panel)
    panel.get_by_role("button", name="Get a hint").click()
    expect(panel.locator("q")).to_have_text("line 3")
    expect(panel).to_contain_text("what do you expect scores to hold")
    notebook.inspect("21-question", panel)

    answer(panel, "Your answer", "it's [1,5]")
    expect(panel).to_contain_text("scores is [11, 15]")
    expect(panel.get_by_label("Your answer")).to_be_hidden()
    expect(panel.get_by_label(THEORY)).to_be_focused()
    step_through(notebook, panel)
    save_from_the_box(notebook, panel)

    notebook.run("def add_bonus", "= scores", "= list(scores)")
    answer(panel, "The bug happened because", "beide Namen zeigten auf dieselbe Liste")
    expect(panel).to_contain_text("One more question")
    expect(panel).not_to_contain_text("The new run")
    notebook.inspect("23-follow-up", panel)
    answer(panel, "In the old run", "[11, 15]")
    expect(panel.locator(".ht-title")).to_have_text("Explained")
    expect(panel.get_by_role("row", name="line 3 raised = scores raised = list(scores)")).to_be_visible()
    expect(panel.get_by_role("columnheader", name="The new run")).to_be_visible()
    notebook.inspect("24-two-runs", panel)


def step_through(notebook, panel):
    panel.get_by_role("button", name="Step through both([1, 5])").click()
    expect(panel).to_contain_text("Step 1 of")
    panel.get_by_role("button", name="Next").click()
    expect(panel).to_contain_text("Step 2 of")
    panel.get_by_role("spinbutton", name="Step").press("ArrowUp")
    expect(panel.locator("[aria-current]")).to_contain_text("raised[i] += 10")
    expect(panel.locator(".ht-frame")).to_have_count(2)
    expect(panel.locator(".ht-changed").last).to_contain_text("the same object as scores in both")
    notebook.inspect("22-picture", panel)


def save_from_the_box(notebook, panel):
    assert "Level 1 hint" not in notebook.path.read_text()
    with notebook.page.expect_response(
        lambda response: response.request.method == "PUT" and "contents" in response.url
    ):
        panel.get_by_label(THEORY).press("Control+s")
    assert "Level 1 hint" in notebook.path.read_text()


def test_from_what_an_error_means_to_the_trail_of_a_table(open_notebook):
    notebook = open_notebook("lab", f"{START}\n%tutor on", READ, STEP, USE)
    for cell in "%load_ext", "import pandas", "wet = ":
        notebook.run(cell)
    panel = notebook.run(USE)
    answer(panel, THEORY, "say it more simply")
    expect(panel.get_by_label(THEORY)).to_have_value("")
    expect(panel.locator(".ht-card")).to_have_count(0)
    notebook.inspect("25-meaning", panel)

    answer(panel, THEORY, "one of the steps loses something")
    expect(panel).to_contain_text("Which columns do you expect")
    answer(panel, "Your answer", "day, town, mm")
    expect(panel).to_contain_text("has the columns town and mm")
    panel.get_by_role("button", name="Step through your data").click()
    expect(panel.get_by_role("cell", name="'<b>Uig'")).to_be_visible()
    notebook.inspect("26-trail", panel)
    panel.get_by_role("spinbutton", name="Step").fill("4")
    expect(panel.locator(".ht-grid th")).to_have_text(["row", "town", "mm"])

    notebook.run("wet = ", "'town'", "'day'")
    notebook.run(USE)
    answer(panel, "The bug happened because", "I had selected only town and mm, so the day column was gone")
    expect(
        panel.get_by_role("row", name="an error no error").or_(panel.get_by_text("One more question"))
    ).to_be_visible()
    notebook.inspect("27-data-review", panel)
