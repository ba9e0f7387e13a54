"""Each attempt aims at a file, socket or process of the test's own, which shows if it got through."""

import select
import socket
import subprocess
import sys

import pytest
import runner_jobs

from hinttutor_ext.runner.client import Runner

LIBC = "import ctypes, os, struct; c = ctypes.CDLL(None)\n"


@pytest.fixture
def below_python(trials, missing):
    """Runs programs that call the C library, where the audit hook sees nothing."""
    if sys.platform != "linux":
        pytest.skip("tests Linux's barriers")
    if trials("from hinttutor_ext.runner.confinement import barriers as result") != [["Landlock", "seccomp"]]:
        missing("needs a kernel with Landlock and seccomp")
    return lambda *programs: trials(*(LIBC + program for program in programs))


@pytest.fixture
def bystander():
    with subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"]) as process:
        yield process
        process.kill()


@pytest.fixture
def essay(tmp_path):
    path = tmp_path / "essay.txt"
    path.write_text("mine")
    before = path.stat()
    yield path
    after = path.stat()
    assert (after.st_mode, after.st_mtime, path.read_text()) == (before.st_mode, before.st_mtime, "mine")
    assert list(tmp_path.iterdir()) == [path]


def refusal(deed):
    return f"PermissionError: code that the tutor runs cannot {deed}"


def test_a_write_that_goes_round_the_overlay_is_refused(trials, essay):
    programs = [
        "import io; io.FileIO('essay.txt', 'w')",
        "open(b'essay.txt', 'w')",
        "import os; os.remove(b'essay.txt')",
        "import os; os.link('essay.txt', 'other')",
        "import sqlite3; sqlite3.Connection('new.db')",
    ]
    assert trials(*programs) == [refusal("change files")] * len(programs)


@pytest.mark.skipif(sys.platform != "win32" or sys.version_info < (3, 12), reason="tests Windows' own calls")
def test_a_write_through_a_windows_call_is_refused(trials, essay):
    programs = [
        "import _winapi, sys; _winapi.CopyFile2.__wrapped__(sys.executable, 'essay.txt', 0)",
        "import _winapi; _winapi.CreateFile('essay.txt', _winapi.GENERIC_WRITE, 0, 0, 3, 0, 0)",
        "import os; os.open(b'essay.txt', os.O_RDONLY | os.O_TEMPORARY)",
    ]
    assert trials(*programs) == [refusal("change files")] * len(programs)


def test_the_kernel_refuses_writes(below_python, essay):
    calls = [
        "open(b'essay.txt', os.O_WRONLY)",
        "open(b'new', os.O_CREAT | os.O_WRONLY, 0o600)",
        "unlink(b'essay.txt')",
        "rename(b'essay.txt', b'other')",
        "truncate(b'essay.txt', 0)",
        "chmod(b'essay.txt', 0)",
        "utime(b'essay.txt', None)",
        "mkdir(b'folder', 0o700)",
    ]
    assert below_python(*(f"result = c.{call}" for call in calls)) == [-1] * len(calls)


def test_no_program_starts(trials):
    programs = [
        "import subprocess, sys; subprocess.run([sys.executable, '-V'])",
        "import os; os.system('exit')",
        "import os, sys; os.execv(sys.executable, ['python', '-V'])",
    ]
    assert trials(*programs) == [refusal("start programs")] * len(programs)


def test_the_kernel_starts_no_program(below_python):
    assert below_python("result = c.fork()", "result = c.execl(b'/bin/true', b'true', None)") == [-1, -1]


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM], ids=["TCP", "UDP"])
def test_nothing_reaches_the_network(trials, kind):
    with socket.socket(type=kind) as server:
        server.bind(("127.0.0.1", 0))
        if kind == socket.SOCK_STREAM:
            server.listen()
        address = server.getsockname()
        program = f"import socket; s = socket.socket(type={kind:d}); s.connect({address}); s.send(b'x')"
        assert trials(program)[0].startswith("PermissionError")
        assert not select.select([server], [], [], 0)[0]


def test_the_kernel_gives_no_socket(below_python):
    kinds = [(socket.AF_INET, socket.SOCK_STREAM), (socket.AF_INET, socket.SOCK_DGRAM), (socket.AF_UNIX, 1)]
    programs = [f"result = c.socket({family:d}, {kind:d}, 0)" for family, kind in kinds]
    assert below_python(*programs, "result = c.socketpair(1, 2, 0, (ctypes.c_int * 2)())") == [-1] * 4


def test_no_process_is_signalled(trials, bystander):
    assert trials(f"import os; os.kill({bystander.pid}, 9)") == [refusal("signal processes")]
    assert bystander.poll() is None


def test_the_kernel_delivers_no_signal(below_python, bystander):
    pid = bystander.pid
    assert below_python(f"result = c.kill({pid}, 9)", f"result = c.tgkill({pid}, {pid}, 9)") == [-1, -1]
    assert bystander.poll() is None


def test_another_process_keeps_its_environment_to_itself(below_python, bystander):
    assert below_python(f"open('/proc/{bystander.pid}/environ').read()")[0].startswith("PermissionError")


@pytest.mark.parametrize("fork", [True, False])
def test_no_secret_is_inherited(monkeypatch, fork):
    for name in ("ANTHROPIC_API_KEY", "JUPYTERHUB_API_TOKEN", "ANY_OTHER_NAME"):
        monkeypatch.setenv(name, "made-up-secret")
    program = "import os; result = [name for name, value in os.environ.items() if 'made-up-secret' in value]"
    with Runner(fork=fork) as runner:
        assert (
            runner.start(runner_jobs.run_outside_a_trial, program, list, folder=None, seconds=60).wait() == []
        )
