"""A student's store as commit 8c58e99 wrote it. `write.py` says how."""

import json
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner
from released.cells import FIXED, OPEN, restore

from hinttutor_ext.cli.main import main


@pytest.fixture(scope="module", params=[False, True], ids=["no cell ids", "cell ids"])
def student(at_home, request):
    return at_home(has_cell_ids=request.param)


@pytest.mark.parametrize("name", OPEN)
def test_an_open_exercise_keeps_its_hints_and_level(student, name):
    student.carries_on(name, "student")


def test_a_timer_that_has_run_out_does_not_start_again(at_home):
    student = at_home()
    (student.folder / "hinttutor.toml").write_text("struggle_minutes = 45")
    kernel = student.runs("function", "2, n")
    assert (kernel.status()["attempts"], kernel.status()["seconds_left"]) == (4, 0)
    kernel.run("%%tutor\ndef negate(n):\n    return n\nassert negate(1) == -1")
    assert kernel.status()["seconds_left"] > 0


def test_weak_spots_hold_each_fixed_bug_with_its_theory_and_explanation(at_home):
    run = at_home().opens("lesson.ipynb").run("%tutor weak-spots")
    shown = " ".join(f"{run.printed} {run.panel}".split())
    product, shout = FIXED["product"], FIXED["shout"]
    for part in (
        "off by one",
        f"You thought: {product.theories[0]}",
        "for i in range(1, n):",
        f"You explained: {product.explanation}",
        f"You thought: {shout.theories[0]}",
        "text.upper()",
        f"You said: {shout.explanation}",
        "explained 1 of 2",
    ):
        assert part in shown


def test_the_export_has_every_event_whole(tmp_path):
    store = tmp_path / "hinttutor/store.sqlite"
    restore("student", store, tmp_path)
    with closing(sqlite3.connect(store)) as connection:
        rows = connection.execute("SELECT id, at, kind, data FROM events ORDER BY position").fetchall()
    output = CliRunner(env={"JUPYTER_DATA_DIR": str(tmp_path)}).invoke(main, ["data", "export"]).output
    exported = {event["id"]: event for event in json.loads(output)["events"]}
    assert {kind for _, _, kind, _ in rows} == {"ran", "diagnosed", "hinted", "rated", "explained", "stated"}
    for key, at, kind, data in rows:
        assert (exported[key]["at"], exported[key]["kind"]) == (at, kind)
        assert exported[key]["data"].items() >= json.loads(data).items()
