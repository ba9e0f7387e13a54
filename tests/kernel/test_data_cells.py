"""The whole history of a table reaches the worker as code, unless it cannot be had again."""

import json

import pytest

from hinttutor_ext.diagnosis.unproven import diagnose_without_running
from hinttutor_ext.exercises.outcome import Outcome, Raised
from hinttutor_ext.exercises.sketches import Sketch
from hinttutor_ext.exercises.submission import Cell, Submission

IMPORTS = "import os\nimport numpy as np\nimport pandas as pd"
READ = "path = 'ferries.csv'\ndf = pd.read_csv(path)\ndf.head()"
CRASH = "df['nope']"


@pytest.fixture
def watched(kernel):
    (kernel.folder / "ferries.csv").write_text("port,cars,day\nOban,4,2024-01-02\nUig,7,2024-01-03\n")
    kernel.run("%tutor on")
    return kernel


def sent(kernel, *cells):
    """The lines of the slice of the last cell."""
    for number, cell in enumerate(cells):
        kernel.run(cell, cell=f"cell-{number}")
    sources = (cell["source"] for cell in kernel.events("ran")[-1]["cells"])
    return [line for source in sources for line in source.split("\n") if line]


def test_a_table_is_replayed_from_its_import_and_its_file(watched):
    assert sent(watched, IMPORTS, READ, "df = df.dropna(inplace=True)", CRASH) == [
        "import pandas as pd",
        "path = 'ferries.csv'",
        "df = pd.read_csv(path)",
        "df = df.dropna(inplace=True)",
        CRASH,
    ]


@pytest.mark.parametrize(
    ("step", "is_kept"),
    [
        ("df.rename(columns={'port': 'nope'})", True),
        ("pd.to_datetime(df['day'])", True),
        ("df['port'].str.upper()", True),
        ("df[df.cars > 5]", True),
        ("for n in range(2): np.append(df.cars, n)", True),
        ("for _, row in df.iterrows(): row['nope'] = 1", True),
        ("other = df\nother['cars'] = 0", True),
        ("other = df.copy()\nother['cars'] = 0", False),
        ("df.shape", False),
        ("df.describe()", False),
        ("print(df.sort_values('cars'))", False),
        ("df.plot.bar()", False),
    ],
)
def test_a_step_that_may_be_the_bug_is_in_the_slice(watched, step, is_kept):
    assert (step.split("\n")[-1] in sent(watched, IMPORTS, READ, step, CRASH)) is is_kept


@pytest.mark.parametrize(
    "source",
    [
        "df = pd.DataFrame({'a': [pd.Timestamp.now()]})",
        "url = 'file://' + os.path.abspath('ferries.csv')\ndf = pd.read_csv(url)",
        "import sqlite3\ndb = sqlite3.connect(':memory:')\ndf = pd.read_sql('select 1', db)",
        "import time\ndef spin():\n    end = time.process_time() + 0.6\n"
        "    while time.process_time() < end: pass\ndf = pd.DataFrame([spin()])",
    ],
)
def test_what_cannot_be_had_again_goes_as_a_value(watched, source):
    assert sent(watched, IMPORTS, source, "df['b'] = 1", CRASH) == ["df['b'] = 1", CRASH]


def test_a_slow_import_does_not_make_its_cell_slow(watched):
    (watched.folder / "heavy.py").write_text(
        "import time\nend = time.process_time() + 0.6\nwhile time.process_time() < end: pass"
    )
    assert "df = pd.read_csv(path)" in sent(watched, f"import heavy\n{IMPORTS}\n{READ}", CRASH)


@pytest.mark.parametrize(("seed", "is_kept"), [("", False), ("np.random.seed(1)", True)])
def test_chance_under_a_check_is_replayed_only_from_a_seed_with_every_draw(watched, seed, is_kept):
    draws = "first = np.random.rand(3)", "xs = np.random.rand(3)"
    lines = sent(watched, IMPORTS, seed, *draws, "top = xs.min()", "assert top == xs.max()")
    assert [draw in lines for draw in draws] == [is_kept] * 2


@pytest.mark.parametrize(
    ("cells", "kept"),
    [
        (["from math import *", "root = sqrt(-1)"], ["from math import *"]),
        (["from math import pi\nimport json", "root = sqrt(2)"], ["from math import pi"]),
        (
            ["def load():\n    fares = [1]", "load()", "top = fares[0]"],
            ["def load():", "    fares = [1]", "load()"],
        ),
        (["fares = [1]", "del fares", "top = fares[0]"], ["fares = [1]", "del fares"]),
    ],
)
def test_what_could_have_given_a_name_is_in_the_slice(watched, cells, kept):
    assert sent(watched, *cells)[:-1] == kept


def test_a_failed_import_gets_help_until_it_works(watched):
    assert "I think the bug is" in watched.run("import panda as pd", cell="imports").panel
    assert watched.diagnosed()[1] == 1
    assert "why did the bug happen" in watched.run("import pandas as pd", cell="imports").panel


@pytest.mark.parametrize("step", ["pd.to_datetime(df['day'])", "df['day'].str.upper()"])
def test_a_test_of_a_table_is_about_the_cell_that_was_to_change_it(watched, step):
    tests = "assert len(df) == 2", "assert df['day'].dtype.kind == 'M'"
    assert sent(watched, IMPORTS, READ, tests[0], step, tests[1])[-1] == step
    assert watched.events("ran")[-1]["origin"]["cell_id"] == "cell-3"


def test_a_test_of_a_given_table_gets_help(start_kernel, tmp_path):
    given = "import pandas as pd\ndf = pd.DataFrame({'cars': [4, None]})"
    cell = {"cell_type": "code", "source": given, "metadata": {"editable": False}}
    (tmp_path / "ps.ipynb").write_text(json.dumps({"cells": [cell]}))
    kernel = start_kernel(JPY_SESSION_NAME=str(tmp_path / "ps.ipynb"))
    kernel.load()
    assert sent(kernel, "%tutor on", given, "clean = df.dropna()", "assert len(df) == 1") == [
        "clean = df.dropna()"
    ]


def test_a_table_that_is_not_replayed_still_has_its_columns_and_shape():
    used = (("df", Sketch("table", "DataFrame", (10**8, 1), ("cars",))),)
    failure = Outcome(error=Raised("KeyError", "'nope'", 1))
    found = diagnose_without_running(Submission((Cell(CRASH),), observed=failure, sketches=used))
    assert found.evidence.data.used == used
