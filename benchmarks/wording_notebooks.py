"""Plays a notebook case as its student would: the failing run, then a restart and the mended cells."""

import multiprocessing
import os
import shutil
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import nbformat
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from hinttutor_ext.diagnosis.entry import diagnose
from hinttutor_ext.diagnosis.evidence.comparison import compare_runs
from hinttutor_ext.diagnosis.evidence.run import Comparison
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.tutor.local import LocalTutor
from hinttutor_ext.tutor.searches import Searches

PRELOADED = [
    "pandas",
    "matplotlib.pyplot",
    "seaborn",
    "sklearn.linear_model",
    "datascience",
    "nbformat",
    "hinttutor_ext.kernel.extension",
    "hinttutor_ext.kernel.dispatcher",
    "hinttutor_ext.diagnosis.entry",
    "hinttutor_ext.instructor.evaluation",
]


@dataclass(frozen=True)
class Played:
    before: Submission
    diagnosis: Diagnosis
    after: Submission | None = None
    runs: Comparison | None = None


def play(case, data, runner):
    """None where the tutor does not notice the failure."""
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        shutil.copytree(data, home / "course/data")
        before = in_a_new_kernel(home, case["cells"], case["run"], has_failed=True)
        if before is None:
            return None
        diagnosis = diagnose(runner, before, home / "course")
        if "postmortems" not in case:
            return Played(before, diagnosis)
        after = in_a_new_kernel(home, case["fixed"], range(max(case["run"]) + 1), has_failed=False)
        return Played(
            before, diagnosis, after, after and compare_runs(runner, before, after, home / "course")
        )


def in_a_new_kernel(*arguments, has_failed):
    os.environ["MPLBACKEND"] = "Agg"
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(PRELOADED)
    with ProcessPoolExecutor(1, context) as pool:
        return pool.submit(run_cells, *arguments, has_failed).result()


def run_cells(home, cells, order, has_failed):
    """What the kernel last hands the tutor for the exercise that fails, or that had failed."""
    notebook, marker = home / "course/work.ipynb", home / "exercise"
    saved = [nbformat.v4.new_code_cell(source, id=f"cell-{n}") for n, source in enumerate(cells)]
    nbformat.write(nbformat.v4.new_notebook(cells=saved), notebook)
    os.environ.update(
        {name: str(home / name) for name in ("JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "IPYTHONDIR")}
    )
    os.environ["JPY_SESSION_NAME"] = str(notebook)
    os.chdir(notebook.parent)
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    with (
        mock.patch.object(Searches, "start"),  # The caller diagnoses.
        mock.patch.object(LocalTutor, "submit", autospec=True, side_effect=LocalTutor.submit) as submit,
        mock.patch.object(shell, "enable_gui"),
        capture_output(),
    ):
        shell.run_cell("%load_ext hinttutor_ext\n%tutor on", store_history=True, cell_id="start")
        for index in order:
            if has_failed:
                submit.reset_mock()
            shell.run_cell(cells[index], store_history=True, cell_id=f"cell-{index}")
    submitted = [(call.args[1].name, call.args[2].submission) for call in submit.call_args_list]
    if has_failed and submitted:
        marker.write_text(submitted[-1][0], "utf-8")
    same = [submission for name, submission in submitted if name == marker.read_text("utf-8")]
    return (same or [submission for _, submission in submitted] or [None])[-1]
