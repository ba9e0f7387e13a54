"""Installed libraries are told from the standard library and from the student's own code."""

import json
import sys

import numpy as np
import pandas as pd
import pytest

from hinttutor_ext.diagnosis.trials.installed import (
    is_from_a_library,
    is_installed,
    libraries_imported,
    load,
    package_of,
)


@pytest.mark.parametrize("package", ["json", "__main__", "hinttutor_ext", "no_such_package", "", "."])
def test_what_is_no_installed_library(package):
    assert not is_installed(package)


def test_a_module_beside_the_notebook_is_the_students_own(tmp_path, monkeypatch):
    (tmp_path / "ferry_helpers.py").write_text("raise SystemExit")
    monkeypatch.syspath_prepend(tmp_path)
    assert not is_installed("ferry_helpers")


@pytest.mark.parametrize(
    ("value", "package"),
    [
        (pd, "pandas"),
        (np.linalg, "numpy"),
        (pd.DataFrame, "pandas"),
        (pd.DataFrame(), "pandas"),
        (pd.DataFrame().dropna, "pandas"),
        (np.zeros(1).sum, "numpy"),
        (np.add, "numpy"),
        (np.float64(1), "numpy"),
        (json.loads, "json"),
        ([].append, "builtins"),
        (None, "builtins"),
    ],
)
def test_the_package_of_a_value(value, package):
    assert package_of(value) == package
    assert is_from_a_library(value) is (package in ("numpy", "pandas"))


@pytest.mark.parametrize(
    ("source", "modules"),
    [
        ("import os, numpy as np\nimport panda", ["numpy"]),
        ("def f():\n    from matplotlib.pyplot import plot", ["matplotlib.pyplot"]),
        ("from .numpy import array\ntext = 'import pandas'", []),
        ("import pandas as", []),
    ],
)
def test_the_libraries_that_code_imports(source, modules):
    assert libraries_imported(source) == modules


def test_loading_goes_on_past_a_module_that_fails(monkeypatch):
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    load(["numpy.nope", "colorsys"])
    assert "colorsys" in sys.modules
