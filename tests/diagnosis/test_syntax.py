import pytest

from hinttutor_ext.diagnosis.unproven import diagnose_without_running
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hints.causes import explain_cause


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        ("def f(x)\n    return x", 1, "colon"),
        ("total = sum([1, 2]\nprint(total)", 1, "`(` on this line is never closed"),
        ("xs = [1, 2\n\n# a note\nprint(xs)", 1, "`[` on this line is never closed"),
        ("print(1))", 1, "closes nothing"),
        ("xs = [1, 2)", 1, "another kind"),
        ("x = 1\nprint('hi)", 2, "closing quote"),
        ("x = 1\nname = \u201chi\u201d", 2, "curly quote"),
        ("def f():\n\u00a0\u00a0\u00a0\u00a0return 1", 2, "no-break space"),
        ("x = 5 \u2013 2", 1, "en dash"),
        ("def f():\n    x = 1\n\treturn x", 3, "tabs"),
        ("def f():\nreturn 1", 2, "indented further"),
        ("x = 1\n    y = 2", 2, "opens no block"),
        ("def f():\n    x = 1\n  return x", 3, "lines up with none"),
        ("def f():\n    x = 1\nreturn x", 3, "inside the function"),
        ("x = 1\nreturn x", 2, "only works inside a function"),
        ("if x = 1:\n    pass", 1, "single `=`"),
        ("if x => 1:\n    pass", 1, "wrong way round"),
        ("if a && b:\n    pass", 1, "not `&&`"),
        ("if a:\n    pass\nelse if b:\n    pass", 3, "'else if'"),
        ("if a:\n    pass\nelse b > 1:\n    pass", 3, "cannot have a condition"),
        ("i = 0\ni++", 2, "no `++`"),
        ("print 'hi'", 1, "parentheses"),
        ("double(x):\n    return x * 2", 1, "starts a definition"),
        ("def f(x):\n    retrun x", 2, "misspelling"),
        ("class = 3\nprint(class)", 1, "cannot be a name"),
        ("print(Hello world)", 1, "needs quotes"),
        ("print(Hello, how are you?)", 1, "needs quotes"),
        ("greeting = good morning", 1, "needs quotes"),
        ("a = b = 1\nprint(a b)", 2, "no comma"),
        ("xs = []\nn = len xs", 2, "`len` is given must be in parentheses"),
        ('my name = "Al"', 1, "cannot hold a space"),
        ("def add up(xs):\n    pass", 1, "cannot hold a space"),
        ("y = 2x + 1", 1, "does not multiply"),
        ("print(3x)", 1, "does not multiply"),
        ("2nd = 3", 1, "cannot start with a digit"),
        ("xs = [1, 2 3]", 1, "no comma"),
        ("x = 1\x00", 1, "cannot read"),
    ],
)
def test_cause_and_line_are_named_without_running_anything(source, line, cause):
    diagnosis = diagnose_without_running(Submission((Cell(source),)))
    assert (diagnosis.status, diagnosis.place.line) == ("syntax_error", line)
    assert cause in explain_cause(diagnosis)


def test_the_same_slip_on_several_lines_is_mended_and_proven(diagnose):
    diagnosis = diagnose("""
        def sign(x)
            if x < 0
                return -1
            elif x == 0
                return 0
            return 1

        assert sign(-4) == -1
        assert sign(0) == 0
        """)
    assert (diagnosis.status, diagnosis.basis, diagnosis.place.line) == ("syntax_error", "proven", 1)
    assert len([line for change in diagnosis.fix.changes for line in change.after]) == 3


def test_the_checks_choose_between_repairs_that_compile(diagnose):
    diagnosis = diagnose("""
        def count(xs):
            return len(xs + 1

        assert count([7, 7]) == 3
        """)
    assert "len(xs) + 1" in diagnosis.fix.program
