import tomllib
from pathlib import Path

import pytest

SLIPS = tomllib.loads(Path(__file__).with_name("slips.toml").read_text("utf-8"))["slip"]


@pytest.mark.parametrize("slip", SLIPS, ids=lambda slip: slip["code"].split()[1].partition("(")[0])
def test_the_fix_is_the_one_a_teacher_would_make(diagnose, slip):
    assert slip["fix"] not in slip["code"]
    assert slip["fix"] in diagnose(slip["code"]).fix.program


def test_an_empty_argument_beside_the_bug_does_not_make_it_one_of_empty_input(diagnose):
    code = (
        "def tagged(tags, tag):\n    tag.lower()\n    return tags + [tag]\nassert tagged([], 'Py') == ['py']"
    )
    assert diagnose(f"{code}\nassert tagged(['a'], 'b') == ['a', 'b']").pattern == "discarded_result"
