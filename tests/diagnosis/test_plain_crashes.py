"""The line, kind and basis that a crash in plain Python gets from its replay."""

import re
import tomllib
from pathlib import Path

import pytest

from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hints.catalog import template_of
from hinttutor_ext.hints.facts import facts_of
from hinttutor_ext.hints.hypothesis import respond_to_hypothesis
from hinttutor_ext.hints.records import HintRequest
from hinttutor_ext.hints.wording import fill
from hinttutor_ext.hints.writer import write_hint

CRASHES = tomllib.loads(Path(__file__).with_name("plain_crashes.toml").read_text("utf-8"))
DETAILS = {name: found[1] for name in CRASHES if (found := re.search(r"\((\w+)\)$", name))}


@pytest.mark.parametrize("name", CRASHES)
def test_a_crash_gets_its_line_and_kind(diagnose, name):
    found = diagnose(CRASHES[name])
    marked = next(line for line in CRASHES[name].split("\n") if line.endswith("# bug"))
    assert (f"{found.pattern}, {found.basis}", found.place.code, found.evidence.detail) == (
        name.split(":")[0],
        marked.removesuffix("# bug").strip(),
        DETAILS.get(name),
    )


@pytest.mark.parametrize("name", DETAILS)
def test_the_third_hint_has_the_words_for_the_detail(diagnose, name):
    submission, found = Submission((Cell(CRASHES[name]),)), diagnose(CRASHES[name])
    own = next(one for one in template_of(found.pattern).hints.kind if one.startswith(f"[{DETAILS[name]}]"))
    assert write_hint(HintRequest(submission, found, 3)).text.endswith(fill(own, facts_of(submission, found)))


def test_a_crash_in_a_check_is_replayed_where_the_search_proves_nothing(diagnose):
    code = "def initial(name):\n    name[0] = name[0].upper()\n    return name[:2] + '.'\n"
    found = diagnose(code + "assert initial('ada lovelace') == 'A.L.'")
    assert (found.pattern, found.basis, found.place.line) == ("type_mismatch", "observed", 2)


def test_the_other_end_of_a_mismatch_is_never_ruled_out(diagnose):
    cells = "rooms = {'12': 'lab'}\nfloors = 3", "print(floors)\nprint(rooms[12])"
    submission, found = Submission(tuple(map(Cell, cells))), diagnose(*cells)
    at_the_keys, elsewhere = (
        respond_to_hypothesis(HintRequest(submission, found, 1, pointed=line)).warmth for line in (1, 2)
    )
    assert (at_the_keys, elsewhere) == ("partly", "cold")
    assert "this cell or an earlier one" in write_hint(HintRequest(submission, found, 1)).text


@pytest.mark.parametrize(
    "code",
    [
        "for line in ['ann,3', '']:\n    print(line.split(',')[1])",
        "import numpy as np\nsteps = np.arange(3)\nlast = min(4, 3)\nprint(steps[last])",
        "row = ['Ann']\nrow.append([7, 9])\nprint(row['marks'])",
    ],
)
def test_a_crash_that_only_resembles_a_known_one_gets_no_detail(diagnose, code):
    assert diagnose(code).evidence.detail is None


def test_a_hidden_checks_input_gives_no_detail(diagnose):
    code, check = "def older(age):\n    return age + 1", "assert older('41') == 'one more'"
    found = [diagnose(code, checks=(Check(check, hidden=hidden),)) for hidden in (False, True)]
    assert [one.evidence.detail for one in found] == ["number_as_text", None]
