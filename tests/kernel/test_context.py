"""What a cell needs from the rest of the notebook reaches the worker."""

import json
import pickle

import numpy as np
import pytest

from hinttutor_ext.kernel.capture import variables
from hinttutor_ext.notebook.names import names_in

HELPERS = """
print("noise")
def unused():
    return 0

def square(x):
    '''
    >>> square(1)
    99
    '''
    return x + x
"""
CELL = (
    "%%tutor\ndef area(r):\n    return math.floor(PI * square(r))\nassert area(3) == 28\nassert area(5) == 78"
)


def diagnosed(kernel):
    kernel.run("%tutor weak-spots")
    return kernel.events("diagnosed")[-1]


def test_a_bug_in_an_earlier_cell_is_found_at_its_own_line(kernel):
    kernel.run("import math\nPI = 3.14")
    kernel.run(HELPERS)
    kernel.run(CELL)
    found = diagnosed(kernel)
    assert (found["basis"], found["place"]["cell"], found["place"]["line"]) == ("proven", 0, 11)
    helper = kernel.events("ran")[-1]["cells"][0]
    assert helper["label"] == "the cell that defines `square`"
    assert helper["source"].startswith("\n" * 5 + "def square")
    kernel.run(HELPERS.replace("x + x", "x * x"))
    kernel.run(CELL)
    assert (kernel.status()["state"], kernel.status()["attempts"]) == ("passing", 2)


def test_an_error_in_a_class_from_before_the_tutor_loaded_names_its_cell(start_kernel):
    kernel = start_kernel()
    kernel.run("\nclass Stack:\n    def top(self):\n        return [][0]")
    kernel.load()
    assert "on line 4 of the cell that defines `Stack`" in kernel.run("%%tutor\nStack().top()").panel


def test_the_worker_gets_variables_as_they_were_before_the_cell(kernel):
    kernel.run("queue = [1, 2, 3]")
    kernel.run("%%tutor\nlast = queue.pop()\nsquare = last + last\nassert square == 9")
    assert diagnosed(kernel)["basis"] == "proven"


def test_answers_to_input_are_replayed(kernel):
    kernel.run(
        "%%tutor\nage = int(input('Age? '))\nnext_age = age - 1\nassert next_age == 42", answer=lambda: "41"
    )
    assert diagnosed(kernel)["basis"] == "proven"


def test_a_builtin_that_a_deleted_cell_replaced_is_named(kernel):
    kernel.run("sum = 0")
    kernel.run("%%tutor\ndef mean(xs):\n    return sum(xs) / len(xs)\nassert mean([1, 3]) == 2")
    assert diagnosed(kernel)["pattern"] == "stale_state"


def test_a_helper_whose_edit_never_took_effect_is_named(kernel):
    kernel.run("def twice(x):\n    return x")
    kernel.run("def twice(x)\n    return 2 * x")
    kernel.run("%%tutor\ny = twice(2)\nassert y == 4")
    assert diagnosed(kernel)["pattern"] == "stale_state"


def test_a_helper_that_was_edited_and_saved_but_not_run_is_named(start_kernel, tmp_path):
    notebook = tmp_path / "week 1.ipynb"
    kernel = start_kernel(JPY_SESSION_NAME=str(notebook))
    kernel.load()
    kernel.run("def twice(x):\n    return x")
    for saved, is_stale in ("x  # as it ran", False), ("2 * x", True):
        cell = {"cell_type": "code", "source": ["def twice(x):\n", f"    return {saved}"]}
        notebook.write_text(json.dumps({"cells": [cell]}))
        kernel.run("%%tutor\ny = twice(2)\nassert y == 4")
        assert (diagnosed(kernel)["pattern"] == "stale_state") is is_stale


def test_a_large_table_is_neither_copied_for_a_passing_cell_nor_kept_alive(kernel):
    kernel.run(
        "import weakref\ncopies = []\nclass Table(list):\n"
        "    def __reduce__(self): return copies.append(1) or (list, ([],))\n"
        "used, unused = Table(range(10**5)), Table()\nalive = weakref.ref(used)"
    )
    kernel.run("%%tutor\nrows = len(used)\nassert rows == 10**5")
    kernel.run("%%tutor\nanswer = 1\nassert answer == 2")
    assert kernel.run("del used; copies, alive()").value == "([], None)"


def test_small_and_large_variables_arrive_together(monkeypatch):
    monkeypatch.setattr(variables, "MAX_BYTES", 5_000_000)
    namespace = {
        "small": [1],
        "large": np.ones((500, 500), order="F"),
        "huge": np.ones(10**6),
        "lazy": (n for n in []),
    }
    names = {*namespace, "missing"}
    before = variables.Snapshot(names, namespace)
    namespace["small"].append(2)
    namespace["large"] = None
    pickled, is_whole = variables.pickled(names, namespace, [before])
    arrived = pickle.loads(pickled)
    assert not is_whole
    assert (sorted(arrived), arrived["small"], arrived["large"].sum()) == (["large", "small"], [1], 250_000)


@pytest.mark.parametrize(
    ("source", "needed"),
    [
        ("x = 1\ny = x + z", "z"),
        ("x = x + 1", "x"),
        ("x += 1", "x"),
        ("for x in x: y = x", "x"),
        ("y = [x for x in xs]\nz = x", "x xs"),
        ("def f(a, b=c):\n    return a + b + d + e + f(1)\ne = 1", "c d"),
        ("class A(B):\n    size = n\n    def m(self): return k", "B k n"),
        ("import os.path\nos.sep", ""),
    ],
)
def test_the_names_that_code_needs(source, needed):
    assert sorted(names_in(source).needed) == needed.split()
