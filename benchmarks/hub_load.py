"""A class at work on a real Hub and service, with real wrong submissions.

    python benchmarks/hub_load.py ../shared/bugs/refactory.jsonl [--students 1000] [--burst 300]

Each student fails an attempt, and asks for a hint ten seconds later. First a few do so alone, as the
baseline; then all, spread over each period; then a class in the same moment. They share the service's cores.
"""

import os
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import click

from hinttutor_ext.exercises.files.records import AnswerKey, Sheet
from hinttutor_ext.exercises.files.saving import save_imported
from hinttutor_ext.exercises.files.spec import ExerciseSpec
from hinttutor_ext.exercises.identity import AnswerCell, Exercise
from hinttutor_ext.exercises.outcome import Outcome
from hinttutor_ext.hub.sandbox import tasks
from hinttutor_ext.hub.teaching.courses import Courses
from hinttutor_ext.instructor.evaluation import Case, read_cases
from hinttutor_ext.tutor.events import Hinted
from hinttutor_ext.tutor.records import Work
from hinttutor_ext.tutor.refusals import Unavailable
from hinttutor_ext.tutor.store.log import Store

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from hub_servers import Hub

THINKING_SECONDS = 10
ALONE_SECONDS = 1
"""Between the students of the baseline."""


@dataclass
class Visit:
    student: str
    exercise: Exercise
    work: Work
    starts: float
    submit_seconds: float = 0
    hint_seconds: float = 0
    hint: Hinted | None = None
    error: str = ""


def failing_work(cases, course):
    """Each case as an exercise with its reference on the service, and the run that a kernel would send."""
    for number, case in enumerate(cases):
        submission = replace(case.submission, reference=None)
        observed = tasks.run_checks(tasks.KeyedSubmission(submission))
        if isinstance(observed, Outcome) and observed.failed:
            sheet = Sheet(setup=submission.setup, checks=case.tests, struggle_minutes=0, typos="gated")
            spec = ExerciseSpec(f"q{number}", sheet, AnswerKey(reference=case.reference or ""))
            save_imported(spec, course, "the case file", force=True)
            yield Exercise(course.name, spec.name), Work(replace(submission, observed=observed))


def pay(visit, tutor, began):
    time.sleep(max(0, began + visit.starts - time.monotonic()))
    try:
        start = time.monotonic()
        exercise = tutor.identify(
            AnswerCell(visit.exercise.course, "work.ipynb", visit.exercise.name, "")
        ).exercise
        tutor.submit(exercise, visit.work)
        visit.submit_seconds = time.monotonic() - start
        time.sleep(THINKING_SECONDS)
        start = time.monotonic()
        reply = tutor.hint(exercise, "the loop stops at the wrong place")
        visit.hint_seconds = time.monotonic() - start
        visit.hint, visit.error = (reply, "") if isinstance(reply, Hinted) else (None, repr(reply))
    except Unavailable as trouble:
        visit.error = str(trouble)


def report(title, visits, store):
    served = [visit for visit in visits if visit.hint]
    histories = [Store(store, visit.student).history(visit.exercise) for visit in served]
    pairs = list(zip(served, histories, strict=True))
    proven = sum(history.diagnoses[visit.hint.run].basis == "proven" for visit, history in pairs)
    lost = sum(visit.hint not in history.hints for visit, history in pairs)
    hints, submits = [v.hint_seconds for v in served], [v.submit_seconds for v in served]
    print(
        f"| {title} | {len(visits)} | {len(visits) - len(served)} | {lost} | {proven / len(served):.0%}"
        f" | {median(hints):.2f} | {p95(hints):.2f} | {p95(submits):.2f} | {os.getloadavg()[0]:.1f} |",
        flush=True,
    )
    for error in {visit.error for visit in visits} - {""}:
        print(f"error: {error}", file=sys.stderr)
    return p95(hints)


def p95(seconds):
    return quantiles(seconds, n=20, method="inclusive")[-1]


def measure(tutors, works, store, rounds, period, burst):
    chance = random.Random(0)
    unmet = {student: iter(chance.sample(works, rounds + 2)) for student in tutors}

    def phase(title, starts):
        visits = [Visit(student, *next(unmet[student]), start) for student, start in starts]
        began = time.monotonic() + 2
        with ThreadPoolExecutor(len(visits)) as pool:
            list(pool.map(lambda visit: pay(visit, tutors[visit.student], began), visits))
        return report(title, visits, store)

    print("| Load | Hints | Errors | Lost | Proven | Hint, median | Hint, p95 | Run, p95 | Load average |")
    print("|---|---|---|---|---|---|---|---|---|")
    alone = phase("Alone", [(student, n * ALONE_SECONDS) for n, student in enumerate(islice(tutors, 15))])
    offsets = {student: chance.uniform(0, period) for student in tutors}
    steady = phase(
        "Steady", [(s, offset + n * period) for s, offset in offsets.items() for n in range(rounds)]
    )
    phase("Burst", [(student, 0) for student in islice(tutors, burst)])
    print(
        f"\nThe steady p95 is {steady / alone:.1f} times that of a student alone, on {os.cpu_count()} cores."
    )


@click.command(help=__doc__)
@click.argument("case_file", type=click.Path(exists=True, path_type=Path))
@click.option("--students", default=1000, type=click.IntRange(2), show_default=True)
@click.option("--burst", default=300, type=click.IntRange(2), show_default=True)
@click.option("--rounds", default=1, type=click.IntRange(1), show_default=True)
@click.option("--period", default=120.0, show_default=True, help="Seconds between a student's attempts.")
@click.option("--submissions", default=100, show_default=True, help="How many different ones to draw from.")
def main(case_file, students, burst, rounds, period, submissions):
    cases = [case for case in read_cases(case_file) if isinstance(case, Case)]
    random.Random(0).shuffle(cases)
    with TemporaryDirectory() as scratch, closing(Hub(Path(scratch))) as hub:
        folder = Path(scratch, "service")
        works = list(islice(failing_work(cases, Courses(folder).folder("red") / "course"), submissions))
        process, url = hub.start_service(folder, hub.service_port)
        with process:
            try:
                hub.wait()
                tutors = {name: hub.tutor(name, url) for name in (hub.new_student() for _ in range(students))}
                measure(tutors, works, folder / "store.sqlite", rounds, period, burst)
            finally:
                process.terminate()


if __name__ == "__main__":
    main()
