"""What an editor is told to mark, and what the weak spots tell of past bugs."""

from dataclasses import replace

import pytest

from hinttutor_ext.diagnosis.records import Diagnosis, Evidence, Place, Region
from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hints.records import HintRequest, Mark
from hinttutor_ext.hints.writer import mark_of
from hinttutor_ext.tutor.bugs import weak_spots_of
from hinttutor_ext.tutor.events import Diagnosed, Explained, Hinted, Ran
from hinttutor_ext.tutor.history import History
from hinttutor_ext.tutor.local import status_of
from hinttutor_ext.tutor.records import PastBug, Rules

SOURCE = "def total(n):\n    s = 0\n    for i in range(n):\n        s += i\n    return s - 1\n"
IN_LOOP = Place(0, 3, "for i in range(n):", Region("loop", 3, 4, "total"), "range(n)")
AT_END = Place(0, 5, "return s - 1", Region("end", 5, 5, "total"))
AT_START = Place(0, 2, "s = 0", Region("start", 1, 2, "total"))


def hinted_run(place, text="", line=None, *, pattern="off_by_one", basis="proven", hypothesis="a theory"):
    run = Ran(at=0, state="failing", version=hypothesis, cells=(Cell(SOURCE),), checks=1, failed=1)
    return [
        run,
        Diagnosed(at=0, run=run.id, pattern=pattern, basis=basis, place=place),
        Hinted(at=0, run=run.id, level=2 if line else 1, hypothesis=hypothesis, text=text, line=line),
    ]


def passing(at):
    return Ran(at=at, state="passing", version="fixed", cells=(Cell(SOURCE),), checks=1)


@pytest.mark.parametrize(
    ("place", "level", "told", "mark"),
    [
        (IN_LOOP, 1, {"region": "the loop on lines 3 to 4"}, Mark(SOURCE, "region", 3, 4)),
        (IN_LOOP, 1, {"case": "`total(1)`"}, None),
        (IN_LOOP, 1, {"owner": "`total`"}, Mark(SOURCE, "region", 1, 5)),
        (AT_START, 1, {"owner": "`total`"}, Mark(SOURCE, "region", 1, 5)),
        (AT_END, 1, {"region": "the last part of `total`"}, Mark(SOURCE, "region", 1, 5)),
        (IN_LOOP, 2, {"line": "line 3"}, Mark(SOURCE, "line", 3, 3)),
        (IN_LOOP, 2, {"focus": "`range(n)`"}, Mark(SOURCE, "line", 3, 3, "range(n)")),
        (replace(IN_LOOP, expression="n"), 2, {"atom": "`n`"}, Mark(SOURCE, "line", 3, 3)),
    ],
)
def test_a_mark_shows_no_more_than_its_hint(place, level, told, mark):
    request = HintRequest(Submission((Cell(SOURCE),)), Diagnosis("failed", place=place), level)
    assert mark_of(request, told) == mark


def test_there_is_no_mark_before_a_hint_or_for_other_code():
    def shown(*events):
        return status_of(Exercise("course", "q1"), History(events), Rules(), 0, Evidence()).mark

    run, diagnosed, hinted = hinted_run(IN_LOOP, "Look at line 3.", 3)
    hinted = replace(hinted, mark=Mark(SOURCE, "line", 3, 3))
    edited = replace(run, id="edited", cells=(Cell(SOURCE.replace("- 1", "")),))
    assert shown(run, diagnosed, hinted) == hinted.mark
    assert shown(run, diagnosed) is None
    assert shown(run, diagnosed, hinted, edited) is None
    assert shown(run, diagnosed, hinted, passing(1)) is None


def test_each_past_bug_keeps_its_own_theory_and_an_open_one_stays_hidden():
    first = hinted_run(IN_LOOP, hypothesis="it stops early")
    events = [
        *first,
        passing(10),
        Explained(at=11, run=first[0].id, text="the end is left out", score="explained", reply=""),
        *hinted_run(AT_END, basis="guess", hypothesis="never asked")[:2],
        passing(20),
        *hinted_run(AT_END, hypothesis="still open"),
    ]
    spot, unnamed = weak_spots_of({Exercise("course", "q1"): History(events)})
    assert (spot.times, spot.explained, spot.still_open) == (2, 1, 0)
    assert (unnamed.title, unnamed.still_open, unnamed.bugs) == ("not named yet", 1, ())
    assert spot.bugs == (
        PastBug("off_by_one", "q1", 20, "", "", "", is_explained=False),
        PastBug("off_by_one", "q1", 10, "it stops early", IN_LOOP.code, "the end is left out", True),
    )


@pytest.mark.parametrize(
    ("third", "title"),
    [("This is an off-by-one error.", "off by one"), ("I cannot name the kind of bug.", "not named yet")],
)
def test_an_open_bug_keeps_the_name_that_the_third_hint_gave_it(third, title):
    run, diagnosed, hinted = hinted_run(IN_LOOP)
    hints = replace(hinted, level=3, text=third), replace(hinted, id="fourth", level=4, text="Why?")
    (spot,) = weak_spots_of({Exercise("course", "q1"): History([run, diagnosed, *hints])})
    assert spot.title.replace("-", " ").startswith(title)


@pytest.mark.parametrize(("partners", "pattern"), [((2,), "off_by_one"), ((), "unclassified")])
def test_a_bug_that_is_mended_at_its_other_end_keeps_its_pattern(partners, pattern):
    mended = replace(passing(1), cells=(Cell(SOURCE.replace("s = 0", "s = 1")),))
    events = [*hinted_run(replace(AT_END, partners=partners), basis="observed"), mended]
    (spot,) = weak_spots_of({Exercise("course", "q1"): History(events)})
    assert spot.pattern == pattern
