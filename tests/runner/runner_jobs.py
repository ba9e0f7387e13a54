"""Jobs for the runner's tests."""

import time

from hinttutor_ext.exercises.readings import Stopped
from hinttutor_ext.exercises.submission import Submission


def try_programs(programs: list[tuple[str, float]], trials):
    """Each program's `result`, or what it raised."""

    def run(program):
        namespace = {}
        exec(program, namespace)
        return namespace.get("result")

    outcomes = []
    for program, seconds in programs:
        try:
            outcomes.append(trials.run(lambda program=program: run(program), seconds))
        except (Exception, Stopped) as error:
            outcomes.append(f"{type(error).__name__}: {error}".removesuffix(": "))
    return outcomes


def run_outside_a_trial(program: str, trials):
    namespace = {}
    exec(program, namespace)
    return namespace.get("result")


def echo(submission: Submission, trials):
    assert isinstance(submission, Submission)
    return submission


def work_until_told(_, trials):
    while not trials.out_of_time():
        time.sleep(0.005)
    return "best so far"
