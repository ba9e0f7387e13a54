"""Real kernels and fresh interpreters, and what they cost. It needs Linux."""

import compileall
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
from jupyter_client.manager import start_new_kernel

import hinttutor_ext
from hinttutor_ext.tutor.store.log import Store


class Cost(NamedTuple):
    clock: float
    processor: float


class Kernel:
    def __init__(self, folder: Path, home: Path) -> None:
        own = dict.fromkeys(("JUPYTER_DATA_DIR", "IPYTHONDIR", "TMPDIR"), str(home))
        self.home, environment = home, os.environ | own | {"JPY_SESSION_NAME": str(folder / "work.ipynb")}
        self.manager, self.client = start_new_kernel(cwd=folder, env=environment, stderr=subprocess.DEVNULL)
        self._process = psutil.Process(self.manager.provisioner.pid)

    def run(self, code: str, cell: str = "") -> float:
        """The seconds until the cell returns, less those in which other programs kept it from a core."""
        self.client.session.metadata = {"cellId": cell or str(hash(code))}
        started = self._own_clock()
        self.client.execute_interactive(code, output_hook=id, stop_on_error=False, timeout=120)
        return self._own_clock() - started

    def pause(self) -> None:
        """Wait as a student would, who reads or types, until the kernel is at rest."""
        time.sleep(1.2)
        while self._process.cpu_percent(0.2):
            pass

    def diagnose(self, code: str, cell: str = "") -> Cost:
        """From the start of a failing cell to the end of its search."""
        started, used = time.perf_counter(), self._processor_seconds()
        self.run(code, cell)
        self.run("%tutor weak-spots")
        return Cost(time.perf_counter() - started, self._processor_seconds() - used)

    def found(self) -> str:
        rows = Store(self.home / "hinttutor/store.sqlite").export()
        last = [row["data"] for row in rows if row["kind"] == "diagnosed"][-1]
        return f"{last['pattern']}, {last['basis']}"

    def memory(self) -> int:
        total = 0
        for process in self._family():
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
        return total

    def on_disk(self) -> int:
        return sum(path.stat().st_size for path in self.home.glob("hinttutor-*") if path.is_file())

    def peak(self, action: Callable[[], object]) -> int:
        with ThreadPoolExecutor(1) as pool:
            running, most = pool.submit(action), self.memory()
            while not running.done():
                most = max(most, self.memory())
                time.sleep(0.005)
            running.result()
        return most

    def _own_clock(self) -> float:
        queued = Path(f"/proc/{self._process.pid}/schedstat").read_text().split()[1]
        return time.perf_counter() - int(queued) / 1e9

    def _processor_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:4]) for process in self._family())

    def _family(self) -> list[psutil.Process]:
        return [self._process, *self._process.children(recursive=True)]


@contextmanager
def kernel(folder: Path, mode: str, *cells: str) -> Iterator[Kernel]:
    """One that has run these cells. The mode is `alone`, `%%tutor` or `watch`."""
    with TemporaryDirectory() as home:
        started = Kernel(folder, Path(home))
        try:
            if mode != "alone":
                started.run("%load_ext hinttutor_ext" + "\n%tutor on" * (mode == "watch"))
            for cell in cells:
                started.run(cell)
            yield started
        finally:
            started.client.stop_channels()
            started.manager.shutdown_kernel(now=True)


def under(mode: str, code: str) -> str:
    return f"%%tutor\n{code}" if mode == "%%tutor" else code


def fresh(code: str, *options: str, times: int) -> Cost:
    """What it costs to run this in a new interpreter."""
    costs = []
    for _ in range(times):
        started, used = time.perf_counter(), used_by_children()
        subprocess.run([sys.executable, *options, "-c", code], check=True)
        costs.append((time.perf_counter() - started, used_by_children() - used))
    return Cost(*map(median, zip(*costs, strict=True)))


def used_by_children() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def interpreter_start() -> float:
    """In processor time, which on an idle machine is a little under the time by the clock."""
    return fresh("", "-I", times=9).processor


def compile_the_package() -> None:
    """As an install does."""
    compileall.compile_dir(Path(hinttutor_ext.__file__).parent, quiet=1)
