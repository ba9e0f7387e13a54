"""Finds out what confines a job on this machine, for `hinttutor doctor`."""

from hinttutor_ext.runner.client import Failure, Runner
from hinttutor_ext.runner.confinement import barriers
from hinttutor_ext.runner.trials import Trials


def barriers_here() -> list[str] | Failure:
    """What the operating system granted to a real job."""
    with Runner() as runner:
        found = runner.start(_report, None, list[str], folder=None, seconds=30).wait()
    assert found is not None
    return found


def _report(_: None, trials: Trials) -> list[str]:
    return trials.run(barriers.copy, seconds=1)
