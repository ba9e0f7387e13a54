"""Every page in a real Chromium. With HINTTUTOR_SCREENSHOTS set to a folder, each is saved there."""

import os
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from hub_servers import PASSWORD
from playwright.sync_api import expect, sync_playwright

from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.hub.callers import Student

PATIENCE = 60_000


@pytest.fixture(scope="module")
def page(hub, missing):
    chromium = shutil.which("chromium") or missing("needs chromium")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        page = browser.new_page(base_url=hub.url)
        page.set_default_timeout(PATIENCE)
        page.goto("")
        page.get_by_label("Username").fill("red-teacher")
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url("**/cohorts/red/class")
        yield page


def inspect(page, name):
    """Finds no fault of accessibility in either theme, and no sideways scrolling on a phone."""
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme)
        assert [each["id"] for each in Axe().run(page).response["violations"]] == [], (name, theme)
        if folder := os.environ.get("HINTTUTOR_SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}-{theme}.png"), full_page=True)
    page.set_viewport_size({"width": 380, "height": 720})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380, name
    page.set_viewport_size({"width": 1280, "height": 720})


def press(page, role, name):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).press("Enter")


def test_every_page_is_accessible_loads_nothing_and_shows_text_as_text(school, page):
    tutor = school.hub.service.tutor_of(Student(school.red[2], ("red",)))
    tutor.ask_ta(Exercise("intro", "sum_to_n"), school.markup)
    page.goto("cohorts/red/health")
    loaded, complaints = [], []
    page.on("request", lambda request: loaded.append(request.resource_type))
    page.on("console", lambda message: complaints.append(message.text))
    for name in (
        "Class",
        "What students believe",
        "Is it working",
        "Questions",
        "Exercises",
        "Health",
        "Your records",
    ):
        press(page, "link", name)
        expect(page.get_by_role("heading", level=1)).to_have_text(name)
        assert page.locator("script, img").count() == 0
        assert (school.markup in page.inner_text("main")) == (name in ("What students believe", "Questions"))
        inspect(page, name.lower().replace(" ", "-"))
    assert (set(loaded), complaints) == ({"document"}, [])


def test_an_instructor_creates_an_exercise_and_tries_it_by_keyboard(school, page):
    page.goto("cohorts/red/exercises")
    page.get_by_label("Course").first.fill("intro")
    page.get_by_label("Name as in").fill("double")
    press(page, "button", "Create")
    press(page, "button", "Save")
    inspect(page, "editor")
    press(page, "link", "Try it as a test student")
    page.get_by_label("Your code").fill("def double(n):\n    return n + 2")
    press(page, "button", "Run")
    with page.expect_navigation():
        page.get_by_role("button", name="Skip the timer").press("Enter")
    page.get_by_label("I think the bug is because").fill("the sum only suits small numbers")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.get_by_text("Level 1", exact=True)).to_be_visible()
    inspect(page, "try")
    page.get_by_label("Your code").fill("def double(n):\n    return n * 2")
    press(page, "button", "Run")
    page.get_by_label("Why did the bug happen?").fill("I added two where I had to multiply by two")
    press(page, "button", "Explain")
    expect(page.get_by_text("You explained")).to_be_visible()
    press(page, "link", "Exercises")
    inspect(page, "exercises-with-a-course")


def test_a_students_records_and_a_refusal(school, page, view_as):
    page.goto("cohorts/red/view-as")
    page.get_by_label("Student's name").fill(school.red[2])
    press(page, "button", "View and log")
    page.locator("summary").first.press("Enter")
    expect(page.get_by_text(school.markup)).to_be_visible()
    inspect(page, "view-as")
    page.goto("cohorts/blue/class")
    expect(page.get_by_text("You do not teach that cohort.")).to_be_visible()
    inspect(page, "refusal")
