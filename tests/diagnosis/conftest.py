from textwrap import dedent

import pytest

from hinttutor_ext.diagnosis.entry import start_search
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.runner.client import Runner


@pytest.fixture(scope="session")
def worker():
    with Runner() as runner:
        yield runner


@pytest.fixture(scope="session")
def diagnose(worker):
    """Diagnose cells, given as indented text, in the real confined worker."""

    def run(*sources, folder=None, **rest):
        cells = tuple(Cell(dedent(source).removeprefix("\n")) for source in sources)
        result = start_search(worker, Submission(cells, **rest), folder).wait()
        assert isinstance(result, Diagnosis), result
        return result

    return run
