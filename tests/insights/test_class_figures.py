from hypothesis import given
from hypothesis import strategies as st

from hinttutor_ext.hub.insights.class_figures import Stuck, callouts_of, outcomes_of, spreads_of, stuck_now
from hinttutor_ext.hub.insights.disclosure import Share, large_parts
from hinttutor_ext.hub.insights.records import BELIEFS, HINTS, PROGRESS
from hinttutor_ext.hub.insights.summaries import prepare_summaries

ONE_HINT = [("a theory", None)]


def callouts(work):
    return [callout.text for callout in callouts_of(spreads_of(work, 3), outcomes_of(work, 3))]


def test_callouts_say_what_to_teach(class_):
    class_.does("abc", "slices", bug="off_by_one", explained=True)
    class_.does("def", "steps", bug="off_by_one")
    class_.does("efgh", "sum_to_n", bug="missing_return", explained=True)
    class_.does("a", "flatten")
    class_.does("bcde", "flatten", bug="unclassified", solved=False)
    assert callouts(class_.work()) == [
        "off by one appears in 75% of students (6 of 8)",
        "missing return appears in 50% of students (4 of 8)",
        "4 students hit “missing return” on `sum_to_n`",
        "3 students hit “off by one” on `slices`",
        "`flatten` has a 20% completion rate across 5 students",
        "3 students fixed a bug on `steps`, and none explained it",
    ]
    assert {spread.pattern: spread.students.count for spread in spreads_of(class_.work(), 3)}[
        "unclassified"
    ] == 4


def test_small_groups_are_withheld(class_):
    class_.does("ab", "rare", bug="aliasing", solved=False)
    class_.does("abc", "common")
    work = class_.work()
    assert spreads_of(work, 3) == []
    assert [(outcome.subject, outcome.explained) for outcome in outcomes_of(work, 3)] == [("common", None)]
    assert [spread.pattern for spread in spreads_of(work, 2)] == ["aliasing"]


def test_a_part_is_withheld_where_the_total_would_give_away_the_rest(class_):
    class_.does("abcd", "one", bug="scope")
    class_.does("e", "other", bug="scope")
    class_.does("f", "one", bug="boundary", thought=ONE_HINT)
    (spread,) = spreads_of(class_.work(), 3)
    assert (spread.students, spread.by_exercise) == (Share(5, 6), {})
    assert outcomes_of(class_.work(), 3)[0].levels == {}

    class_.does("gh", "one", bug="boundary", thought=ONE_HINT)
    assert outcomes_of(class_.work(), 3)[0].levels == {0: 4, 1: 3}


@given(st.lists(st.integers(0, 8), max_size=6), st.integers(1, 5))
def test_no_small_group_is_shown_or_left_over(sizes, minimum):
    shown = large_parts(dict(enumerate(sizes)), sum(sizes), minimum)
    assert all(size >= minimum for size in shown.values())
    assert not shown or not 0 < sum(sizes) - sum(shown.values()) < minimum
    if all(size >= minimum for size in sizes):
        assert len(shown) == len(sizes)


def test_stuck_now_is_about_each_students_latest_work(class_):
    class_.does("abcd", "loops", at=5000, bug="scope", solved=False)
    class_.does("d", "lists", at=5100)
    class_.does("e", "loops", at=100, bug="scope", solved=False)
    assert stuck_now(class_.work(), 5200, 3) == Stuck(3, {"loops": 3})
    assert stuck_now(class_.work(), 5200, 4) is None
    assert stuck_now(class_.work(), 9000, 3) is None


def test_cohorts_and_courses_stay_apart(class_):
    class_.does("ab", "q1")
    class_.does("c", "q1", course="advanced")
    class_.does("xyz", "q1", cohort="blue")
    assert {name: set(students) for name, students in class_.work().items()} == {
        "q1 (advanced)": {"c"},
        "q1 (intro)": {"a", "b"},
    }


def test_summaries_of_another_form_are_made_anew_from_the_events(class_):
    class_.does("ab", "one", bug="scope", thought=ONE_HINT, explained=True, helpful=True)
    class_.does("a", "other", bug="boundary", solved=False)
    before = [class_.work(column) for column in (PROGRESS, HINTS, BELIEFS)]
    with class_.database.writing() as connection:
        connection.execute("DELETE FROM summaries")
        connection.execute("ALTER TABLE summaries DROP COLUMN beliefs")
        prepare_summaries(connection)
    assert [class_.work(column) for column in (PROGRESS, HINTS, BELIEFS)] == before
