"""A real JupyterLab on loopback, with a copy of the example notebooks, in a real Chromium."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

EXAMPLES = Path(__file__).parents[2] / "example_notebooks"
expect.set_options(timeout=60_000)


class Notebook:
    def __init__(self, page, screenshots):
        self.page, self._screenshots = page, screenshots

    def wait_for_kernel(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )

    def command(self, name, **arguments):
        self.page.evaluate(
            "([n, a]) => window.jupyterapp.commands.execute(n, a).then(() => {})", [name, arguments]
        )

    def cell(self, text):
        return self.page.locator(".jp-CodeCell").filter(has=self.page.locator(".cm-content", has_text=text))

    def run(self, text, old="", new=""):
        """Run the cell that holds `text`, after replacing `old` in it with `new`."""
        self.page.evaluate(
            """([text, old, replacement]) => {
                const notebook = window.jupyterapp.shell.currentWidget.content;
                const source = cell => cell.model.sharedModel.getSource();
                notebook.activeCellIndex = notebook.widgets.findIndex(
                    cell => cell.model.type === "code" && source(cell).includes(text));
                const cell = notebook.activeCell;
                cell.model.sharedModel.setSource(source(cell).replace(old, replacement));
            }""",
            [text, old, new],
        )
        self.cell(text).locator(".cm-content").click()
        self.command("notebook:run-cell")
        return self.cell(text).locator(".hinttutor")

    def photograph(self, name, panel):
        for theme in ("Dark", "Light") if self._screenshots else ():
            self.command("apputils:change-theme", theme=f"JupyterLab {theme}")
            expect(self.page.locator("body")).to_have_attribute("data-jp-theme-name", f"JupyterLab {theme}")
            expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)
            panel.screenshot(path=Path(self._screenshots, f"{name}-{theme.lower()}.png"))


@pytest.fixture
def lab_url(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "course")
    names = "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
    environment = (
        os.environ | {name: str(tmp_path / name) for name in names} | {"JUPYTER_TOKEN": secrets.token_hex()}
    )
    settings = tmp_path / "JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab"
    for plugin, setting in {
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        "notebook-extension/tracker": {"windowingMode": "none"},
    }.items():
        (settings / plugin).parent.mkdir(parents=True)
        (settings / f"{plugin}.jupyterlab-settings").write_text(json.dumps(setting))
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
    ]
    command += ["--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    with subprocess.Popen(command, cwd=tmp_path / "course", env=environment) as server:
        try:
            info = read_server_info(server, tmp_path / "JUPYTER_RUNTIME_DIR")
            yield lambda name: f"{info['url']}lab/tree/{name}?token={info['token']}"
        finally:
            server.terminate()


def read_server_info(server, runtime):
    while server.poll() is None:
        time.sleep(0.2)
        if text := "".join(file.read_text() for file in runtime.glob("jpserver-*.json")):
            return json.loads(text)
    pytest.fail("JupyterLab did not start")


@pytest.fixture(scope="session")
def chromium(missing):
    return (
        shutil.which("chromium") or shutil.which("chromium-browser") or missing("needs Chromium on the PATH")
    )


@pytest.fixture
def notebook(chromium, lab_url):
    """Set HINTTUTOR_SCREENSHOTS to a folder to get each state there, in both themes."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": 1150, "height": 1300}
        )
        page.set_default_timeout(60_000)
        page.goto(lab_url("01_start_here.ipynb"))
        notebook = Notebook(page, os.environ.get("HINTTUTOR_SCREENSHOTS"))
        notebook.wait_for_kernel()
        yield notebook
