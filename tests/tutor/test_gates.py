"""Properties of the gates over any story that a student can act out."""

from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from hinttutor_ext.tutor.events import Hinted, Ran, Skipped, Typo
from hinttutor_ext.tutor.gates import next_level, refuse_hint, seconds_left
from hinttutor_ext.tutor.history import History
from hinttutor_ext.tutor.records import Rules
from hinttutor_ext.tutor.refusals import KeepTrying, NeedsHypothesis

versions = st.integers(0, 30).map(str)
failing = st.tuples(st.just("failing"), versions)
asking = st.tuples(st.just("ask"), st.integers(0, 30).map("the loop misses {}".format))
waiting = st.tuples(st.just("wait"), st.integers(1, 200))
other_runs = st.tuples(st.sampled_from(["passing", "not_started", "typo"]), versions)
stuck_stories = st.lists(failing | asking | waiting, min_size=15, max_size=60)
stories = st.lists(failing | asking | waiting | other_runs, min_size=5, max_size=60)
all_rules = st.builds(Rules, st.sampled_from([0, 0.5, 2]), st.integers(1, 4))


def act_out(story, rules):
    events, now = [], 0
    for action, detail in story:
        history = History(events)
        if action == "wait":
            now += detail
        elif action == "typo":
            events.append(Ran(at=now, state="failing", version=f"typo {detail}", typo=Typo(1, "a colon")))
        elif action != "ask":
            events.append(Ran(at=now, state=action, version=detail, checks=1))
        elif refuse_hint(history, rules, now, detail) is None:
            level = next_level(history, rules)
            events.append(Hinted(at=now, run=history.last_run.id, level=level, hypothesis=detail, text="?"))
    return events, now


def hints_in(events):
    return [event for event in events if isinstance(event, Hinted)]


@given(stories, all_rules)
def test_no_hypothesis_buys_two_hints(story, rules):
    hypotheses = [hint.hypothesis for hint in hints_in(act_out(story, rules)[0])]
    assert len(hypotheses) == len(set(hypotheses))


@given(stuck_stories, all_rules)
def test_the_first_hint_comes_after_the_struggle(story, rules):
    events, _ = act_out(story, rules)
    assert all(hint.at - events[0].at >= rules.struggle_minutes * 60 for hint in hints_in(events))


@given(stuck_stories, all_rules)
def test_a_level_is_climbed_exactly_when_two_new_versions_have_failed(story, rules):
    seen, level, new_failures = set(), None, 0
    for event in act_out(story, rules)[0]:
        if isinstance(event, Ran):
            new_failures += event.version not in seen
            seen.add(event.version)
            continue
        assert event.level == (1 if level is None else min(level + (new_failures >= 2), rules.highest_level))
        if event.level != level:
            level, new_failures = event.level, 0


@given(stories, all_rules)
def test_levels_are_never_skipped(story, rules):
    levels = [0] + [hint.level for hint in hints_in(act_out(story, rules)[0])]
    assert all(later in (1, earlier, earlier + 1) for earlier, later in pairwise(levels))


@given(stories, all_rules, st.integers(-10_000, 10_000))
def test_the_wait_never_grows_past_its_setting_whatever_the_clock_does(story, rules, jump):
    events, now = act_out(story, rules)
    history = History(events)
    left = seconds_left(history, rules, now + jump)
    assert 0 <= left <= rules.struggle_minutes * 60
    if left:  # A wait that is shown runs down, second by second.
        assert seconds_left(history, rules, now + jump + 1) == left - 1


@given(stories, all_rules)
def test_typos_and_starter_code_change_no_gate(story, rules):
    events, now = act_out(story, rules)
    real = [e for e in events if not (isinstance(e, Ran) and (e.typo or e.state == "not_started"))]
    with_them, without = (
        (next_level(history, rules), seconds_left(history, rules, now), history.versions)
        for history in (History(events), History(real))
    )
    assert with_them == without


@given(stories, all_rules)
def test_a_stuck_student_who_waits_and_thinks_always_gets_a_hint(story, rules):
    events, now = act_out([*story, ("failing", "0")], rules)
    assert refuse_hint(History(events), rules, now + rules.struggle_minutes * 60, "a fresh theory") is None


def test_the_hypothesis_is_asked_for_before_the_countdown_is_given():
    history = History([Ran(at=0, state="failing", version="0")])
    assert refuse_hint(history, Rules(), 30, "") == NeedsHypothesis("empty")
    assert refuse_hint(history, Rules(), 30, "range stops early") == KeepTrying(90)


@given(stories, all_rules, st.integers(0, 60))
def test_a_history_can_be_extended_and_stays_as_it_was(story, rules, cut):
    events, _ = act_out(story, rules)
    events += [Skipped(at=0, run=event.id) for event in events[::2]]
    start = History(events[:cut])
    assert vars(start.extended(events[cut:])) == vars(History(events))
    assert vars(start) == vars(History(events[:cut]))
