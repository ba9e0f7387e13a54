"""The reference page says what the code does. Run this file to rewrite its table of settings."""

import re
from dataclasses import fields
from pathlib import Path

from hinttutor_ext.kernel.settings import HintTutor
from hinttutor_ext.tutor.events import KINDS

PAGE = Path(__file__).parents[2] / "docs" / "reference.md"


def with_current_settings(page):
    traits = HintTutor.class_traits(config=True)
    rows = "".join(f"| `{name}` | `{trait.default()!r}` | {trait.help} |\n" for name, trait in traits.items())
    table = f"<!-- settings -->\n| Setting | Default | Meaning |\n|---|---|---|\n{rows}<!-- /settings -->"
    before, _, after = re.split("<!-- /?settings -->", page)
    return before + table + after


def test_the_settings_are_current():
    page = PAGE.read_text(encoding="utf-8")
    assert page == with_current_settings(page), "run: python tests/kernel/test_reference.py"


def test_every_stored_field_is_listed():
    rows = {
        line.split("`")[1]: line for line in PAGE.read_text(encoding="utf-8").split("\n") if line[:3] == "| `"
    }
    for name, kind in KINDS.items():
        listed = re.findall(r"`(\w+)`", rows[name].split("|")[3])
        assert ["at", "id", *listed] == [field.name for field in fields(kind)]


if __name__ == "__main__":
    PAGE.write_text(with_current_settings(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
