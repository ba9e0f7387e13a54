import nbformat
import pytest

FIGURES = ("class", "beliefs", "trends", "health")


def test_an_instructor_lands_on_the_callouts(school):
    page = school.teacher.reads("")
    assert "off by one appears in 75% of students (6 of 8)" in page
    assert "6 students hit “off by one” on sum_to_n" in page
    assert "flatten has a 20% completion rate across 5 students" in page
    assert "unclassified 50% (4 of 8)" in page
    assert "Stuck now 4 students" in page
    assert page.index("What to teach next") < page.index("Patterns by exercise")


def test_unclassified_keeps_its_row_when_there_is_none(school):
    assert "unclassified none or too few" in school.other_teacher.reads("cohorts/blue/class")


def test_wrong_theories_come_first_and_stay_text(school):
    page = school.teacher.reads("cohorts/red/beliefs")
    assert page.index("total should start at 1") < page.index("the range stops early")
    assert school.markup in page


def test_trends_and_health_give_their_counts(school):
    trends = school.teacher.reads("cohorts/red/trends")
    assert "1st 50% (3 of 6), 6 students 2nd and 3rd withheld" in trends
    health = school.teacher.reads("cohorts/red/health")
    assert "Rated helpful 100% 3 of 3 ratings" in health
    assert "Unclassified 33% 4 of 12 bugs" in health


@pytest.mark.parametrize("path", [*FIGURES, "beliefs?exercise=blue_only", "beliefs?exercise=private_try"])
def test_no_name_small_group_or_other_cohort_shows(school, path):
    page = school.teacher.get(f"cohorts/red/{path}").raise_for_status().text
    secrets = (*school.red, "private_try", "aliasing", "a secret theory", "blue", "variable scope")
    assert [secret for secret in secrets if secret in page] == []


def test_a_mini_lesson_is_only_for_a_pattern_that_may_be_shown(school):
    download = school.teacher.get("cohorts/red/lessons/off_by_one")
    assert download.headers["Content-Disposition"] == 'attachment; filename="lesson_off_by_one.ipynb"'
    assert "6 of the 8 students" in nbformat.reads(download.text, 4).cells[0].source
    for pattern in ("aliasing", "scope", "no_such_pattern"):
        assert school.teacher.get(f"cohorts/red/lessons/{pattern}").status_code == 404


@pytest.mark.parametrize("path", [*FIGURES, "questions", "exercises"])
def test_an_empty_cohort_has_pages_too(school, path):
    school.empty()
    assert "students (" not in school.teacher.reads(f"cohorts/red/{path}")
