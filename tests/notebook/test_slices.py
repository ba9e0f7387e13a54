"""What a statement changes, and which statements a name depends on."""

import ast

import pytest

from hinttutor_ext.notebook.cells import CodeCell
from hinttutor_ext.notebook.names import changed_in_place
from hinttutor_ext.notebook.slices import Slice


@pytest.mark.parametrize(
    ("code", "changed"),
    [
        ("df.head()", ""),
        ("q.put(1)", "q"),
        ("q.get()", "q"),
        ("top = stack.pop()", "stack"),
        ("mean = df.mean()", ""),
        ("df.dropna(inplace=True)", "df"),
        ("grid[row][0] = 1", "grid"),
        ("random.shuffle(deck)", "deck random"),
        ("name.upper()", ""),
    ],
)
def test_what_a_statement_changes(code, changed):
    assert sorted(changed_in_place(ast.parse(code))) == changed.split()


@pytest.mark.parametrize(
    ("cells", "kept"),
    [
        (["x = 1", "x = 2", "y = x"], "x = 2; y = x"),
        (["x = 1", "z = x", "x = 5", "y = z + x"], "x = 1; z = x; x = 5; y = z + x"),
        (["y = []", "y.append(1)", "y.count(1)"], "y = []; y.append(1)"),
        (["y = 0", "if a: y = 1"], "y = 0; if a: y = 1"),
        (["def y(): return k", "k = 1", "k = 2"], "def y(): return k; k = 2"),
        (["y = []", "def add(): y.append(1)", "add()"], "y = []; def add(): y.append(1); add()"),
        (["import plt", "plt.draw(1)", "y = plt.gcf()"], "import plt; y = plt.gcf()"),
        (
            ["import random", "random.seed(1)", "y = random.random()"],
            "import random; random.seed(1); y = random.random()",
        ),
        (["y = x + 1", "x = 1"], "x = 1; y = x + 1"),
    ],
)
def test_the_slice_of_a_name(cells, kept):
    found = Slice([CodeCell(text) for text in cells])
    found.require(["y"])
    assert "; ".join(statement.text.strip() for statement in found.statements()) == kept
