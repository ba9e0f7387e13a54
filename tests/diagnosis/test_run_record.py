"""The record of a run, as it comes back from the real worker."""

from textwrap import dedent

import msgspec

from hinttutor_ext.diagnosis.evidence.comparison import compare_runs
from hinttutor_ext.diagnosis.evidence.run import At
from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.submission import Cell, Submission

TOTAL = """
    def total(numbers):
        result = 0
        for i in range(1, len(numbers)):
            result += numbers[i]
        return result
        print("done")
    """


def texts(run, variables):
    return {name: value.text for name, value in run.named(variables).items()}


def test_a_call_is_recorded_with_its_loop_and_the_lines_that_it_reached(diagnose):
    diagnosis = diagnose(TOTAL, "assert total([5, 6, 7]) == 18")
    run, (loop,) = diagnosis.evidence.run, diagnosis.evidence.run.loops
    assert (run.call, run.values[run.returned].text) == ("total([5, 6, 7])", "13")
    assert (loop.at, loop.count, loop.taken, loop.last, loop.ran_out) == (At(0, 3), 2, ("1", "2"), "2", True)
    assert {at.line: count for at, count in run.visits} == {2: 1, 3: 3, 4: 2, 5: 1}
    assert texts(run, run.last) == {"numbers": "[5, 6, 7]", "result": "13", "i": "2"}
    assert run.named(run.arguments)["numbers"].items == ("5", "6", "7")
    assert [m.changed for m in run.moments if m.at.line == 4] == [("result",), ("result",)]
    assert [m.chose for m in run.moments if m.at.line == 3] == [True, True, False]
    assert diagnosis.fix.run.loops[0].count == 3
    assert "Moment" not in repr(diagnosis)


def test_a_caller_sees_what_its_callee_does_to_an_object_that_they_share(diagnose):
    run = diagnose("""
        def grow(items):
            items.append(3)
            print("grown")
            return items
        first = [1]
        second = grow(first)
        assert first == [1]
        """).evidence.run
    appended, printed = (next(m for m in run.moments if m.at.line == line) for line in (2, 3))
    top, inner = (run.named(frame.variables) for frame in appended.stack)
    assert top["first"].text == "[1, 3]" and top["first"].identity == inner["items"].identity is not None
    assert (appended.stack[-1].call, appended.depth, printed.printed) == ("grow([1])", 1, "grown\n")


def test_an_endless_script_keeps_its_first_moments_and_stays_small(diagnose):
    diagnosis = diagnose("rows = []\nwhile len(rows) >= 0:\n    rows.insert(0, str(len(rows)) * 99)\n")
    run = diagnosis.evidence.run
    assert run.is_cut and run.was_stopped and not run.loops[0].ran_out
    assert run.loops[0].count > len(run.moments) > 20
    assert len(msgspec.json.encode(run)) < 300_000


def test_data_work_has_each_link_with_its_rows_as_they_were_then(diagnose):
    run = diagnose("""
        import pandas as pd
        pets = pd.DataFrame({"kind": ["cat", "dog", None], "age": [1, 2, 3]})
        known = (pets
            .dropna()
            .drop(columns="age"))
        known["age"].mean()
        """).evidence.run
    steps = [(p.at.line, p.name or p.link, run.values[p.value].sketch.shape) for p in run.trail]
    assert steps[-3:] == [(4, ".dropna()", (2, 2)), (5, '.drop(columns="age")', (2, 1)), (3, "known", (2, 1))]
    assert run.values[run.trail[-3].value].rows == (("'cat'", "1"), ("'dog'", "2"))


def test_a_table_that_is_changed_in_place_later_keeps_its_first_rows(diagnose):
    run = diagnose("""
        import pandas as pd
        pets = pd.DataFrame({"age": [1, 2]})
        pets["age"] *= 7
        pets["name"]
        """).evidence.run
    assert [run.values[p.value].rows for p in run.trail if p.name] == [(("1",), ("2",)), (("7",), ("14",))]


def test_nothing_of_a_hidden_check_is_recorded(diagnose):
    checks = (Check("secret = [4321, 1]", hidden=True), Check("assert total(secret) == 0", continues=True))
    assert diagnose(TOTAL, checks=checks).evidence.run is None


def test_the_old_and_the_mended_code_are_run_on_the_input_that_failed(worker):
    checks = Cell("assert total([]) == 0\nassert total([5, 6]) == 11")
    before = Submission((Cell(dedent(TOTAL)), checks))
    after = Submission((Cell("def total(numbers):\n    return sum(numbers)"), checks))
    runs = compare_runs(worker, before, after, None)
    assert [(r.call, r.values[r.returned].text) for r in (runs.old, runs.new)] == [
        ("total([5, 6])", "6"),
        ("total([5, 6])", "11"),
    ]
