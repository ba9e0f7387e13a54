"""When the tutor is sure, and what it says where no small fix will do."""

import re
import tomllib
from pathlib import Path

import pytest

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.records import SURE
from hinttutor_ext.diagnosis.reference.task_parts import part_about
from hinttutor_ext.diagnosis.search.oddities import oddities
from hinttutor_ext.diagnosis.trials.profile import Profile
from hinttutor_ext.diagnosis.variations import vary
from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.instructor.batch import climb
from hinttutor_ext.tutor.stated import read_statement

FALSE_PROOFS = tomllib.loads((Path(__file__).parent / "false_proofs.toml").read_text("utf-8"))
LARGER_BUGS = tomllib.loads((Path(__file__).parent / "larger_bugs.toml").read_text("utf-8"))

POSTAGE = """
def postage(weights):
    total = 0
    for weight in weights:
        total = total + weight * 3
    return total
"""
REFERENCE = """
def postage(parcels):
    charged = [3 * one for one in parcels if one % 7 != 0]
    if sum(charged) > 90:
        return 90 + (sum(charged) - 90) // 2
    return sum(charged)
"""
TASK = "Charge 3 for each kilo. A weight that is a multiple of 7 goes free. Above 90, the rest is half price."


def marked(code):
    return [number for number, line in enumerate(code.split("\n"), 1) if line.endswith("# bug")]


@pytest.mark.parametrize("name", FALSE_PROOFS)
def test_a_fix_that_no_teacher_would_make_is_no_proof(diagnose, name):
    case = FALSE_PROOFS[name]
    found = diagnose(case["code"])
    assert found.status == "failed"
    assert not (found.basis in SURE and found.fix and re.search(case["never"], found.fix.program))
    assert found.basis not in SURE or found.place.line in marked(case["code"])


@pytest.mark.parametrize(
    ("kind", "odd", "plain"),
    [
        ("a loop over one item", "for row in [rows]:\n    show(row)", "for row in [a, b]:\n    show(row)"),
        ("a sort with no effect", "top = max(sorted(marks))", "top = list(sorted(marks))"),
        ("the extreme of one value", "top = max(n for m in marks)", "top = max(n * m for m in marks)"),
        ("a word among letters", "ok = c in ['a', 'e', 'io']", "ok = c in ['a', 'an', 'the']"),
        ("a step with no effect", "area = side * 1.0", "area = side * 2.0"),
    ],
)
def test_pointless_code_is_told_from_its_plain_neighbour(kind, odd, plain):
    assert oddities(Listing(odd), Profile()) == {kind: 1}
    assert not oddities(Listing(plain), Profile())


def test_a_return_that_is_missing_below_a_loop_is_not_sought_in_the_loop(diagnose):
    code = "def total(xs):\n    s = 0\n    for x in xs:\n        s += x\n"
    found = diagnose(code + "assert total([1, 2]) == 3\nassert total([4]) == 4")
    assert (found.pattern, found.place.region.kind) == ("missing_return", "function")


@pytest.mark.parametrize("name", LARGER_BUGS)
def test_a_larger_bug_gets_its_place_and_kind(diagnose, name):
    found = diagnose(LARGER_BUGS[name])
    assert found.pattern == name.partition(":")[0]
    assert found.place.line in marked(LARGER_BUGS[name])


def test_a_plain_first_step_is_sure_although_the_checks_still_fail(diagnose):
    found = diagnose(LARGER_BUGS["wrong_name: the plain one of several bugs"])
    assert (found.basis, found.fix) == ("observed", None)


def test_the_formula_beats_the_print_under_it(diagnose):
    code = "c = 37\nf = c * 9\nprint('It is ' + str(f))"
    found = diagnose(code, checks=(Check("It is 98.6 in the shade", "output"),))
    assert found.place.code == "f = c * 9"


def test_one_stated_value_gives_a_lead_and_leaves_the_data_alone(diagnose):
    code = FALSE_PROOFS["the data"]["code"].replace("assert vowels == 2", "")
    found = diagnose(code, checks=(read_statement("vowels should be 2").check,))
    assert (found.basis, found.place.code) == ("rule", "if ch in 'aeiou':")


def test_rivals_that_part_ways_on_other_inputs_leave_it_unsure(diagnose):
    code = "def price(cups, cakes):\n    drinks = cups * 2\n    food = cakes * 3\n    return drinks + food\n"
    checks = "assert price(4, 4) == 24\nassert price(7, 7) == 42\nassert price(10, 10) == 60\n"
    assert diagnose(code + checks).basis == "rule"
    assert diagnose(code + checks + "assert price(1, 0) == 3").basis == "proven"


def test_a_gap_is_told_in_the_words_of_the_task(worker):
    given = {(1, 2): 9, (7, 2): 6, (14, 21, 5): 15, (20, 20): 105, (30, 7, 10): 105, (3, 28): 9}
    checks = tuple(Check(f"assert postage({list(weights)}) == {price}") for weights, price in given.items())
    ladder = climb(worker, Submission((Cell(POSTAGE),), checks, task=TASK, reference=REFERENCE))
    hints = [one.hint.text for one in ladder.advice]
    assert (ladder.diagnosis.pattern, ladder.diagnosis.place.region.kind) == ("missing_case", "loop")
    assert "“A weight that is a multiple of 7 goes free”" in hints[2]
    assert not any(word in " ".join(hints) for word in ("parcels", "charged", "% 7"))
    assert "multiple of 7" not in hints[0] + hints[1]


def test_no_words_are_quoted_where_the_task_has_none_for_the_step():
    assert (
        part_about("text.lower()", "Count the vowels. Ignore upper and lower case.")
        == "Ignore upper and lower case"
    )
    assert part_about("text.lower()", "Count the vowels in the text.") == ""


def test_varied_calls_keep_what_the_given_ones_share():
    ordered = [eval(call, {"f": list}) for call in vary(["f([1, 3, 5, 8])", "f([2, 4, 9])"])]
    mixed = [eval(call, {"f": list}) for call in vary(["f([1, 3, 5, 8])", "f([9, 4, 4])"])]
    assert ordered
    assert all(items == sorted(set(items)) for items in ordered)
    assert [8, 5, 3, 1] in mixed
    assert [1, 1, 1, 3, 5, 8] in mixed
