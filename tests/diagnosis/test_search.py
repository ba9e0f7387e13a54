"""What counts as a fix, and which one is chosen."""

import hashlib
from textwrap import dedent

import pytest

from hinttutor_ext.diagnosis.entry import start_proof, start_search
from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.outcome import CheckResult, Outcome
from hinttutor_ext.exercises.submission import Cell, StaleName, Submission
from hinttutor_ext.hints.causes import explain_cause

SUM_TO_N = dedent("""\
    def sum_to_n(n):
        total = 0  # so far
        for i in range(1,n):
            total += i
        return total

    assert sum_to_n(6) == 21
    assert sum_to_n(10) == 55
    """)


def test_the_teachers_fix_beats_a_smaller_one_and_keeps_the_students_text(diagnose):
    assert diagnose(SUM_TO_N).fix.program == SUM_TO_N.replace("range(1,n)", "range(1,n + 1)")


def test_the_same_code_gets_the_same_diagnosis(diagnose):
    assert diagnose(SUM_TO_N) == diagnose(SUM_TO_N)


def test_evidence_is_the_students_own_run_on_the_smallest_failing_check(diagnose):
    evidence = diagnose(SUM_TO_N).evidence
    assert evidence.check == CheckResult("sum_to_n(6)", passed=False, expected="21", got="15")
    assert evidence.arguments == (("n", "6"),)
    assert (evidence.loop.line, evidence.loop.passes, evidence.loop.taken) == (3, 5, tuple("12345"))
    assert (evidence.departure.line, evidence.departure.visit) == (3, 6)
    assert evidence.trace[-1].values == (("n", "6"), ("total", "15"), ("i", "5"))


def test_a_reference_finds_a_smaller_failing_input(diagnose):
    evidence = diagnose(SUM_TO_N, reference="def sum_to_n(n):\n    return n * (n + 1) // 2").evidence
    assert (evidence.check.call, evidence.check.expected, evidence.loop.passes) == ("sum_to_n(1)", "1", 0)


def test_a_reference_rejects_a_fix_that_only_fits_the_checks(diagnose):
    code = "def square(n):\n    return n * 5\n\nassert square(4) == 16\n"
    assert "n * 4" in diagnose(code).fix.program
    assert "n * n" in diagnose(code, reference="def square(x):\n    return x ** 2").fix.program


def test_an_expression_is_borrowed_from_the_reference_in_the_students_names(diagnose):
    code = """
        def fizz_total(limit):
            found = 0
            for number in range(limit):
                if number % 3 == 0:
                    found += number
            return found

        assert fizz_total(10) == 30
        assert fizz_total(16) == 81
        assert fizz_total(22) == 140
        """
    reference = dedent("""
        def fizz_total(n):
            acc = 0
            for k in range(n):
                if k % 3 == 0 or k % 7 == 0 or k % 5 == 0:
                    acc += k
            return acc
        """)
    assert "number % 7 == 0" in diagnose(code, reference=reference).fix.program


def test_of_two_bugs_one_is_hinted_and_the_other_shows_once_it_is_gone(diagnose):
    code = dedent("""\
        def evens_squared(numbers):
            result = []
            for number in numbers:
                if number % 2 == 1:
                    result.append(number * 2)
            return result

        assert evens_squared([4, 3, 6]) == [16, 36]
        assert evens_squared([2, 5]) == [4]
        assert evens_squared([1, 10]) == [100]
        """)
    first = diagnose(code)
    second = diagnose(code.replace("== 1:", "== 0:"))
    assert (first.basis, first.place.line, len(first.fix.changes[0].after)) == ("proven", 4, 2)
    assert (second.basis, second.place.line) == ("proven", 5)


def test_a_hidden_check_guides_the_search_and_gives_no_evidence(diagnose):
    hidden = Check("assert sum_to_n(1234) == 761995", hidden=True)
    diagnosis = diagnose(SUM_TO_N.partition("assert")[0], checks=(hidden,))
    assert (diagnosis.basis, diagnosis.place.line) == ("proven", 3)
    assert "1234" not in repr(diagnosis.evidence)
    assert diagnosis.outcome.checks[0].hidden


def test_nothing_is_proven_unless_the_worker_fails_as_the_kernel_did(diagnose):
    observed = Outcome((CheckResult("sum_to_n(99)", passed=False, expected="1", got="2"),))
    diagnosis = diagnose(SUM_TO_N, observed=observed)
    assert (diagnosis.status, diagnosis.fix, diagnosis.outcome) == ("failed", None, observed)


def test_stale_state_is_named_as_the_cause(diagnose):
    observed = Outcome((CheckResult("total([1])", passed=False),))
    stale = (StaleName("sum", "shadows_builtin"),)
    diagnosis = diagnose("def total(xs):\n    return sum(xs)\n", observed=observed, stale=stale)
    assert (diagnosis.pattern, diagnosis.place.line) == ("stale_state", 2)
    assert "`sum`" in explain_cause(diagnosis)


def test_code_that_passes_by_chance_is_never_proven(diagnose):
    diagnosis = diagnose("""
        import random

        def roll():
            return random.randint(0, 6)

        assert all(roll() >= 1 for _ in range(2))
        assert roll() > 3
        """)
    assert diagnosis.fix is None


def test_a_bare_answer_is_never_searched_for(diagnose):
    for cell in ("choice = 2", "import math\nchoice = 2\nprint(choice)", "def choice():\n    return 2"):
        call = "choice()" if "def" in cell else "choice"
        diagnosis = diagnose(cell, checks=(Check(f"assert {call} == 3"),))
        assert (diagnosis.status, diagnosis.fix) == ("failed", None)


def test_without_checks_a_crash_is_not_mended_by_deleting_its_line(diagnose):
    assert diagnose("ages = {'a': 1}\nprint(ages['a'] / (len(ages) - len('b')))\n").pattern != "extra_step"
    assert diagnose("total = 5\nprint(totl)\n").place.expression == "totl"


def test_a_proposal_is_held_to_the_same_standard(worker):
    def basis(old, new):
        submission = Submission((Cell(SUM_TO_N),))
        return start_proof(worker, submission, SUM_TO_N.replace(old, new), None).wait().basis

    assert basis("range(1,n)", "range(n + 1)") == "proven"
    assert basis("range(1,n)", "range(n + 2)") != "proven"
    assert basis("total = 0", "return n * (n + 1) // 2") != "proven"
    assert basis("return total", "return {6: 21, 10: 55}.get(n, total)") != "proven"
    assert basis("== 21\nassert sum_to_n(10) == 55", "== 15\nassert sum_to_n(10) == 45") != "proven"


def test_the_lines_that_set_a_check_up_are_never_changed(diagnose):
    code = dedent("""\
        def sum_to(n):
            return sum(range(n))

        size = 4
        result = sum_to(size)
        expected = 10
        assert result == expected
        """)
    fix = diagnose(code).fix
    assert {change.line for change in (*fix.changes, *fix.alternatives)} == {2}


def test_a_check_that_passed_in_the_kernel_must_pass_in_the_worker(diagnose):
    observed = Outcome((CheckResult("sum_to_n(6)", passed=False), CheckResult("sum_to_n(10)", passed=True)))
    assert diagnose(SUM_TO_N, observed=observed).fix is None


def test_a_hashed_answer_is_never_searched_for(diagnose):
    digest = hashlib.sha256(b"42").hexdigest()
    check = Check(f"import hashlib\nassert hashlib.sha256(str(answer).encode()).hexdigest() == {digest!r}")
    assert diagnose("answer = 6 * 8", checks=(check,)).fix is None


def test_with_no_budget_the_rules_still_find_the_line(worker):
    code = "def shout(text):\n    text.upper()\n    return text\n\nassert shout('a') == 'A'\n"
    diagnosis = start_search(worker, Submission((Cell(code),)), None, share=0).wait()
    assert (diagnosis.basis, diagnosis.pattern, diagnosis.place.line) == ("rule", "discarded_result", 2)


def test_a_fix_that_breaks_the_function_is_none_even_if_the_check_expects_an_error(diagnose):
    """Without `t = 0` it raises UnboundLocalError, which is a NameError, and so would pass."""
    helpers = "def twice(n):\n    return 2 * n\ndef double(n):\n    return n + n\n"
    code = helpers + "def total(n):\n    t = 0\n    t += {}\n    return t\n"
    check = "del twice\ntry:\n    total(1)\nexcept NameError:\n    pass\nelse:\n    assert False, 'use twice'"
    in_reach, out_of_reach = (
        diagnose(code.format(term), checks=(Check(check),)) for term in ("double(n)", "2 * n")
    )
    assert in_reach.fix.program == code.format("twice(n)")
    assert (out_of_reach.status, out_of_reach.fix) == ("failed", None)


def test_a_variable_as_the_start_of_a_sum_does_not_hide_a_wrong_bound(diagnose):
    fixed = diagnose(SUM_TO_N.replace("total = 0", "total = 2")).fix.program
    assert fixed == SUM_TO_N.replace("range(1,n)", "range(1,n + 1)")


def test_a_failing_import_is_a_bug_and_no_blank_start(diagnose):
    diagnosis = diagnose("import maths\nimport random")
    assert (diagnosis.status, diagnosis.pattern, diagnosis.place.line) == ("failed", "missing_import", 1)


@pytest.mark.parametrize(
    ("code", "pattern"),
    [
        ("def f(s):\n    return s == s.reverse()\nassert f('aba')\nassert not f('ab')", "type_mismatch"),
        ("def f(a, b):\n    total = a + b\n    return total\nassert f(0.1, 0.2) == 0.3", "float_equality"),
        ("def f(xs):\n    return xs.remove(max(xs))\nassert f([1, 50, 2]) == 50", "in_place_result"),
    ],
)
def test_the_pattern_goes_by_the_run_as_well_as_the_edit(diagnose, code, pattern):
    assert diagnose(code).pattern == pattern


@pytest.mark.parametrize(("field", "pattern", "line"), [(0, "wrong_index", 2), (1, "not_started", 4)])
def test_written_functions_are_diagnosed_before_blank_ones(diagnose, field, pattern, line):
    diagnosis = diagnose(f"""
        def count_tag(tag, items):
            return sum(item[{field}] == tag for item in items)
        def owners(items):
            return
        assert count_tag("a", [("x", "a"), ("y", "a")]) == 2
        assert count_tag("b", [("b", "a"), ("y", "b"), ("z", "b")]) == 2
        assert count_tag("c", [("x", "a"), ("y", "c")]) == 1
        assert owners([("x", "a"), ("x", "b")]) == "x"
        assert owners([("y", "a"), ("z", "b")]) == "y, z"
        assert owners([]) == ""
        """)
    assert (diagnosis.pattern, diagnosis.place.line, diagnosis.fix) == (pattern, line, None)
