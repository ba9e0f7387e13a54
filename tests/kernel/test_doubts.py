"""A cell that raises nothing, but whose result looks wrong to the student."""

import pytest

READ = "import numpy as np, pandas as pd\ndf = pd.DataFrame({'port': ['Oban', 'Uig'], 'cars': [7, np.nan]})"
SLIP = "gaps = df[df['cars'] == np.nan]\ngaps"
MENDED = "gaps = df[df['cars'].isna()]\ngaps"


@pytest.fixture
def watched(kernel):
    kernel.run("%tutor on")
    kernel.run(READ, cell="read")
    return kernel


def test_a_slip_gets_hints_until_it_is_mended_and_only_then_counts(watched):
    assert watched.run(SLIP, cell="gaps").panel == ""
    hint = watched.run("%tutor hint the filter loses the row").printed
    assert "Level 1 hint" in hint
    assert "None yet" in watched.run("%tutor weak-spots").panel
    still = watched.run(SLIP.replace("np.nan", "float('nan')"), cell="gaps")
    assert (still.status, "may not do what you meant" in still.panel) == ("ok", True)
    assert "why did the bug happen" in watched.run(MENDED, cell="gaps").panel
    assert "missing values: 1 time" in watched.run("%tutor weak-spots").panel.lower()


@pytest.mark.parametrize(
    "cells",
    [
        ("df.sort_values('port', ascending=False)", "df.head()"),
        ("df[df['cars'] > 1]['cars'] = 0", "print(df)"),
        ("big = df[df['port'] == 'oban']", "len(big)"),
    ],
)
def test_the_slip_may_be_in_an_earlier_cell(watched, cells):
    for cell in cells:
        watched.run(cell, cell=cell)
    assert "may not do what you meant" in watched.run("%tutor look").panel
    assert watched.events("diagnosed")[-1]["place"]["code"] == cells[0]


@pytest.mark.parametrize("cell", [MENDED, "df.sort_values('cars')", "total = 1 + 1\nprint(total)"])
def test_working_code_is_not_called_wrong(watched, cell):
    watched.run(cell, cell="own")
    assert "found none of the silent slips" in watched.run("%tutor hint the rows are off").printed
    assert watched.status()["state"] == "unchecked"
    assert watched.events("diagnosed") + watched.events("hinted") == []
    assert "None yet" in watched.run("%tutor weak-spots").panel


def test_the_student_can_then_say_what_they_expected(watched):
    watched.run("total = df['cars'].count()", cell="own")
    watched.run("%tutor look")
    assert "total: expected 7, got 1" in watched.run("%tutor hint total should be 7").printed


def test_a_doubt_can_be_taken_back(watched):
    watched.run(SLIP, cell="gaps")
    watched.run("%tutor look")
    watched.run("%tutor skip")
    assert watched.status()["state"] == "unchecked"
    assert watched.run(SLIP, cell="gaps").panel == ""


def test_a_hint_stays_with_a_failure_while_the_student_looks_around(watched):
    watched.run("df['car']", cell="own")
    watched.run("df.columns", cell="looking")
    assert "KeyError" in watched.run("%tutor hint the name is off").printed
