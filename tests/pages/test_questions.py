import re

import pytest

from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.hub.callers import Student
from hinttutor_ext.tutor.refusals import Unavailable

QUEUE, EXERCISE = "cohorts/red/questions", Exercise("intro", "sum_to_n")


@pytest.fixture
def asker(school):
    tutor = school.hub.service.tutor_of(Student(school.student.name, ("red",)))
    tutor.ask_ta(EXERCISE, f"I am lost {school.markup}")
    return tutor


def number_in(school):
    return re.search(r'name="question" value="(\d+)"', school.teacher.get(QUEUE).text)[1]


def test_a_ta_sees_that_one_exercise_and_the_reply_reaches_the_student(school, asker):
    page = school.teacher.reads(QUEUE)
    assert all(text in page for text in (school.markup, "x = 2", "total should start at 1"))
    assert "a secret theory" not in page
    reply = "Try `n = 1`.\r\n\tWhat <b>then</b>?"
    assert "Nobody is waiting" in school.teacher.posts(QUEUE, question=number_in(school), reply=reply).text
    assert asker.status(EXERCISE).referral.reply == "Try `n = 1`.\n\tWhat <b>then</b>?"
    assert "What <b>then</b>?" in school.student.reads("me")


def test_another_cohorts_instructor_cannot_reply(school, asker):
    assert "I am lost" not in school.other_teacher.reads("cohorts/blue/questions")
    refused = school.other_teacher.posts("cohorts/blue/questions", question=number_in(school), reply="Mine")
    assert refused.status_code == 400
    assert asker.status(EXERCISE).referral.is_waiting


@pytest.mark.parametrize(
    ("number", "reply"), [(None, "long " * 1000), ("9" * 30, "Too late"), ("", "Too late")]
)
def test_a_reply_that_is_refused_is_not_lost(school, asker, number, reply):
    refused = school.teacher.posts(
        QUEUE, question=number_in(school) if number is None else number, reply=reply
    )
    assert (refused.status_code, reply.strip() in refused.text) == (400, True)
    assert asker.status(EXERCISE).referral.is_waiting


def test_sending_one_reply_keeps_the_other_drafts(school, asker):
    school.hub.service.tutor_of(Student(school.classmate.name, ("red",))).ask_ta(EXERCISE, "Me too")
    first, second = re.findall(r'name="question" value="(\d+)"', school.teacher.get(QUEUE).text)
    drafts = {f"reply-{first}": "Try 1.", f"reply-{second}": "Half a <thought>"}
    page = school.teacher.posts(QUEUE, question=first, **drafts)
    assert re.findall(r"<textarea[^>]*>\n(.*)</textarea>", page.text) == ["Half a &lt;thought&gt;"]
    assert ("on its way" in page.text, asker.status(EXERCISE).referral.reply) == (True, "Try 1.")


def test_in_an_exam_there_is_no_ta_to_ask_or_hear_from(school, asker):
    school.teacher.posts("cohorts/red/exercises", action="rules", exam="on")
    with pytest.raises(Unavailable, match="turned hints off"):
        asker.ask_ta(EXERCISE, "Just a little help?")
    school.teacher.posts(QUEUE, question=number_in(school), reply="Try 1.")
    assert not asker.status(EXERCISE).referral.reply
    assert "Try 1." not in school.student.reads("me")
    school.teacher.posts("cohorts/red/exercises", action="rules", minutes="", **{"shown-exam": "on"})
    assert asker.status(EXERCISE).referral.reply == "Try 1."
    assert "Try 1." in school.student.reads("me")
