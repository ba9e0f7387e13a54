"""What large tables and slow cells cost the student, counted and never timed."""

import sys

import psutil
import pytest

IMPORTS = "import numpy as np\nimport pandas as pd"
TABLE = "df = pd.DataFrame(np.random.rand(300_000, 3), columns=['fare', 'tip', 'km'])"
UNREPEATABLE = f"{TABLE}\ndf['day'] = pd.Timestamp.now()"
TRAINING = """import time, numpy
def train(rows):
    open('trained', 'x').close()  # A second run would raise, and then nothing could be proven.
    end = time.process_time() + 0.5
    while time.process_time() < end: pass
    return numpy.array(rows)"""


def play(kernel, *cells):
    """The pattern, basis and line that the last cell gets."""
    for number, cell in enumerate(("%tutor on", IMPORTS, *cells)):
        kernel.run(cell, cell=f"cell-{number}")
    kernel.diagnosed()
    found = kernel.events("diagnosed")[-1]
    return found["pattern"], found["basis"], found["place"]["code"]


def copies_in(folder):
    return [path for path in folder.glob("hinttutor-*") if path.is_file()]


@pytest.fixture
def temporary(tmp_path):
    (folder := tmp_path / "temporary").mkdir()
    return folder


def test_a_large_table_is_searched_and_its_copy_then_released(start_kernel, temporary):
    kernel = start_kernel(TMPDIR=str(temporary))
    kernel.load()
    cell = "top = df['tip'].min()\nassert top == df.tip.to_numpy().max()"
    assert play(kernel, UNREPEATABLE, cell) == ("wrong_aggregate", "proven", "top = df['tip'].min()")
    assert not copies_in(temporary)
    kernel.run("import gc, weakref\nalive = weakref.ref(df)\ndel df\ngc.collect();")
    assert kernel.run("alive() is None").value == "True"


@pytest.mark.parametrize(
    ("step", "crash", "found"),
    [
        ("df = df.drop(columns='tip')", "df['tip'].max()", ("lost_column", "observed")),
        ("df.set_index('tip', inplace=True)", "df.tip.max()", ("lost_column", "observed")),
        ("df = df.dropna(inplace=True)", "df['tip'].max()", ("in_place_result", "observed")),
        ("df = df[df.fare > 2]", "df['tip'].iloc[0]", ("row_filter", "rule")),
    ],
)
def test_a_table_that_was_not_kept_still_has_its_history(kernel, step, crash, found):
    later = "df['twice'] = df.fare * 2" if "drop(" in step else "pass"
    assert play(kernel, UNREPEATABLE, step, later, crash) == (*found, step)


def test_a_column_that_was_never_there_is_not_said_to_be_lost(kernel):
    found = play(kernel, UNREPEATABLE, "df = df.drop(columns='km')", "df['Tip'].max()")
    assert found == ("wrong_label", "observed", "df['Tip'].max()")


def test_with_no_memory_left_nothing_is_copied_or_started_and_the_hints_still_know_the_table(
    start_kernel, temporary
):
    kernel = start_kernel(MEM_LIMIT=str(150 * 10**6), TMPDIR=str(temporary))
    kernel.load()
    step = "paid = df[['fare', 'km']]"
    assert play(kernel, TABLE, step, "paid['tip'].max()") == ("lost_column", "observed", step)
    assert not psutil.Process(kernel.manager.provisioner.pid).children()
    kernel.run("%tutor hint the column has another name")
    for attempt in 1, 2:
        kernel.run(f"paid['tip'].max() + {attempt}", cell="cell-4")
    hint = kernel.run("%tutor hint an earlier step left it out").printed
    assert "`fare`, `tip` and `km`" in hint
    assert not copies_in(temporary)


def test_with_no_memory_left_a_table_that_a_cell_replaces_is_freed_at_once(start_kernel):
    kernel = start_kernel(MEM_LIMIT=str(150 * 10**6))
    kernel.load()
    kernel.run("%tutor on\nimport weakref\nimport numpy as np\ngrid = np.ones(2_000_000)")
    assert kernel.run("old = weakref.ref(grid)\ngrid = grid + 1\nold() is None").value == "True"


@pytest.mark.skipif(sys.platform == "win32", reason="there the copy is open in the worker")
def test_a_killed_kernel_leaves_no_copy(start_kernel, temporary):
    kernel = start_kernel(TMPDIR=str(temporary))
    kernel.load()
    play(kernel, UNREPEATABLE.replace("300_000", "50_000"), "df['Tip']")
    assert copies_in(temporary)  # A small one is kept, for the fixes that a model may propose.
    (worker,) = (process := psutil.Process(kernel.manager.provisioner.pid)).children()
    process.kill()
    psutil.wait_procs([worker], timeout=5, callback=id)
    assert not copies_in(temporary)


@pytest.mark.parametrize(
    "cells",
    [
        ["weights = train([3, 9, 4])\ntop = weights.min()\nassert top == 9"],
        ["weights = train([3, 9, 4])\ntop = weights.min()", "assert top == 9"],
    ],
)
def test_a_slow_statement_is_not_run_again(kernel, cells):
    (kernel.folder / "training.py").write_text(TRAINING)
    (kernel.folder / "trained").unlink(missing_ok=True)
    found = play(kernel, "from training import train", *cells)
    assert found == ("wrong_aggregate", "proven", "top = weights.min()")
