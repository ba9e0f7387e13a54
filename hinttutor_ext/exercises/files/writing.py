"""Writes a record as a person would type it, with its code unescaped."""

import re
from dataclasses import fields
from typing import Any

import tomlkit
from tomlkit.items import Item

from hinttutor_ext.exercises.files.records import FORMAT, AnswerKey, CheckTable, CourseSettings, Sheet
from hinttutor_ext.exercises.files.vetting import CHECK_LISTS


def as_toml(record: Sheet | AnswerKey | CourseSettings) -> str:
    """Keys that have their default are left out."""
    document = tomlkit.document()
    if isinstance(record, AnswerKey):
        document.add(tomlkit.comment("For instructors only: do not give this folder to students."))
    document["format"] = FORMAT
    for key, value in _chosen(record).items():
        if key in CHECK_LISTS:
            checks = tomlkit.array()
            checks.extend(map(_check, value))
            document[key] = checks.multiline(True)
        else:
            document[key] = _item(value)
    return tomlkit.dumps(document)


def _chosen(record: Any) -> dict[str, Any]:
    return {f.name: getattr(record, f.name) for f in fields(record) if getattr(record, f.name) != f.default}


def _check(check: str | CheckTable) -> Item:
    if isinstance(check, str):
        return _item(check)
    table = tomlkit.inline_table()
    table.update({key: _item(value) for key, value in _chosen(check).items()})
    return table


def _item(value: Any) -> Item:
    if isinstance(value, str) and _suits_literal(value):
        # TOML drops a line end that follows the opening quotes.
        opening = "'''\n" if "\n" in value else "'''"
        return tomlkit.value(opening + value + "'''")
    item: Item = tomlkit.item(list(value) if isinstance(value, tuple) else value)
    return item


def _suits_literal(text: str) -> bool:
    """Whether the text would need escapes between double quotes, and can stand between three single ones."""
    is_plain = re.sub(r"[\n\t]", "", text).isprintable()
    return is_plain and "'''" not in text and bool(re.search(r'["\\\n]', text))
