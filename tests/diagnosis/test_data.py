"""The line, kind and basis that mistakes with tables, arrays and plots get."""

import tomllib
from pathlib import Path

import pytest
from notebook_files import write_files

from hinttutor_ext.exercises.checks import Check

MISTAKES = tomllib.loads((Path(__file__).parent / "data_mistakes.toml").read_text("utf-8"))
FILES = {
    "sales.csv": "Day,Shop,Units,Price\n1,Oban,4,2.5\n2,Uig,5,3\n3,Oban,8,6\n"
    "4,Tarbert,2,\n5,Uig,10,4\n6,Oban,6,2.5",
    "shops.csv": "Shop,Rent\nOban,£900\nUig,£450",
    "rain.csv": "month;mm\nJan;80\nFeb;64",
    "wind.csv": "Measured at the pier\nday,knots\n1,12\n2,31",
    "depths.csv": "buoy,metres\na,12\nb,?\nc,7\nd,30",
}
IMPORTS = {
    "pd": "import pandas as pd",
    "np.": "import numpy as np",
    "plt.": "import matplotlib.pyplot as plt",
    "sns.": "import seaborn as sns",
    "Table.": "from datascience import Table",
    "_split": "from sklearn.model_selection import train_test_split",
    "Linear": "from sklearn.linear_model import LinearRegression",
}
READS = "sales = pd.read_csv('sales.csv')\nshops = pd.read_csv('shops.csv')\n"


@pytest.fixture(scope="module")
def look_at(diagnose, tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("course"), FILES)

    def run(code, **rest):
        used = (line for sign, line in IMPORTS.items() if sign in READS + code)
        imports = "".join(f"{line}\n" for line in used if line.partition(" as ")[0] not in code)
        return diagnose(imports + READS, code, folder=folder, **rest)

    return run


def marked(code):
    return next(line.removesuffix("# bug").strip() for line in code.split("\n") if line.endswith("# bug"))


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_gets_its_line_and_kind(look_at, name):
    found = look_at(MISTAKES[name])
    assert (f"{found.pattern}, {found.basis}", found.place.code) == (
        name.split(":")[0],
        marked(MISTAKES[name]),
    )


def test_an_edit_that_only_stops_a_crash_is_a_lead(look_at):
    found = look_at("table = np.zeros(6, 2)")
    assert found.fix
    assert found.basis == "rule"


def test_a_cell_that_only_calls_proves_no_fix(diagnose):
    code = "def last(xs):\n    return xs[2]"
    assert diagnose(code, checks=(Check("last([4, 7])", is_call=True),)).basis == "rule"


def test_a_long_shot_that_meets_a_small_count_is_a_lead(look_at):
    found = look_at("here = sales[sales.Shop == 'Oban']\nassert len(here) == 2")
    assert found.fix
    assert found.basis == "rule"


def test_typed_in_data_is_never_the_fix(look_at):
    found = look_at("rain = [3, 8, 1]\ntotal = np.array(rain).max()\nassert total == 3")
    assert found.place.code == "total = np.array(rain).max()"


def test_an_object_that_raises_at_every_question_leaves_the_other_causes(look_at):
    odd = "class Odd(pd.DataFrame):\n    def items(self):\n        raise RuntimeError\nodd = Odd(sales)\n"
    found = look_at(f"{odd}sales = sales.dropna(inplace=True)\nodd.merge(sales.head())")
    assert (found.pattern, found.basis) == ("in_place_result", "observed")


@pytest.mark.parametrize(
    ("pattern", "basis", "code"),
    [
        ("missing_values", "observed", "gaps = sales[sales.Price == np.nan]  # bug\nlen(gaps)"),
        ("discarded_result", "rule", "sales.sort_values('Units')  # bug\nprint(sales.head(1))"),
        ("changed_a_copy", "observed", "sales[sales.Units > 7]['Price'] = 99  # bug\nsales"),
        ("row_filter", "observed", "many = sales[sales.Units > 500]  # bug\nmany.Price.mean()"),
        ("wrong_label", "observed", "here = sales[sales.Shop == 'oban']  # bug\nhere"),
        ("shape_mismatch", "rule", "a = np.arange(3)\ngap = a - a.reshape(-1, 1)  # bug\ngap.mean()"),
    ],
)
def test_a_silent_slip_is_found_when_the_student_doubts(look_at, pattern, basis, code):
    assert look_at(code).status == "passed"
    found = look_at(code, is_doubted=True)
    assert (found.pattern, found.basis, found.place.code) == (pattern, basis, marked(code))


@pytest.mark.parametrize(
    "code",
    [
        "sales.sort_values('Units')",
        "sales.head()\nsales.describe()\nsales.Units.sum()",
        "sales.loc[sales.Units > 7, 'Price'] = 99\nsales[sales.Price.isna()]",
        "sales.sort_values('Units', inplace=True)\nsales.iloc[0]",
        "sales.groupby('Shop').Units.sum()\nprint(sales)",
    ],
)
def test_a_doubt_finds_nothing_in_sound_code(look_at, code):
    assert look_at(code, is_doubted=True).status == "passed"


def test_a_library_with_no_file_gets_fixes_from_its_signatures(diagnose):
    code = "import tomlkit\ntext = tomlkit.dumps({'b': 1, 'a': 2}, sortkeys=True)\n"
    found = diagnose(code + "assert text == 'a = 2\\nb = 1\\n'")
    assert (found.pattern, found.place.line) == ("wrong_arguments", 2)
    assert "sort_keys=True" in found.fix.program
