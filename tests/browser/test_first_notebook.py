"""A newcomer's way through the first example notebook, in both front ends."""

import re

from browser.notebook_page import THEORY, answer
from playwright.sync_api import expect

SUM = "def sum_to_n"
FIRST_THEORY = "the loop <b>stops</b> too early for $n$"


def seconds_shown(panel):
    minutes, seconds = re.search(r"(\d+):(\d\d)", panel.get_by_role("timer").inner_text()).groups()
    return int(minutes) * 60 + int(seconds)


def test_the_whole_loop(open_notebook, front_end):
    notebook = open_notebook(front_end)
    notebook.run("%load_ext", "0.25", "30")
    panel = notebook.run(SUM)
    expect(panel.get_by_role("row", name="sum_to_n(3) 6 3")).to_be_visible()
    expect(notebook.cell(SUM).locator(".ht-saved")).to_be_hidden()
    notebook.inspect("01-failing", panel)
    wait_for_the_countdown(notebook, panel)
    take_the_first_hint(notebook, panel)
    climb(notebook, panel)
    fix_and_explain(notebook, panel)


def wait_for_the_countdown(notebook, panel):
    answer(panel, THEORY, "idk")
    expect(panel.get_by_role("alert")).to_contain_text("Give me a little more")
    answer(panel, THEORY, FIRST_THEORY)
    expect(panel.get_by_role("timer")).to_contain_text("Keep trying for")
    expect(panel.get_by_role("timer")).not_to_have_text(panel.get_by_role("timer").inner_text())
    expect(panel.get_by_role("button", name="Get a hint")).to_be_enabled()
    expect(notebook.region.or_(notebook.line)).to_have_count(0)
    notebook.inspect("02-countdown", panel)

    before_reload = seconds_shown(panel)
    notebook.save_and_reload()
    notebook.edit(SUM)
    assert 0 < seconds_shown(panel) < before_reload


def take_the_first_hint(notebook, panel):
    notebook.run("%load_ext", "= 30", "= 0")
    panel.get_by_role("button", name="Get a hint").dblclick()
    expect(panel.locator(".ht-card")).to_contain_text("Level 1 hint")
    expect(panel.locator("q")).to_have_text(FIRST_THEORY)
    expect(panel.get_by_label(THEORY)).to_have_value("")
    expect(panel).not_to_contain_text("Your theory first")
    expect(notebook.region).to_have_text(["for i in range(1, n):", "total += i"])
    expect(notebook.line.or_(notebook.expression)).to_have_count(0)
    notebook.inspect("03-region", panel, whole_page=True)

    panel.get_by_role("button", name="This helped").press("Enter")
    expect(panel).to_contain_text("Thank you for rating")
    expect(panel.get_by_label(THEORY)).to_be_focused()


def climb(notebook, panel):
    panel.get_by_label(THEORY).press_sequentially("the last number")
    notebook.edit(SUM, "range(1, n)", "range(0, n)")
    expect(notebook.region).to_have_count(0)
    notebook.run(SUM)
    notebook.run(SUM, "range(0, n)", "range(n)")
    expect(panel.get_by_label(THEORY)).to_have_value("the last number")
    answer(panel, THEORY, "the last number is never added")
    expect(panel.locator(".ht-card").first).to_contain_text("Level 2 hint")
    expect(notebook.line).to_have_text(["for i in range(n):"])
    notebook.inspect("04-line", panel, whole_page=True)

    panel.get_by_role("button", name="Step through").press("Enter")
    expect(panel).to_contain_text("total = 0")
    notebook.inspect("05-trace", panel)


def fix_and_explain(notebook, panel):
    notebook.command("hinttutor:weak-spots")
    spots = notebook.page.get_by_role("region", name="Weak spots")
    expect(spots).to_contain_text("1 still open")
    expect(spots).not_to_contain_text("range(n)")

    notebook.run(SUM, "range(n)", "range(n + 1)")
    expect(panel).to_contain_text("These checks pass")
    expect(notebook.line).to_have_count(0)
    notebook.inspect("06-passing", panel)
    answer(panel, "The bug happened because", "range stops before its end value, so n itself was never added")
    expect(panel.locator(".ht-title")).to_have_text("Explained")

    expect(spots).to_contain_text("1 time, explained 1 of 1")
    spots.get_by_text("Lesson and 1 past bug").press("Enter")
    for text in "Positions start at 0", "the last number is never added", "for i in range(n):", "Week of":
        expect(spots.get_by_text(text)).to_be_visible()
    notebook.inspect("07-explained", panel)
    notebook.inspect("08-weak-spots", spots, whole_page=True)
    notebook.use_theme("Dark")
    assert notebook.serious_findings(panel) + notebook.serious_findings(spots) == []


def test_the_other_states(open_notebook):
    notebook = open_notebook("lab")
    notebook.run("%load_ext")
    panel = notebook.run("def is_even")
    expect(panel).to_contain_text("colon")
    expect(notebook.line).to_have_text(["def is_even(n)"])
    notebook.inspect("09-typo", panel)

    panel = notebook.run("def count_vowels")
    expect(panel).to_contain_text("Not started")
    notebook.inspect("10-not-started", panel)

    panel = notebook.run("def average")
    notebook.inspect("11-unchecked", panel)
    answer(panel, "Say what it should give", "average([1, 2]) should give 1.5")
    expect(panel.get_by_role("row", name="average([1, 2]) about 1.5 1")).to_be_visible()

    notebook.page.set_viewport_size({"width": 620, "height": 1000})
    notebook.page.wait_for_function(
        "p => p.scrollWidth <= p.clientWidth && p.clientWidth < 400", arg=panel.element_handle()
    )
    notebook.inspect("12-narrow", panel)

    notebook.restart_kernel()
    expect(panel.get_by_text("Run the cell again to carry on")).to_be_visible()
    expect(panel.get_by_role("button")).to_have_count(0)
    notebook.inspect("13-restarted", panel)
