from xml.etree.ElementTree import fromstring

from hinttutor_ext.instructor.charts import Bar, Stack, bar_chart, stacked_chart


def rows_of(chart):
    """The texts of each row, and where its bars lie."""
    return [
        (list(row.itertext()), [(bar.get("x"), bar.get("width")) for bar in row.iter("rect")])
        for row in fromstring(chart).find("tbody")
    ]


def test_bars_are_to_scale_and_labels_stay_text():
    bars = [Bar("<b>&", 1, 4), Bar("none", 0, 0), Bar("few", None, 4), Bar("all", 4, 4, "<all>")]
    assert rows_of(bar_chart("<caption>", bars)) == [
        (["<b>&", "1"], [("0.0%", "25.0%")]),
        (["none", "0"], []),
        (["few", "withheld"], []),
        (["all", "<all>"], [("0.0%", "100.0%")]),
    ]


def test_the_parts_of_a_stack_follow_each_other():
    legend = [("<a>", "good"), ("b", "fair"), ("c", "poor")]
    assert rows_of(stacked_chart("", legend, [Stack("one", [3, None, 1]), Stack("other", None)])) == [
        (["one", "3", "\N{EN DASH}", "1"], [("0.0%", "75.0%"), ("75.0%", "25.0%")]),
        (["other", "withheld"], []),
    ]
