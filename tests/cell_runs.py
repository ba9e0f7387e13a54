"""Runs of a cell, with no kernel."""

import pytest

from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.outcome import Outcome, Raised
from hinttutor_ext.exercises.readings import describe_error
from hinttutor_ext.exercises.running import run_check
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.tutor.records import Work


@pytest.fixture(scope="session")
def work():
    """Runs a cell whose asserts are its last lines, as a kernel would."""

    def find_line(file, line):
        return line if file == "<cell>" else None

    def run(source):
        lines, namespace = source.split("\n"), {}
        checks = [line for line in lines if line.startswith("assert ")]
        try:
            exec(
                compile("\n".join(line for line in lines if line not in checks), "<cell>", "exec"), namespace
            )
            outcome = Outcome(tuple(run_check(Check(check), namespace).result(find_line) for check in checks))
        except SyntaxError as error:
            outcome = Outcome(error=Raised("SyntaxError", error.msg, error.lineno))
        except Exception as error:
            outcome = Outcome(error=describe_error(error, find_line))
        return Work(Submission((Cell(source),), observed=outcome))

    return run
