"""A real kernel with the environment that the Hub gives a student's server."""

from contextlib import ExitStack

import pytest
from hub.samples import THEORY, total, write_exercise
from kernel.conftest import Kernel

from hinttutor_ext.hub.classroom.config import free_ports


@pytest.fixture
def start_kernel(hub, classroom, tmp_path):
    def start(url=hub.url):
        (folder := tmp_path / "my things" / "course").mkdir(parents=True)
        token = hub.token(classroom.student)
        kernel = Kernel(folder, tmp_path, HOME=str(tmp_path), HINTTUTOR_URL=url, JUPYTERHUB_API_TOKEN=token)
        kernels.callback(kernel.stop)
        kernel.load()  # This also turns the kernel's own timer off.
        return kernel

    with ExitStack() as kernels:
        yield start


def test_the_service_holds_the_checks_the_timer_and_the_records(classroom, start_kernel, sandbox):
    write_exercise(classroom.folder, struggle_minutes=2)
    kernel = start_kernel()
    assert "total(3)" in kernel.run(f"%%tutor total\n{total(checks=())}").panel
    assert "Keep trying" in kernel.run(f"%tutor hint {THEORY}").printed
    classroom.now += 120
    assert "Level 1" in kernel.run("%tutor hint").printed
    assert "hidden" in kernel.run(f"%%tutor total\n{total('1, min(n, 9) + 1')}").panel
    assert kernel.status()["state"] == "failing"
    kernel.run(f"%%tutor total\n{total('1, n + 1')}")
    assert kernel.status()["state"] == "passing"
    assert {row["course"] for row in classroom.store.export()} == {"course"}
    assert not kernel.store.exists()


def test_with_the_service_down_the_cell_runs_and_there_is_no_hint(start_kernel):
    kernel = start_kernel(f"http://127.0.0.1:{free_ports(1)[0]}/services/hinttutor/")
    run = kernel.run(f"%%tutor total\nprint('it ran')\n{total()}")
    assert run.errors == ["AssertionError"]
    assert "it ran" in run.printed
    assert "does not answer" in run.printed
    assert "Run your cell first" in kernel.run(f"%tutor hint {THEORY}").printed
    assert not kernel.store.exists()
