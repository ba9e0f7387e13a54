"""One exercise, as a student and as an instructor write it."""

from hinttutor_ext.exercises.files.course import files_of
from hinttutor_ext.exercises.files.records import AnswerKey, Sheet
from hinttutor_ext.exercises.files.saving import as_toml
from hinttutor_ext.exercises.identity import Exercise

TOTAL = Exercise("course", "total")
CHECKS = ("assert total(3) == 6", "assert total(1) == 1", "assert total(0) == 0")
SECRET = "telltale"
REFERENCE = f"""def total(n):
    {SECRET} = 0
    for i in range(1, n + 1):
        {SECRET} += i
    return {SECRET}"""
HIDDEN = f"assert total(77) == 3003, '{SECRET}'"
THEORY = "the range stops too early"


def total(bounds="1, n", checks=CHECKS):
    code = (
        f"def total(n):\n    found = 0\n    for i in range({bounds}):\n        found += i\n    return found"
    )
    return "\n".join([code, *checks])


def write_exercise(course, **settings):
    records = Sheet(checks=CHECKS, **settings), AnswerKey(reference=REFERENCE, hidden_checks=(HIDDEN,))
    for path, record in zip(files_of(course, TOTAL.name), records, strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(as_toml(record))
