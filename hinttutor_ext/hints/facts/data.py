"""Facts about the student's tables and arrays, in three roles.

`used` is what the failing line or check works on, `start` what the line of the bug starts from, and `made`
what that line makes. Each role has the same facts, such as `used_columns` and `made_columns`.
"""

import re

from hinttutor_ext.diagnosis.records import Diagnosis, Sketches
from hinttutor_ext.exercises.shown import count_of, in_words, listed, listed_names, shown_name
from hinttutor_ext.exercises.sketches import Sketch
from hinttutor_ext.hints.records import data_of
from hinttutor_ext.hints.wording import Facts, quoted

_UNKNOWN = ("", Sketch("other", ""))
_ABOUT_A_LABEL = ("wrong_label", "lost_column", "misread_file")


def data_facts(diagnosis: Diagnosis, *, raised_here: bool) -> Facts:
    data, code = data_of(diagnosis), diagnosis.place.code if diagnosis.place else ""
    before = data.before or (data.used if raised_here else ())
    error = diagnosis.outcome.first_error
    # What is sought may also be a category, a method or a keyword, which no table has as a column.
    is_looked_up = bool(error and (error.kind == "KeyError" or diagnosis.pattern in _ABOUT_A_LABEL))
    is_about_text = bool(error and re.search(r"\bstr(ing)?\b|agg function failed", error.message))
    as_row = re.search(rf"\.(?:loc|at)\[['\"]?{re.escape(data.sought or '')}", code)
    roles = {"used": data.used, "start": before, "made": (data.after,) if data.after else ()}
    facts: dict[str, str | bool | None] = {
        "on_data": diagnosis.evidence.data is not None,
        "sought": None if data.sought is None else quoted(shown_name(data.sought)),
        "by_row": bool(as_row) or (bool(before) and before[0][1].kind == "column"),
        "has_stray": _has_stray(code, before),
        "renames": bool(
            before and data.after and before[0][0] != data.after[0] and data.after[0].isidentifier()
        ),
        "change": _change(before, data.after) if data.after else None,
    }
    for role, sketches in roles.items():
        name, value = sketches[0] if sketches else _UNKNOWN
        subject = quoted(name) or ("the result" if role == "made" else f"the {value.kind}")
        if not (quoted(name) or role == "made" or value.is_data):
            value = _UNKNOWN[1]
        facts[role] = quoted(name)
        facts[f"{role}_shapes"] = _shapes(sketches)
        facts[f"{role}_lacks"] = is_looked_up and _lacks(value, data.sought)
        found = _value_facts(subject, value, data.sought, code)
        if is_about_text and not str(found["holds"]).endswith("text"):  # Another column is in the way.
            found = {**found, "holds": None}
        facts.update({f"{role}_{fact}": told for fact, told in found.items()})
    return facts


def _value_facts(subject: str, value: Sketch, sought: str | None, code: str) -> Facts:
    is_table, what = value.kind == "table", in_words(value)
    column = _column_in_question(value, sought, code)
    part = f"the column `{shown_name(column)}` of {subject}" if column else subject
    contents, gaps = value.contents_of(column), value.missing_in(column)
    if value.kind == "column" and re.search(r"\.i?loc\[[^,:]*\]$", code):  # One row has values of many kinds.
        contents = None
    return {
        "is": what and f"{subject} is {what}",
        "columns": _columns(subject, value) if is_table else None,
        "labels": f"the rows of {subject} are labelled {listed_names(value.labels, value.rows)}"
        if len(value.labels) > 1
        else None,
        "shape": f"{subject} has the shape `{value.shape}`" if value.is_data else None,
        "holds": f"{part} holds {contents}" if contents not in (None, "other") else None,
        "gaps": f"{part} has no value in {count_of(gaps, 'place')}" if gaps else None,
        "named": is_table and any(re.search(rf"['\"]{re.escape(name)}['\"]", code) for name in value.columns),
        "variable": subject.strip("`").isidentifier(),
        "has": is_table and sought in value.columns,
        "indexed": sought in value.index and not (is_table and sought in value.columns),
        "data": value.is_data,
        "empty": value.is_data and value.rows == 0,
        "odd": value.kind in ("nothing", "function", "class") or (value.is_data and value.rows == 0),
        "array": value.kind == "array",
        "none": value.kind == "nothing",
        "function": value.kind == "function",
        "class": value.kind == "class",
    }


def _has_stray(code: str, tables: Sketches) -> bool:
    """Whether the line has text in quotes that is not the name of a column."""
    columns = {name for _, table in tables for name in table.columns}
    read = re.sub(r"^\w+\[[^\[\]]*\] *=(?!=)", "", code)  # A column that it makes is no stray.
    return any(text not in columns for _, text in re.findall(r"(['\"])(.*?)\1", read))


def _lacks(value: Sketch, sought: str | None) -> bool:
    """A sketch of a very wide table does not have all its columns, so it cannot tell."""
    is_whole = value.kind == "table" and value.shape[1:] == (len(value.columns),)
    return is_whole and sought is not None and sought not in value.columns


def _columns(subject: str, table: Sketch) -> str:
    if not table.columns:
        return f"{subject} has no columns"
    noun = "only the column" if table.shape[1:] == (1,) else "the columns"
    return f"{subject} has {noun} {listed_names(table.columns, table.shape[-1] if table.shape else None)}"


def _column_in_question(value: Sketch, sought: str | None, code: str) -> str | None:
    """The column that the failure is about, or else the only one that the line names."""
    if value.kind != "table":
        return None
    if sought in value.columns:
        return sought
    named = [name for name in value.columns if re.search(rf"(['\"]){re.escape(name)}\1", code)]
    return named[0] if len(named) == 1 else None


def _shapes(sketches: Sketches) -> str | None:
    shapes = [
        f"{quoted(name)} has the shape `{v.shape}`" for name, v in sketches if v.is_data and quoted(name)
    ]
    return (
        listed(shapes[:2])
        if len({value.shape for _, value in sketches[:2]}) > 1 and len(shapes) > 1
        else None
    )


def _change(before: Sketches, after: tuple[str, Sketch]) -> str | None:
    """What the line turns into what. A table's width is told only where it matters."""
    name, made = after
    # A library's helper, or a test that picks rows, is not what the line works on.
    worked_on = [one for one in before if one[1].is_data and one[1].contents != ("truth values",)]
    inputs = [(quoted(code), value) for code, value in worked_on[:2] if quoted(code) and in_words(value)]
    with_columns = any(value.kind != made.kind or value.rows == made.rows for _, value in inputs[:1])
    with_columns = with_columns and made.kind != "nothing"
    if not (result := in_words(made, with_columns=with_columns)) or not inputs:
        return None
    told = [(code, in_words(value, with_columns=with_columns)) for code, value in inputs]
    if len(told) == 1 and told[0][0] == quoted(name):
        if told[0][1] == result:
            return f"{quoted(name)} is {result} both before and after"
        return f"{quoted(name)} is {told[0][1]} before that line and {result} after it"
    if all(what == result for _, what in told):
        return None
    return ", ".join(f"{code} is {what}" for code, what in told) + f", and the line makes {result}"
