import pytest

from hinttutor_ext.exercises.files.course import Course
from hinttutor_ext.exercises.identity import AnswerCell, Exercise, LastRun, Origin, identify
from hinttutor_ext.exercises.submission import Cell
from hinttutor_ext.tutor.runs import version_of

AREA = "def area(r):\n    return r * r\nassert area(1) == 3"
SCRIPT = "total = 0\nfor price in prices:\n    total = price\nprint(total)"
KNOWN = {"area": AREA, "cell": SCRIPT, "mean": "mean = ...\nassert mean == 2.5"}


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("def area(radius):\n    return 3", "area"),
        ("def square(x):\n    return x * x\n" + AREA, "area"),
        (AREA + "\ndef show():\n    print(area(2))", "area"),
        ("def area(r)\n    return r", "area"),
        ("def areaa(r):\n    return r\nassert area(1) == 3", "area"),
        ("def area(r): ...\ndef volume(r): ...\nassert volume(1) == 4", "volume"),
        (SCRIPT.replace("total = price", "total += price"), "cell"),
        ("name = input()\nprint('Hello', name)", "cell 2"),
        ("mean = sum(marks) / len(marks)\nassert mean == 2.5", "mean"),
        ("mean = ages.mean()\nassert mean == 40", "mean 2"),
    ],
)
def test_an_unnamed_cell_finds_its_exercise(source, name):
    runs = [LastRun(Exercise("course", known, "a.ipynb"), Origin(), code) for known, code in KNOWN.items()]
    assert identify(AnswerCell("course", "a.ipynb", None, source), Course(()), runs).name == name


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("x = 'a'", 'x = ("a")  # note\n\n', True),
        ('def f():\n    """>>> f()"""\n    return 1', "def f():\n  return 1", True),
        ("x = 1", "x = 1\nfor n in 1, 2:\n    assert x < n", True),
        ("for n in 1, 2:\n    x = n\n    assert x", "for n in 1, 2:\n    x = -n\n    assert x", False),
        ("def f():\n    assert 1", "def f():\n    assert 2", False),
        ("def f(:\n    x", "def f( :  # why?\n    x", True),
        ("def f(:\n    x", "def f(:\nx", False),
    ],
)
def test_what_makes_a_new_version(one, other, is_same):
    assert (version_of((Cell(one),)) == version_of((Cell(other),))) is is_same
