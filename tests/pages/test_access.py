import pytest
from hub_servers import xsrf_in

from hinttutor_ext.hub.web.serving import PAGES

OF_RED = [
    pattern.replace("([^/]+)", "red", 1).replace("([^/]+)", "off_by_one") + "?course=intro&name=sum_to_n"
    for pattern, _ in PAGES
    if pattern.startswith("cohorts/")
]


@pytest.mark.parametrize("path", OF_RED)
def test_a_cohorts_pages_are_for_its_instructors_alone(school, view_as, path):
    for outsider in (school.student, school.other_teacher):
        assert outsider.get(path).status_code == 403
        assert outsider.posts(path, action="rules", exam="on", student=school.red[2]).status_code == 403


def test_a_form_without_the_callers_own_token_changes_nothing(school):
    for token in ({}, {"_xsrf": xsrf_in(school.classmate.get("me"))}):
        assert school.student.client.post("me", data={"sure": "on", **token}).status_code == 403
        rules = {"action": "rules", "exam": "on", **token}
        assert school.teacher.client.post("cohorts/red/exercises", data=rules).status_code == 403
    assert "sum_to_n" in school.student.reads("me")
    assert "An exam switch is on" not in school.teacher.reads("cohorts/red/exercises")


def test_students_see_export_and_delete_only_their_own_records(school):
    student, classmate = school.student, school.classmate
    assert "total should start at 1" in student.reads("")
    assert "total should start at 1" not in classmate.reads(f"me?student={student.name}")
    events = student.get("me?export").json()["events"]
    hypotheses = {event["data"]["hypothesis"] for event in events if event["kind"] == "hinted"}
    assert hypotheses == {"total should start at 1", "a secret theory"}

    assert student.posts("me").status_code == 400
    assert "Your records are deleted" in student.posts("me", sure="on").text
    assert student.get("me?export").json()["events"] == []
    assert "maybe total starts wrong" in classmate.reads("me")
    assert "total should start at 1" not in school.teacher.reads("cohorts/red/beliefs")
    assert "(5 of 7)" in school.teacher.reads("cohorts/red/class")


def test_view_as_is_off_by_default(school):
    assert "View as" not in school.teacher.reads("cohorts/red/class")
    assert school.teacher.posts("cohorts/red/view-as", student=school.student.name).status_code == 403
    assert "Who has viewed them Nobody" in school.student.reads("me")


def test_view_as_stays_in_the_cohort_and_the_student_sees_it(school, view_as):
    refused = school.teacher.posts("cohorts/red/view-as", student=school.blue[0])
    assert (refused.status_code, "blue variable" in refused.text) == (400, False)
    viewed = school.teacher.posts("cohorts/red/view-as", student=school.student.name).text
    assert "total should start at 1" in viewed
    assert "Delete" not in viewed
    assert "Who has viewed them red-teacher" in school.student.reads("me")
    assert "Who has viewed them Nobody" in school.classmate.reads("me")
