import tomllib
from pathlib import Path

import pytest

SLIPS = tomllib.loads(Path(__file__).with_name("slips.toml").read_text("utf-8"))["slip"]


@pytest.mark.parametrize("slip", SLIPS, ids=lambda slip: slip["code"].split()[1].partition("(")[0])
def test_the_fix_is_the_one_a_teacher_would_make(diagnose, slip):
    assert slip["fix"] not in slip["code"]
    assert slip["fix"] in diagnose(slip["code"]).fix.program
