"""A newcomer's way through the first example notebook."""

import re

from playwright.sync_api import expect

SUM = "def sum_to_n"
THEORY = "I think the bug is because"


def answer(panel, prompt, text):
    box = panel.get_by_label(prompt)
    box.fill(text)
    box.press("Enter")


def seconds_shown(panel):
    minutes, seconds = re.search(r"(\d+):(\d\d)", panel.get_by_role("timer").inner_text()).groups()
    return int(minutes) * 60 + int(seconds)


def test_the_whole_loop(notebook):
    notebook.run("%load_ext", "0.25", "5")
    panel = notebook.run(SUM)
    expect(panel.get_by_role("row", name="sum_to_n(3) 6 3")).to_be_visible()
    notebook.photograph("1-failing", panel)

    answer(panel, THEORY, "idk")
    expect(panel.get_by_role("alert")).to_contain_text("Give me a little more")
    answer(panel, THEORY, "the loop <b>stops</b> too early for $n$")
    expect(panel.get_by_role("timer")).to_contain_text("Keep trying for")
    expect(panel.get_by_role("timer")).not_to_have_text(panel.get_by_role("timer").inner_text())
    expect(panel.get_by_role("button", name="Get a hint")).to_be_enabled()
    notebook.photograph("2-countdown", panel)

    before_reload = seconds_shown(panel)
    notebook.command("docmanager:save")
    notebook.page.reload()
    notebook.wait_for_kernel()
    assert 0 < seconds_shown(panel) < before_reload

    notebook.run("%load_ext", "= 5", "= 0")
    panel.get_by_role("button", name="Get a hint").dblclick()
    expect(panel.locator(".ht-card")).to_contain_text("Level 1 hint")
    expect(panel.locator("q")).to_have_text("the loop <b>stops</b> too early for $n$")
    expect(panel.get_by_label(THEORY)).to_have_value("")
    expect(panel).not_to_contain_text("Your theory first")
    panel.get_by_role("button", name="This helped").click()
    expect(panel).to_contain_text("Thank you for rating")

    panel.get_by_label(THEORY).press_sequentially("the last number")
    notebook.run(SUM, "range(1, n)", "range(0, n)")
    notebook.run(SUM, "range(0, n)", "range(n)")
    expect(panel.get_by_label(THEORY)).to_have_value("the last number")
    answer(panel, THEORY, "the last number is never added")
    expect(panel.locator(".ht-card").first).to_contain_text("Level 2 hint")
    notebook.photograph("3-hint", panel)
    panel.get_by_text("Step through").click()
    expect(panel.get_by_role("cell", name="total = 0").first).to_be_visible()
    notebook.photograph("4-trace", panel)

    notebook.run(SUM, "range(n)", "range(n + 1)")
    expect(panel).to_contain_text("These checks pass")
    notebook.photograph("5-passing", panel)
    answer(panel, "The bug happened because", "range stops before its end value, so n itself was never added")
    expect(panel.locator(".ht-title")).to_have_text("Explained")
    notebook.photograph("6-explained", panel)

    panel = notebook.run("def is_even")
    expect(panel).to_contain_text("colon")
    notebook.photograph("7-typo", panel)

    panel = notebook.run("def average")
    notebook.photograph("8-unchecked", panel)
    answer(panel, "Say what a call should give", "average([1, 2]) should give 1.5")
    expect(panel.get_by_role("row", name="average([1, 2]) about 1.5 1")).to_be_visible()

    expect(notebook.run("def count_vowels")).to_contain_text("Not started")
    spots = notebook.run("%tutor weak-spots")
    expect(spots).to_contain_text("1 time, explained 1 of 1")
    notebook.photograph("9-weak-spots", spots)

    notebook.page.set_viewport_size({"width": 620, "height": 1300})
    notebook.page.wait_for_function(
        "p => p.scrollWidth <= p.clientWidth && p.clientWidth < 400", arg=panel.element_handle()
    )
    notebook.photograph("10-narrow", panel)

    notebook.page.evaluate("window.jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(panel.get_by_text("Run the cell again to carry on")).to_be_visible()
    expect(panel.get_by_role("button")).to_have_count(0)
    notebook.photograph("11-restarted", panel)
