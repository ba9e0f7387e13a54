import os
import secrets
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

from hinttutor_ext.hub.classroom.config import free_ports

CELL = """%%tutor
def sum_to_n(n):
    total = 0
    for i in range(1, n):
        total += i
    return total

assert sum_to_n(3) == 6
assert sum_to_n(5) == 15"""
START = "%load_ext hinttutor_ext\n%config HintTutor.struggle_minutes = 0"
expect.set_options(timeout=60_000)


@pytest.fixture
def page(tmp_path):
    cells = map(nbformat.v4.new_code_cell, (START, CELL, "%tutor weak-spots"))
    nbformat.write(nbformat.v4.new_notebook(cells=list(cells)), tmp_path / "work.ipynb")
    (port,), token = free_ports(1), secrets.token_hex()
    folders = {
        name: str(tmp_path / name) for name in ("JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "IPYTHONDIR")
    }
    command = [sys.executable, "-m", "notebook", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    url = f"http://127.0.0.1:{port}/notebooks/work.ipynb?token={token}"
    with (
        subprocess.Popen(
            [*command, f"--port={port}"], cwd=tmp_path, env=os.environ | folders | {"JUPYTER_TOKEN": token}
        ) as server,
        sync_playwright() as playwright,
    ):
        try:
            httpx.Client(transport=httpx.HTTPTransport(retries=8)).get(url)
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(url)
            page.wait_for_function("window.Jupyter?.notebook?.kernel?.info_reply?.status === 'ok'")
            yield page
        finally:
            server.terminate()


def run(page, index, source=None):
    page.evaluate(
        """([index, source]) => {
            const cell = Jupyter.notebook.get_cell(index);
            if (source) cell.set_text(source);
            cell.execute();
        }""",
        [index, source],
    )
    return page.locator(".code_cell").nth(index)


def say(panel, text):
    box = panel.get_by_role("textbox").last
    box.fill(text)
    box.press("Enter")


def test_the_students_loop(page):
    run(page, 0)
    panel = run(page, 1).locator(".ht-live")
    expect(panel.get_by_role("row", name="sum_to_n(3) 6 3")).to_be_visible()
    say(panel, "the loop stops before the last number")
    expect(panel).to_contain_text("Level 1 hint")
    expect(panel).to_contain_text("right track")
    if folder := os.environ.get("HINTTUTOR_SCREENSHOTS"):
        page.screenshot(path=Path(folder, "classic-hint.png"), full_page=True)
    run(page, 1, CELL.replace("range(1, n)", "range(1, n + 1)"))
    expect(panel).to_contain_text("got you past it")
    say(panel, "range stops before its end value, so n was never added")
    expect(panel).to_contain_text("range(1, n + 1)")
    expect(run(page, 2)).to_contain_text("explained 1 of 1")
