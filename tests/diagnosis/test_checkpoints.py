"""Checkpoints, and what a search on data runs again or keeps alive."""

import random
import weakref

import numpy as np
import pandas as pd
import pytest

from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.trail.replay import take_trail
from hinttutor_ext.diagnosis.trials import checkpoints as module
from hinttutor_ext.diagnosis.trials.baseline import STEP_LIMIT, reproduces, take_baseline
from hinttutor_ext.diagnosis.trials.checkpoints import Checkpoints
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.exercises.outcome import Outcome, Raised
from hinttutor_ext.exercises.submission import Cell, Submission

START = ("first", "second")
ROWS = 700_000
"""An array of this many numbers counts as large."""


class PlainTrials:
    def run(self, run, seconds):
        return run()

    def out_of_time(self):
        return False


@pytest.fixture(autouse=True)
def no_library_is_patched(monkeypatch):
    """These trials run in the tests' own process, whose figures and `savefig` must stay as they are."""
    for owner in "harness", "checkpoints":
        monkeypatch.setattr(f"hinttutor_ext.diagnosis.trials.{owner}.libraries", list)


def kept(start=START, **variables):
    checkpoints = Checkpoints()
    checkpoints.namespace.update(variables)
    checkpoints.keep(start, "printed")
    return checkpoints


def restored(checkpoints, start=START):
    checkpoints.namespace.clear()
    checkpoints.restore(start)
    return dict(checkpoints.namespace)


def harness_for(code):
    submission = Submission((Cell(code),))
    return Harness(submission, PlainTrials()), Version(submission.code, submission)


@pytest.mark.parametrize("rows", [3, ROWS])
def test_nothing_that_a_run_changes_reaches_the_next(rows):
    table = pd.DataFrame({"fare": np.arange(rows), "port": "Oban"})
    checkpoints = kept(table=table, grid=np.zeros(rows), stops=[["Uig"]])
    table.loc[0, "fare"] = -1
    for _ in range(2):
        found = restored(checkpoints)
        assert (*found["table"].loc[0], found["grid"][0], found["stops"]) == (0, "Oban", 0, [["Uig"]])
        found["table"].loc[0] = [5, "Mull"]
        found["grid"][0] = 1
        found["stops"][0].clear()


def test_two_names_for_one_object_stay_so_and_equal_objects_stay_apart():
    grid = np.zeros(ROWS)
    found = restored(kept(grid=grid, alias=grid, twin=grid.copy()))
    found["grid"][0] = 1
    assert (found["alias"][0], found["twin"][0]) == (1, 0)


def test_modules_functions_and_classes_are_shared():
    class Ride:
        pass

    found = restored(kept(np=np, double=(double := lambda x: 2 * x), rides=[Ride()]))
    assert (found["np"], found["double"], type(found["rides"][0])) == (np, double, Ride)


def test_the_latest_checkpoint_within_the_blocks_is_taken():
    checkpoints = kept(("first",), step=1)
    checkpoints.namespace["step"] = 2
    checkpoints.keep(START, "more")
    assert checkpoints.restore((*START, "third")) == (2, "more")
    assert checkpoints.restore(("first", "edited")) == (1, "printed")
    assert checkpoints.namespace["step"] == 1
    assert checkpoints.restore(("edited", "second")) is None


def test_chance_goes_on_from_where_it_was():
    checkpoints = kept(step=1)
    drawn = random.random(), np.random.rand()
    checkpoints.restore(START)
    assert (random.random(), np.random.rand()) == drawn


def test_what_cannot_be_copied_makes_no_checkpoint():
    assert kept(lines=(line for line in "ab")).restore(START) is None


def test_a_table_takes_its_room_once_and_past_the_room_there_is_no_checkpoint(monkeypatch):
    monkeypatch.setattr(module, "_MOST_IN_THE_FILE", 8 * ROWS)
    checkpoints = kept(("first",), grid=np.zeros(ROWS))
    checkpoints.keep(START, "")
    checkpoints.namespace["other"] = np.ones(ROWS)
    checkpoints.keep((*START, "third"), "")
    assert checkpoints.restore((*START, "third")) == (2, "")


@pytest.mark.parametrize("rows", [3, ROWS])
def test_the_unchanged_start_runs_once_for_candidates_on_any_line(monkeypatch, rows):
    monkeypatch.setattr(np, "reads", [], raising=False)
    read = f"import numpy as np\nfares = np.reads.append(1) or np.arange({rows})\n"
    harness, version = harness_for(f"{read}low = fares + 0\nhigh = low + 0\nassert high[0] == 2")
    harness.expect_data(8 * rows)
    text, passed = version.program.text, []
    for place in text.rindex("+ 0"), text.index("+ 0"):
        for value in "123":
            program = version.program.patched((Patch(place + 2, place + 3, value),))
            verdict = harness.trial(
                program, lambda s: s.run(version.tests[0], STEP_LIMIT), 1, screened_from=version.program
            )
            passed.append(verdict.passed)
    assert (passed, len(np.reads)) == ([False, True, False] * 2, 1)


@pytest.mark.parametrize(
    "failure",
    [
        "table['nope']",
        "table.groupby('fare').nope",
        "assert table.head(2).equals(None)",
        "assert np.array_equal(grid, grid + 1)",
        "assert np.array_equal(grid[:2], [5, 5])",
        "def top(rows):\n    return rows['nope']\nassert top(table) == 1",
    ],
)
def test_neither_a_profile_nor_a_trail_keeps_a_large_table_alive(monkeypatch, failure):
    monkeypatch.setattr(np, "watch", lambda value: alive.append(weakref.ref(value)), raising=False)
    alive = []
    harness, version = harness_for(
        f"import numpy as np, pandas as pd\ngrid = np.zeros({ROWS})\nnp.watch(grid)\n"
        f"table = pd.DataFrame({{'fare': grid}}, copy=False)\n{failure}"
    )
    profile, trail = take_baseline(harness, version), take_trail(harness, version, version.tests[0])
    assert profile.failing
    assert trail.variables()["table"].sketch.shape == (ROWS, 1)
    assert [reference() for reference in alive] == [None, None]


def test_a_start_that_writes_a_file_is_run_again(diagnose, tmp_path):
    code = """
        import numpy as np
        np.savetxt('fares.txt', [3, 9, 4])
        top = np.loadtxt('fares.txt').min()
        assert top == 9
    """
    found = diagnose(code, folder=tmp_path)
    assert (found.basis, found.place.line) == ("proven", 3)


def test_no_figure_is_drawn(diagnose, tmp_path):
    code = """
        import matplotlib.pyplot as plt
        def draw(fares):
            plt.plot(fares)
            plt.gcf().canvas.mpl_connect('draw_event', fares.append)
            plt.savefig('fares.png')
            return len(fares)
        assert draw([3, 9]) == 0
    """
    assert diagnose(code, folder=tmp_path).outcome.failures[0].got == "2"


def test_candidates_draw_only_where_a_check_looks_at_the_figure(diagnose):
    code = """
        import matplotlib.pyplot as plt
        def draw(fares):
            plt.plot(fares)
            plt.xlabel('fare')
            return min(fares)
        top = draw([3, 9, 4])
        assert {}
    """
    found = [diagnose(code.format(check)) for check in ("top == 9", "plt.gca().get_ylabel() == 'fare'")]
    assert [(one.basis, one.place.line) for one in found] == [("proven", 5), ("proven", 4)]


def test_screening_makes_no_figure_that_nothing_checks(monkeypatch):
    monkeypatch.setattr("hinttutor_ext.diagnosis.trials.baseline.has_a_figure", bool)
    monkeypatch.setattr(np, "drawn", [], raising=False)
    harness, version = harness_for(
        "import numpy as np, types\nplt = types.SimpleNamespace(plot=np.drawn.append)\n"
        "plt.plot([3, 9])\ntop = 3\nassert top == 9"
    )
    take_baseline(harness, version)
    for parent in version.program, version.program, None:
        harness.trial(version.program, lambda s: s.run(version.tests[0], STEP_LIMIT), 1, screened_from=parent)
    assert len(np.drawn) == 2  # The student's own run, and the proof.


def test_a_variable_that_only_the_worker_lacks_is_not_the_kernels_failure():
    def lacking(name):
        return Outcome(error=Raised("NameError", f"name '{name}' is not defined", 1))

    assert reproduces(lacking("fares"), lacking("fares"))
    assert not reproduces(lacking("table"), lacking("fares"))
