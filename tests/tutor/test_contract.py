"""The rules of the loop, which every `Tutor` must keep."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import pytest

from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.exercises.outcome import CheckResult, Outcome
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.tutor.events import Hinted
from hinttutor_ext.tutor.records import Work
from hinttutor_ext.tutor.refusals import KeepTrying, NeedsHypothesis, NotNow, Unreadable

pytestmark = pytest.mark.parametrize("classroom", ["local", "hub"], indirect=True)

SUM = Exercise("course", "sum_to_n")
FIXED = "1, n + 1"
CHECKS = "assert sum_to_n(3) == 6\nassert sum_to_n(1) == 1\nassert sum_to_n(0) == 0"
_numbers = count()


def theory():
    return f"the loop misses value {next(_numbers)}"


def sum_to_n(bounds="1, n", start="total = 0", step="total += i", checks=CHECKS):
    return (
        f"def sum_to_n(n):\n    {start}\n    for i in range({bounds}):\n        {step}\n"
        f"    return total\n{checks}"
    )


@pytest.fixture
def run(classroom, work):
    return lambda source, exercise=SUM: classroom.tutor.submit(exercise, work(source))


@pytest.fixture
def hint(classroom):
    return lambda hypothesis=None: classroom.tutor.hint(SUM, theory() if hypothesis is None else hypothesis)


@pytest.fixture
def spots(classroom):
    return lambda: [(s.pattern, s.times, s.explained, s.still_open) for s in classroom.tutor.weak_spots()]


def test_only_new_code_is_an_attempt(run):
    assert run("def sum_to_n(n):\n    ...\n" + CHECKS).attempts == 0
    assert run(sum_to_n()).attempts == 1
    assert run("# again\n" + sum_to_n("1,   n")).attempts == 1
    assert run(sum_to_n(checks="assert sum_to_n(4) == 10")).attempts == 1
    assert run(sum_to_n("1, n) (:")).attempts == 1
    assert run(sum_to_n("n")).attempts == 2
    assert run(sum_to_n()).attempts == 2


def test_every_hint_costs_a_fresh_hypothesis(run, hint):
    run(sum_to_n())
    assert hint("") == NeedsHypothesis("empty")
    assert hint("idk") == NeedsHypothesis("contentless")
    assert hint("word " * 1000) == NeedsHypothesis("too_long")
    given = hint("range stops early")
    assert (given.level, given.hypothesis, given.line) == (1, "range stops early", None)
    assert hint("The range stops early!") == NeedsHypothesis("repeated")


def test_the_timer_starts_at_the_first_failure_and_survives_a_restart(classroom, run, hint):
    classroom.set_rules(struggle_minutes=2)
    run("def sum_to_n(n):\n    ...\n" + CHECKS)
    classroom.now += 600
    assert run(sum_to_n()).seconds_left == 120
    classroom.now += 45
    assert hint("range stops early") == KeepTrying(75)
    classroom.restart()
    assert run(sum_to_n("n")).seconds_left == 75
    classroom.now += 75
    assert hint("").hypothesis == "range stops early"
    assert hint("") == NeedsHypothesis("empty")


def test_two_failed_attempts_unlock_each_level(classroom, run, hint):
    run(sum_to_n())
    assert classroom.tutor.answer(SUM, "too soon") == NotNow("no_question")
    for level in 1, 2, 3:
        first = hint()
        run(sum_to_n(step=f"total += i; print({level})"))
        classroom.now += 3600
        again = hint()
        assert (first.level, again.level) == (level, level)
        assert first.text != again.text
        run(sum_to_n(step=f"total += i; print(-{level})"))
    given = hint()
    assert (given.level, given.line) == (4, 3)
    assert classroom.tutor.answer(SUM, " ") == Unreadable("empty")
    assert classroom.tutor.answer(SUM, "for 1 it should add the 1 itself").reply
    assert not classroom.tutor.status(SUM).awaits_edge_case
    assert classroom.tutor.answer(SUM, "it should give 6").reply.startswith("Yes")


def test_the_ladder_ends_at_the_highest_level(classroom, run, hint):
    classroom.set_rules(highest_level=1)
    run(sum_to_n())
    hint()
    run(sum_to_n("n"))
    assert run(sum_to_n("0, n")).level == 1


def test_the_ladder_restarts_for_the_next_bug(classroom, run, hint, spots):
    two_bugs = (
        "def double(n):\n    return n {} 2\ndef last(xs):\n    return xs[{}]\n"
        "assert double(3) == 6\nassert double(5) == 10\nassert last([4, 7, 9]) == 9\nassert last([5]) == 5"
    )
    run(two_bugs.format("+", "len(xs)"))
    hint()
    run("x = 1\n" + two_bugs.format("+", "len(xs)"))
    run("x = 2\n" + two_bugs.format("+", "len(xs)"))
    second = hint()
    assert second.level == 2
    run(two_bugs.format("*", "len(xs)") if second.line == 3 else two_bugs.format("+", "-1"))
    assert classroom.tutor.status(SUM, wait=True).level == 1
    run(two_bugs.format("*", "-1"))
    assert len(spots()) == 2


def test_a_new_slip_beside_the_hinted_bug_does_not_restart_the_ladder(classroom, run, hint):
    run(sum_to_n())
    hint()
    run(sum_to_n("n"))
    run(sum_to_n(start="totl = 0"))
    assert classroom.tutor.status(SUM, wait=True).level == 2


def test_lines_that_change_no_result_do_not_restart_the_ladder(run, hint):
    code = "def gcd(a, b):\n    if b == 0:\n        return a\n    gcd(b, a % b)\n{}assert gcd(12, 8) == 4"
    run(code.format(""))
    levels = [hint().level]
    for round_ in range(3):
        for attempt in range(2):
            run(code.format(f"    x = {2 * round_ + attempt}\n"))
        levels.append(hint().level)
    assert levels == [1, 2, 3, 4]


def test_a_passing_exercise_that_breaks_starts_again_with_no_timer(classroom, run, hint):
    classroom.set_rules(struggle_minutes=2)
    run(sum_to_n(FIXED))
    assert hint() == NotNow("passing")
    assert run(sum_to_n()).seconds_left == 0
    assert hint().level == 1


def test_a_fixed_bug_asks_for_a_post_mortem_even_after_a_restart(classroom, run, spots):
    assert not run(sum_to_n(FIXED), Exercise("course", "first try")).asks_why
    run(sum_to_n())
    run(sum_to_n("0, n"))
    assert spots() == [("not_named_yet", 1, 0, 1)]
    assert classroom.tutor.explain(SUM, "too soon") == NotNow("no_question")
    classroom.restart()
    assert run(sum_to_n(FIXED)).asks_why
    assert classroom.tutor.explain(SUM, "because").score != "explained"
    assert spots() == [("off_by_one", 1, 0, 0)]
    reason = "range stops before its end value, so the loop never added n itself"
    assert classroom.tutor.explain(SUM, reason).score == "explained"
    assert spots() == [("off_by_one", 1, 1, 0)]
    assert not classroom.tutor.status(SUM).asks_why


def test_a_fix_that_comes_before_the_search_ends_still_counts_under_its_pattern(run, spots):
    for name in "one", "two":
        run(sum_to_n(), Exercise("course", name))
        run(sum_to_n(FIXED), Exercise("course", name))
    assert spots() == [("off_by_one", 2, 0, 0)]


def test_mending_a_wrong_check_is_no_weak_spot(run, spots):
    run(sum_to_n(FIXED, checks="assert sum_to_n(3) == 7"))
    assert not run(sum_to_n(FIXED)).asks_why
    assert spots() == []


def test_deleting_the_checks_fixes_nothing(run, spots):
    run(sum_to_n())
    status = run(sum_to_n("n", checks=""))
    assert (status.state, status.asks_why) == ("unchecked", False)
    assert spots() == [("not_named_yet", 1, 0, 1)]


def test_two_courses_keep_their_exercises_apart(classroom, run):
    run(sum_to_n())
    assert classroom.tutor.status(Exercise("another course", "sum_to_n")).attempts == 0


def test_two_kernels_spend_a_hypothesis_once(classroom, work):
    with closing(classroom.connect()) as second, ThreadPoolExecutor() as pool:
        tutors = classroom.tutor, second
        for tutor in tutors:
            tutor.submit(SUM, work(sum_to_n()))
        replies = list(pool.map(lambda tutor: tutor.hint(SUM, "range stops early"), tutors))
    assert {type(reply) for reply in replies} == {Hinted, NeedsHypothesis}


def test_a_hint_can_be_rated(classroom, run, hint):
    run(sum_to_n())
    assert classroom.tutor.rate(SUM, helpful=True) == NotNow("no_hint")
    hint()
    classroom.tutor.rate(SUM, helpful=False)
    assert classroom.tutor.status(SUM).hints[0].helpful is False


def test_the_trace_shows_only_once_a_hint_is_earned(classroom, run, hint, spots):
    run(sum_to_n())
    spots()
    assert classroom.tutor.status(SUM).trace == ()
    hint()
    assert "total = 0" in [step.code for step in classroom.tutor.status(SUM).trace]


def test_a_stated_check_replaces_an_earlier_one_on_the_same_call(classroom):
    assert classroom.tutor.state_check(SUM, "it should be bigger") == Unreadable("not_a_check")
    classroom.tutor.state_check(SUM, "sum_to_n(3) should give 7")
    classroom.tutor.state_check(SUM, "sum_to_n( 3 ) == 6")
    assert [check.source for check in classroom.tutor.status(SUM).stated] == ["assert (sum_to_n(3)) == 6"]


def test_nothing_of_a_hidden_check_is_shown_or_stored(classroom):
    hidden = CheckResult("sum_to_n(777)", False, "302253", "301476", hidden=True)
    submission = Submission((Cell(sum_to_n(checks="")),), observed=Outcome((hidden,)))
    status = classroom.tutor.submit(SUM, Work(submission))
    classroom.tutor.weak_spots()
    assert status.state == "failing"
    kept = repr((status.run.failures, [row["data"] for row in classroom.store.export()]))
    assert not any(secret in kept for secret in ("(777)", "'302253'", "'301476'"))


def test_a_misspelt_import_is_a_failure_even_with_no_other_code(run):
    assert run("import math").state == "not_started"
    assert run("import maths").state == "failing"


def test_an_answer_is_free_climbs_nothing_and_is_taken_once(classroom, run, hint):
    run(sum_to_n())
    question = hint().question
    assert classroom.tutor.answer(SUM, "a good few") == Unreadable("not_an_answer")
    assert question.fact in classroom.tutor.answer(SUM, "five").reply
    assert classroom.tutor.answer(SUM, "1") == NotNow("no_question")
    status = classroom.tutor.status(SUM)
    assert (status.level, len(status.hints), status.own_run.call) == (1, 1, "sum_to_n(3)")
    again = hint().question
    assert again is None or again.key != question.key


def test_a_question_closes_with_its_code_and_in_an_exam(classroom, run, hint):
    run(sum_to_n())
    hint()
    classroom.set_rules(exam=True)
    assert (classroom.tutor.answer(SUM, "1"), classroom.tutor.status(SUM).own_run) == (NotNow("exam"), None)
    classroom.set_rules(exam=False)
    run(sum_to_n("n"))
    assert classroom.tutor.answer(SUM, "1") == NotNow("no_question")


def test_to_ask_what_an_error_means_is_no_theory(run, hint):
    run(sum_to_n())
    assert hint("what does this error mean?") == NeedsHypothesis("contentless")


@pytest.mark.parametrize("is_right", [True, False])
def test_a_post_mortem_that_cannot_be_read_gets_one_question(classroom, run, spots, is_right):
    run(sum_to_n(checks="assert sum_to_n(3) == 6\nassert sum_to_n(4) == 10"))
    run(sum_to_n(FIXED, checks="assert sum_to_n(3) == 6\nassert sum_to_n(4) == 10"))
    said = classroom.tutor.explain(SUM, "el bucle nunca llegaba hasta el final")
    assert said.follow_up.text.startswith("For `sum_to_n(3)`, which values did `i` take")
    assert said.review.steps[-1][1] == "sum_to_n gives 6"
    classroom.restart()
    answered = classroom.tutor.explain(SUM, "1 and 2" if is_right else "1, 2, 3")
    assert (answered.score == "explained", answered.text) == (is_right, said.text)
    assert spots() == [("off_by_one", 1, int(is_right), 0)]
    assert is_right or classroom.tutor.explain(SUM, "1 and 2").score != "explained"


def test_a_post_mortem_can_be_skipped(classroom, run, spots):
    run(sum_to_n())
    assert classroom.tutor.skip(SUM) == NotNow("no_question")
    run(sum_to_n(FIXED))
    classroom.tutor.skip(SUM)
    assert not run(sum_to_n(FIXED)).asks_why
    assert spots() == [("off_by_one", 1, 0, 0)]


@pytest.mark.parametrize(
    ("test", "state"), [("values == np.nan", "failing"), ("np.isnan(values)", "unchecked")]
)
def test_a_doubt_is_settled_by_a_search_for_silent_slips(classroom, spots, test, state):
    cell = Cell(f"import numpy as np\nvalues = np.array([1, np.nan])\ngaps = {test}\n")
    classroom.tutor.submit(SUM, Work(Submission((cell,), observed=Outcome(), is_doubted=True)))
    assert (classroom.tutor.status(SUM, wait=True).state, spots()) == (state, [])
