"""What an editor may mark for a hint: only what the hint itself has told the student."""

import ast
from contextlib import suppress

from hinttutor_ext.diagnosis.changes import tokens
from hinttutor_ext.diagnosis.code.listing import Function, last_line
from hinttutor_ext.diagnosis.records import Place, Region
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.facts.place import place_facts
from hinttutor_ext.tutor.events import Hinted, Ran
from hinttutor_ext.tutor.history import History
from hinttutor_ext.tutor.records import Mark


def mark_of(history: History) -> Mark | None:
    run, hint = history.last_run, history.ladder.latest
    if run and run.typo and run.typo.line:
        return Mark(run.cells[-1].source, "line", run.typo.line, run.typo.line)
    diagnosed = history.diagnoses.get(hint.run) if hint else None
    if not (run and hint and hint.run == run.id and diagnosed and diagnosed.place):
        return None
    if hint.line is None:
        return _region(run, hint, diagnosed.place)
    return _line(run, hint, diagnosed.place) if hint.line == diagnosed.place.line else None


def _line(run: Ran, hint: Hinted, place: Place) -> Mark:
    part = place.expression
    is_told = part and f"`{part}`" in hint.text and place.code.count(part) == 1
    return Mark(run.cells[place.cell].source, "line", place.line, place.line, part if is_told else None)


def _region(run: Ran, hint: Hinted, place: Place) -> Mark | None:
    """A model is asked to point at the region in its own words. A template may name less, or nothing."""
    phrase = str(place_facts(Submission(run.cells), place)["region"])
    names_region = hint.source == "model" or phrase.lower() in hint.text.lower()
    if not names_region and f"`{place.region.function}`" not in hint.text:
        return None
    source, first, last = run.cells[place.cell].source, place.region.first, place.region.last
    # A region with one line of code would give that line away.
    is_wide = sum(bool(tokens(line)) for line in source.split("\n")[first - 1 : last]) > 1
    lines = (first, last) if names_region and is_wide else _function_of(source, place.region)
    return Mark(source, "region", *lines) if lines else None


def _function_of(source: str, region: Region) -> tuple[int, int] | None:
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse(source)):
            if not isinstance(node, Function) or node.name != region.function:
                continue
            if node.lineno <= region.first <= last_line(node):
                return node.lineno, last_line(node)
    return None
