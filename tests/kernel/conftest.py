"""Real kernels, driven as a front end drives them."""

import json
import os
import re
from dataclasses import dataclass, field

import pytest
from jupyter_client.manager import start_new_kernel

from hinttutor_ext.tutor.store.log import Store


@dataclass
class Run:
    status: str = ""
    messages: list = field(default_factory=list)

    def of(self, kind):
        return [message["content"] for message in self.messages if message["msg_type"] == kind]

    def stream(self, name):
        return "".join(content["text"] for content in self.of("stream") if content["name"] == name)

    @property
    def printed(self):
        return self.stream("stdout")

    @property
    def panel(self):
        return "\n".join(content["data"]["text/plain"] for content in self.of("display_data"))

    @property
    def value(self):
        return next((content["data"]["text/plain"] for content in self.of("execute_result")), None)

    @property
    def errors(self):
        return [content["ename"] for content in self.of("error")]

    @property
    def traceback(self):
        return re.sub(
            r"\x1b\[[\d;]*m", "", "\n".join(line for e in self.of("error") for line in e["traceback"])
        )


class Kernel:
    def __init__(self, folder, data, **environment):
        self.folder, self.store = folder, data / "hinttutor" / "store.sqlite"
        folders = {"JUPYTER_DATA_DIR": str(data), "IPYTHONDIR": str(data / "ipython")}
        self.manager, self.client = start_new_kernel(cwd=str(folder), env=os.environ | folders | environment)

    def run(self, code, answer=None, started=None, cell=None, deleted=(), editor=()):
        """`answer` is called for each `input()`, and `started` once the cell has printed something.

        `cell` is the id that JupyterLab would send, and `deleted` the ids that it would report as deleted.
        `editor` has the id and text of each cell, as the lab extension sends them.
        """
        run = Run()
        self.client.session.metadata = {"cellId": cell, "deletedCells": list(deleted)} if cell else {}
        self.client.session.metadata |= {"hinttutor": editor} if editor else {}

        def take(message):
            run.messages.append(message)
            if started and message["msg_type"] == "stream" and len(run.of("stream")) == 1:
                started()

        reply = self.client.execute_interactive(
            code,
            output_hook=take,
            allow_stdin=True,
            stdin_hook=lambda _: self.client.input(answer()),
            stop_on_error=False,
            timeout=120,
        )
        run.status = reply["content"]["status"]
        return run

    def load(self):
        patience = "%config HintTutor.hub_wait = 120"
        return self.run(f"%load_ext hinttutor_ext\n%config HintTutor.struggle_minutes = 0\n{patience}")

    def status(self):
        return json.loads(self.run("%tutor status --json").printed)

    def events(self, kind):
        return [row["data"] for row in Store(self.store).export() if row["kind"] == kind]

    def diagnosed(self):
        """The basis and the line of the latest diagnosis, once the searches have ended."""
        self.run("%tutor weak-spots")
        found = self.events("diagnosed")[-1]
        return found["basis"], found["place"]["line"]

    def stop(self):
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)


@pytest.fixture
def start_kernel(tmp_path):
    """Kernels of the test's own, which share one folder and one store."""
    kernels = []

    def start(**environment):
        kernels.append(Kernel(tmp_path, tmp_path / "data", **environment))
        return kernels[-1]

    yield start
    for kernel in kernels:
        if kernel.manager.has_kernel:
            kernel.stop()


@pytest.fixture(scope="session")
def warm_kernel(tmp_path_factory):
    kernel = Kernel(tmp_path_factory.mktemp("course"), tmp_path_factory.mktemp("data"))
    yield kernel
    kernel.stop()


@pytest.fixture
def kernel(warm_kernel):
    """A running kernel with an empty namespace and store, default settings and no struggle timer."""
    warm_kernel.run("%unload_ext hinttutor_ext\n%reset -f\n%reset -f in")
    warm_kernel.run("get_ipython().config.pop('HintTutor', None);")
    Store(warm_kernel.store).delete()
    warm_kernel.load()
    return warm_kernel


@pytest.fixture
def sum_to_n():
    def cell(bounds="1, n", header="%%tutor"):
        return (
            f"{header}\ndef sum_to_n(n):\n    total = 0\n    for i in range({bounds}):\n        total += i\n"
            "    return total\n\nassert sum_to_n(3) == 6\nassert sum_to_n(0) == 0\nassert sum_to_n(1) == 1"
        )

    return cell
