import json
import shutil
from contextlib import ExitStack
from functools import cache

import httpx
import pytest
from kernel.conftest import Kernel
from pages.conftest import Person
from released.cells import HERE, OPEN, STUDENTS, cell_id, restore, save_notebook

from hinttutor_ext.hub.classroom.config import free_ports


class ReturningStudent:
    """Someone who has upgraded, and opens their notebooks again."""

    def __init__(self, home, stack, has_cell_ids=False, **environment):
        self.folder, self.data, self.has_cell_ids = home / "course", home / "data", has_cell_ids
        self._stack, self._environment = stack, environment | {"HOME": str(home)}
        self.opens = cache(self._start_kernel)
        shutil.copytree(HERE / "course", self.folder, ignore=shutil.ignore_patterns("instructor-only"))
        self.data.mkdir()

    def _start_kernel(self, notebook):
        kernel = Kernel(self.folder, self.data, **save_notebook(self.folder, notebook), **self._environment)
        self._stack.callback(kernel.stop)
        kernel.run("%load_ext hinttutor_ext")
        return kernel

    def runs(self, name, part):
        """Runs the cells of an open exercise, and gives their kernel."""
        kernel = self.opens(OPEN[name].notebook)
        for number, source in enumerate(OPEN[name].cells(part)):
            # A session sends its metadata with each request.
            kernel.client.session.metadata = {"cellId": cell_id(name, number)} if self.has_cell_ids else {}
            kernel.run(source)
        kernel.client.session.metadata = {}
        return kernel

    def carries_on(self, name, dump):
        """The same cell stands where the release left it, gets its next hint, and can be fixed."""
        bug, left = OPEN[name], json.loads((HERE / f"{dump}_statuses.json").read_text())[name]
        del left["exercise"]  # The tutor may come to call it something else.
        kernel = self.runs(name, bug.tries[-1])
        status = kernel.status()
        assert {key: status[key] for key in left} == left
        kernel.run("%tutor hint after the holidays I suspect another line")
        assert [hint["level"] for hint in kernel.status()["hints"][len(left["hints"]) :]] == [left["level"]]
        status = self.runs(name, bug.fix).status()
        assert status["state"] == ("unchecked" if "script" in name else "passing")
        assert status["attempts"] == left["attempts"] + 1


@pytest.fixture(scope="module")
def stack():
    with ExitStack() as to_stop:
        yield to_stop


@pytest.fixture(scope="module")
def at_home(tmp_path_factory, stack):
    """Call for a student on their own machine, with a fresh copy of the released store."""

    def start(**options):
        student = ReturningStudent(tmp_path_factory.mktemp("home").resolve(), stack, **options)
        restore("student", student.data / "hinttutor/store.sqlite", student.folder)
        return student

    return start


class UpgradedHub:
    """`hinttutor serve` on a fresh copy of the released store and course."""

    def __init__(self, hub, folder, stack):
        self._hub, self._folder, self._stack = hub, folder, stack
        restore("hub", folder / "service/store.sqlite")
        shutil.copytree(HERE / "course", folder / "service/cohorts/red/course")
        for student in STUDENTS:
            hub.api.post(f"users/{student}")  # They may be there already.
        hub.api.post("groups/red/users", json={"users": STUDENTS}).raise_for_status()
        process, self._url = hub.start_service(folder / "service", free_ports(1)[0])
        stack.callback(process.wait)
        stack.callback(process.terminate)

    def visitor(self, name):
        headers = {"Authorization": f"token {self._hub.token(name, ['inherit'])}"}
        return Person(
            name, self._stack.enter_context(httpx.Client(base_url=self._url, headers=headers, timeout=60))
        )

    def student(self, name, **options):
        on_the_hub = {"HINTTUTOR_URL": self._url, "JUPYTERHUB_API_TOKEN": self._hub.token(name)}
        return ReturningStudent(self._folder / name, self._stack, **options, **on_the_hub)


@pytest.fixture(scope="module")
def upgrade_hub(hub, tmp_path_factory, stack):
    return lambda: UpgradedHub(hub, tmp_path_factory.mktemp("upgraded").resolve(), stack)
