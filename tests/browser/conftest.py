"""One real Jupyter server on loopback, which serves JupyterLab and Notebook 7, and a real Chromium."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from pathlib import Path

import httpx
import nbformat
import pytest
from browser.notebook_page import NotebookPage
from playwright.sync_api import expect, sync_playwright

from hinttutor_ext.tutor.store.log import Store

CHECKOUT = Path(__file__).parents[2]
FOLDERS = "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_PATH", "IPYTHONDIR"
OPTIONS = "--no-browser --allow-root --ip=127.0.0.1 --port=0 --LabApp.extension_manager=readonly"
GRADERS_EXTENSIONS = "@jupyter/nbgrader", "ipylab", "jupyterlab-jupytext"
"""These come with the graders that other tests need, and only slow the page down."""
expect.set_options(timeout=60_000)


class Server:
    def __init__(self, home, info):
        self.home, self.url, self.token = home, info["url"], info["token"]
        self.root, self.config = home / "root", home / "JUPYTER_CONFIG_DIR"

    def configure(self, path, content):
        (self.config / path).parent.mkdir(parents=True, exist_ok=True)
        (self.config / path).write_text(json.dumps(content))

    def disable(self, *extensions):
        disabled = dict.fromkeys((*GRADERS_EXTENSIONS, *extensions), True)
        self.configure(
            "labconfig/page_config.json", {"exposeAppInBrowser": True, "disabledExtensions": disabled}
        )

    def reset(self):
        with httpx.Client(base_url=self.url, params={"token": self.token}, timeout=60) as client:
            for session in client.get("api/sessions").json():
                client.delete(f"api/sessions/{session['id']}")
        shutil.rmtree(self.config, ignore_errors=True)
        Store(self.home / "JUPYTER_DATA_DIR/hinttutor/store.sqlite").delete()
        self.disable()
        self.configure(
            "lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings",
            {"fetchNews": "false", "checkForUpdates": False},
        )


@pytest.fixture(scope="session")
def running_server(tmp_path_factory):
    home = tmp_path_factory.mktemp("jupyter")
    (home / "root").mkdir()
    # An editable install holds a copy of the bundle, which a later build leaves behind.
    shutil.copytree(CHECKOUT / "labextension/bundle", home / "JUPYTER_PATH/labextensions/hinttutor")
    environment = os.environ | {name: str(home / name) for name in FOLDERS}
    environment["JUPYTER_TOKEN"] = secrets.token_hex()
    command = [sys.executable, "-m", "jupyterlab", *OPTIONS.split()]
    with subprocess.Popen(command, cwd=home / "root", env=environment) as process:
        try:
            yield Server(home, read_server_info(process, home / "JUPYTER_RUNTIME_DIR"))
        finally:
            process.terminate()


def read_server_info(process, runtime):
    while process.poll() is None:
        time.sleep(0.2)
        if text := "".join(file.read_text() for file in runtime.glob("jpserver-*.json")):
            return json.loads(text)
    pytest.fail("JupyterLab did not start")


@pytest.fixture
def jupyter(running_server):
    running_server.reset()
    return running_server


@pytest.fixture(scope="session")
def chromium(missing):
    return (
        shutil.which("chromium") or shutil.which("chromium-browser") or missing("needs Chromium on the PATH")
    )


@pytest.fixture(params=["lab", "notebook"])
def front_end(request):
    return request.param


@pytest.fixture
def open_notebook(chromium, jupyter, tmp_path):
    """Opens a notebook of the given code cells, or with none the first example notebook."""

    def open_in(front_end, *cells):
        path = jupyter.root / tmp_path.name / "work.ipynb"
        path.parent.mkdir()
        notebook = nbformat.read(CHECKOUT / "example_notebooks/01_start_here.ipynb", 4)
        notebook.cells = list(map(nbformat.v4.new_code_cell, cells)) or notebook.cells
        nbformat.write(notebook, path)
        page = browser.new_page()
        page.set_default_timeout(60_000)
        route = {"lab": "lab/tree", "notebook": "notebooks"}[front_end]
        page.goto(f"{jupyter.url}{route}/{tmp_path.name}/{path.name}?token={jupyter.token}")
        return NotebookPage(page, front_end, path)

    with sync_playwright() as playwright:
        # One profile for all tests, so that the front ends' scripts are fetched and compiled once.
        browser = playwright.chromium.launch_persistent_context(
            jupyter.home / "profile", executable_path=chromium, viewport={"width": 1280, "height": 1000}
        )
        yield open_in
        browser.close()
