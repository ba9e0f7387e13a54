"""The dashboard behind `%tutor weak-spots` and the side panel."""

from datetime import datetime

from hinttutor_ext.kernel.display.blocks import as_html, as_text
from hinttutor_ext.kernel.display.weak_spots import weak_spots
from hinttutor_ext.tutor.records import PastBug, WeakSpot


def bug(day, *, text="", is_explained=False):
    return PastBug("boundary", text, datetime(2026, 3, day, 12).timestamp(), text, text, text, is_explained)


def dashboard(*bugs):
    return weak_spots([WeakSpot("boundary", "boundary", len(bugs), 0, 0, bugs)])


def test_the_trend_counts_weeks_from_monday_and_oldest_first():
    text = as_text(dashboard(bug(23, is_explained=True), bug(8), bug(2, is_explained=True)))
    assert text.splitlines()[-2:] == ["Week of 2 Mar: explained 1 of 2", "Week of 23 Mar: explained 1 of 1"]


def test_the_students_text_stays_text():
    html = as_html(dashboard(bug(2, text="<img src=x>")))
    assert html.count("&lt;img src=x&gt;") == 4
    assert "<img" not in html


def test_only_a_hub_has_a_link_and_it_names_no_inner_address(monkeypatch):
    monkeypatch.delenv("HINTTUTOR_URL", raising=False)
    assert "<a " not in as_html(weak_spots(()))
    monkeypatch.setenv("HINTTUTOR_URL", "http://127.0.0.1:8081/jupyter/services/hinttutor")
    assert '<a href="/jupyter/services/hinttutor/"' in as_html(weak_spots(()))
