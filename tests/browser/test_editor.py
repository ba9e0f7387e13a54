"""What the extension does in the student's editor."""

from browser.notebook_page import START, THEORY, answer
from playwright.sync_api import expect

HELPER = '''import math

def last_of(items):
    """The final item."""
    return items[-2]'''
DECOY = HELPER.replace("last_of", "second_last_of").replace("The final", "Not the final")
CELL = """%%tutor ends
def ends(items):
    return items[0], last_of(items)

assert ends([1, 2, 3]) == (1, 3)
assert ends([4, 5, 6, 7]) == (4, 7)"""


def test_marks_in_another_cell(open_notebook):
    notebook = open_notebook("lab", START, HELPER, DECOY, CELL)
    for text in "%load_ext", "def last_of", "def second_last_of":
        notebook.run(text)
    panel, helper = notebook.run("def ends"), notebook.cell("def last_of")
    answer(panel, THEORY, "it picks the wrong item")
    expect(helper.locator(notebook.region)).to_have_count(3)
    expect(notebook.region).to_have_count(3)

    for old, new in ("[-2]", "[-3]"), ("[-3]", "[0]"):
        notebook.run("def last_of", old, new)
        notebook.run("def ends")
    answer(panel, THEORY, "the position is too small")
    expect(helper.locator(notebook.line)).to_have_text(["return items[0]"])
    notebook.inspect("15-another-cell", panel, whole_page=True)

    notebook.save_and_reload()
    expect(helper.locator(notebook.line)).to_have_count(1)
    notebook.edit("def last_of", "import math", "import math\nimport os")
    expect(notebook.line).to_have_text(["return items[0]"])

    notebook.edit("def ends")
    notebook.command("notebook:clear-cell-output")
    expect(notebook.line).to_have_count(0)


def test_the_expression_is_marked_until_the_setting_says_no(open_notebook):
    code = "def words(text):\n    count = len(text.split)\n    return count"
    notebook = open_notebook("lab", START, f"%%tutor\n{code}\n\nassert words('a b') == 2")
    notebook.run("%load_ext")
    panel = notebook.run("def words")
    answer(panel, THEORY, "it counts the letters")
    expect(panel).to_contain_text("Level 1 hint")
    notebook.run("def words", "return count", "return int(count)")
    notebook.run("def words", "int(count)", "abs(count)")
    answer(panel, THEORY, "len is given the wrong thing")
    expect(panel.locator(".ht-card").first).to_contain_text("text.split")
    expect(notebook.expression).to_have_text("text.split")
    expect(notebook.line).not_to_have_css("box-shadow", "none")
    notebook.inspect("16-expression", panel, whole_page=True)

    notebook.command("settingeditor:open", query="Hint Tutor")
    notebook.page.get_by_label("Mark the hinted code").uncheck()
    expect(notebook.line).to_have_css("box-shadow", "none")


def test_a_tutor_cell_keeps_highlighting_and_completion(jupyter, open_notebook):
    # By default the completer gives the kernel one second, which a busy machine misses.
    completer = "lab/user-settings/@jupyterlab/completer-extension/manager.jupyterlab-settings"
    jupyter.configure(completer, {"providerTimeout": 60_000})
    code = "def shout(word):\n    return word.upper() + '!'  # loud"
    notebook = open_notebook(
        "lab", START + "\nbanana_bread = banana_split = 1", code + " one", f"%%tutor q1\n{code} two"
    )

    def colours(text):
        script = "spans => spans.map(span => [span.textContent, getComputedStyle(span).color])"
        lines = notebook.cell(text).locator(".cm-line").filter(has_not_text="%%tutor")
        return lines.locator("span").evaluate_all(script)[:-1]

    expect(notebook.cell("loud two").locator("span", has_text="return")).to_be_visible()
    assert len({colour for _, colour in colours("loud one")}) >= 4
    assert colours("loud two") == colours("loud one")

    notebook.run("%load_ext")
    notebook.edit("loud two")
    notebook.page.keyboard.press("ControlOrMeta+End")
    notebook.page.keyboard.type("\nbanana_")
    expect(notebook.cell("loud two").locator(".jp-mod-completer-enabled")).to_have_count(1)
    notebook.page.keyboard.press("Tab")
    expect(notebook.page.locator(".jp-Completer-match")).to_have_text(["banana_bread", "banana_split"])
