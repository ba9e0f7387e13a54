from hinttutor_ext.hub.insights.disclosure import Share
from hinttutor_ext.hub.insights.effects import (
    ModelUse,
    Quality,
    Stage,
    quality_of,
    recurrence_trend,
    warmth_trend,
)
from hinttutor_ext.hub.insights.records import HINTS

ONE_HINT = [("a theory", None)]


def test_warmth_follows_each_students_own_order(class_):
    class_.does("abc", "z_first", at=0, bug="scope", thought=[("one", "cold"), ("two", None)])
    class_.does("abc", "a_later", at=50, bug="scope", thought=[("three", "partly")])
    class_.does("a", "last", at=99, bug="scope", thought=[("four", "warm")])
    assert warmth_trend(class_.work(HINTS), 3) == [
        Stage("1st", 3, Share(0, 3)),
        Stage("2nd and 3rd", 3, Share(3, 6)),
        Stage("4th to 6th", None, None),
    ]


def test_recurrence_counts_from_where_a_pattern_first_showed(class_):
    class_.does("abc", "q4", at=0, bug="scope")
    class_.does("abc", "q3", at=10, bug="scope")
    class_.does("abc", "q2", at=20, bug="unclassified")
    class_.does("a", "q1", at=30, bug="scope")
    assert recurrence_trend(class_.work(), 3) == [
        Stage("1st", 3, Share(3, 3)),
        Stage("2nd and 3rd", 3, Share(1, 4)),
    ]


def test_quality_of_the_hints(class_):
    class_.does("ab", "q", bug="scope", thought=ONE_HINT, helpful=True, source="model", seconds=2.0)
    class_.does(
        "c", "q", bug="unclassified", thought=ONE_HINT, trouble="slow", seconds=30.0, drafts_refused=2
    )
    class_.does("d", "q", bug="scope", thought=ONE_HINT, helpful=False, seconds=0.01)
    work = class_.work(), class_.work(HINTS)
    model = ModelUse(2.0, 30.0, Share(1, 3))
    assert quality_of(*work, 3) == Quality(Share(1, 4), Share(2, 3), Share(1, 4), model)
    assert quality_of(*work, 4) == Quality(Share(1, 4), None, Share(1, 4), None)
    assert quality_of(*work, 5) == Quality(None, None, None, None)
