"""The whole history of a table reaches the worker as code, unless it cannot be had again."""

import pytest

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
