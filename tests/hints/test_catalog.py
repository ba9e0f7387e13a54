import re

import pytest

from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.hints.catalog import lesson_of, patterns, shared, template_of, title_of
from hinttutor_ext.hints.facts import facts_of
from hinttutor_ext.hints.guard import Guard
from hinttutor_ext.hints.listening.replies import replies
from hinttutor_ext.hints.prose import Prose
from hinttutor_ext.hints.questions.topics import wordings
from hinttutor_ext.hints.wording import fill

BUGS = [pattern for pattern in patterns() if pattern not in ("not_started", "unclassified")]
LADDERS = {"shared": shared().hints, **{pattern: template_of(pattern).hints for pattern in patterns()}}


def unconditional(wording):
    return re.sub(r"^\[.*?\] ", "", wording)


@pytest.mark.parametrize("name", LADDERS)
def test_each_wording_is_a_short_question_made_of_known_facts(name, short_sum):
    facts = facts_of(*short_sum)
    for wording in (wording for level in (1, 2, 3, 4) for wording in LADDERS[name].at(level)):
        fill(wording, facts)
        assert wording.endswith("?")
        assert len(re.findall(r"[.?] [A-Z{]", wording)) <= 2, wording


@pytest.mark.parametrize("name", LADDERS)
def test_no_wording_is_one_that_the_guard_would_always_refuse(name, short_sum):
    submission, diagnosis = short_sum
    guard = Guard(submission, Diagnosis("failed", name, "guess"), 4)
    facts = {fact: value or "`total`" for fact, value in facts_of(submission, diagnosis).items()}
    texts = [fill(unconditional(w), facts) for level in (1, 2, 3, 4) for w in LADDERS[name].at(level)]
    assert [text for text in texts if guard.refusal(text)] == []


@pytest.mark.parametrize("pattern", BUGS)
def test_only_the_third_level_names_the_class_and_it_says_how_sure_it_is(pattern):
    template = template_of(pattern)
    names = template.names or (template.title,)
    early = [wording for hints in (template.hints, shared().hints) for wording in hints.region + hints.line]
    assert not any(Prose(wording).mentions_any(names) for wording in early)
    assert len(template.hints.kind) >= 3
    assert all("{is}" in wording or "{kind_is}" in wording for wording in template.hints.kind)
    assert all(Prose(wording).mentions_any(names) for wording in template.hints.kind)


def test_a_pattern_from_another_version_still_has_a_title_and_a_lesson():
    assert title_of("print_for_return") == "printed, not returned"
    assert title_of("new_kind") == "new kind"
    assert lesson_of("../shared") == lesson_of("unclassified")


def test_every_reply_and_lesson_gets_past_the_guard(short_sum):
    submission, _ = short_sum
    facts = dict.fromkeys([*facts_of(*short_sum), "unreached", "suspect", "changed"], "`total`")
    wordings = [wording for group in shared().replies.values() for wording in group]
    texts = [fill(unconditional(wording), {**facts, "lesson": "Good."}) for wording in wordings]
    assert [text for text in texts if Guard(*short_sum, 4, points_at_bug=False).refusal(text)] == []
    after_passing = Guard(submission, Diagnosis("passed"), 4)
    assert [lesson for lesson in map(lesson_of, patterns()) if after_passing.refusal(lesson)] == []


def test_every_reply_to_a_theory_or_an_answer_gets_past_the_guard(short_sum):
    groups = *replies().theories.values(), *wordings().replies.values()
    guard = Guard(*short_sum, 2, points_at_bug=False)
    texts = (re.sub(r"\{\w+\}", "`total`", unconditional(one)) for group in groups for one in group)
    assert [text for text in texts if guard.refusal(text)] == []
