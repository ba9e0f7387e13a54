"""The table of costs and the code that uses it."""

import re
from pathlib import Path

import pytest

from hinttutor_ext import diagnosis
from hinttutor_ext.diagnosis.costs import FREE, TABLE, Rows

SOURCES = [path.read_text("utf-8") for path in Path(diagnosis.__file__).parent.rglob("*.py")]


def test_the_table_has_just_the_rows_that_the_code_uses():
    used = {("grades", row) for text in SOURCES for row in re.findall(r"\bGRADE\.(\w+)", text)}
    for text in SOURCES:
        for name, section in re.findall(r'^(\w+) = Rows\("(\w+)"\)', text, re.MULTILINE):
            used |= {(section, row) for row in re.findall(rf"\b{name}\.(\w+)", text)}
    assert used == {(section, row) for section, rows in TABLE.items() for row in rows}


def test_a_cost_is_the_sum_of_its_rows():
    rows, table = Rows("bounds"), TABLE["bounds"]
    cost = rows.index_by_one - rows.surplus_removed + 2 * rows.type_unknown + rows.range_step * False + FREE
    assert cost.total == pytest.approx(sum(table[row.split(".")[1]] * times for row, times in cost.terms))
    assert [times for _, times in cost.terms] == [1, -1, 2]
