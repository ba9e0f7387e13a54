import pytest

from hinttutor_ext.diagnosis.containment import is_contained
from hinttutor_ext.diagnosis.entry import diagnose
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.runner.client import Runner

AREA = "import math\ndef area(r):\n    return math.pi * r * 2\nassert round(area(3)) == 28\n"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (AREA, True),
        ("from collections import Counter\nclass Pet:\n    def name(self):\n        self.n = 1", True),
        ("import math as m\nm.pi = 3", False),
        ("from collections import Counter\nCounter.total = 0", False),
        ("import random", False),
        ("from . import helper", False),
        ("notes = open('notes.txt')", False),
        ("import math\nif", False),
        ("'>>> import turtle'", False),
    ],
)
def test_what_is_contained(code, expected):
    assert is_contained(Submission((Cell(code),))) is expected


def test_without_fork_no_case_changes_the_next_ones_diagnosis():
    codes = [AREA, AREA, "import math\nmath.pi = 0\nassert math.pi", AREA, "while True: pass", AREA]
    with Runner(fork=False) as runner:
        found = [diagnose(runner, Submission((Cell(code),)), None) for code in codes]
    assert found[0].fix
    assert {found[turn].fix.program for turn in (1, 3, 5)} == {found[0].fix.program}
