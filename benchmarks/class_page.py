"""How long the instructor pages take for a very large cohort, through a real Hub.

    python benchmarks/class_page.py [--students 2000] [--events 1000000]

The baseline is the least that a page would cost with no summaries: decoding and folding every event once.
"""

import random
import sys
import time
from contextlib import closing
from itertools import groupby
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
import msgspec

from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.exercises.submission import Cell
from hinttutor_ext.hints.catalog import patterns, template_of
from hinttutor_ext.hub.insights.summaries import roll_up
from hinttutor_ext.tutor.events import KINDS, Diagnosed, Event, Explained, Hinted, Ran
from hinttutor_ext.tutor.history import History

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from hub_servers import HubWithService

PAGES = ("class", "beliefs", "trends", "health")
OPENINGS = 5
CELLS = (Cell("def total(values):\n" + "    result = result + values[position]\n" * 6),)
KIND_NAMES = {kind: name for name, kind in KINDS.items()}


def simulate(chance: random.Random, at: float, length: int, theories: list[str]) -> list[Event]:
    """Attempts, each with its diagnosis and every other one with a hint, and mostly a pass at the end."""
    events: list[Event] = []
    pattern = chance.choice(patterns()[: chance.randint(1, len(patterns()))])
    for attempt in range(length):
        run = Ran(at=at + attempt, state="failing", version=str(attempt), cells=CELLS, checks=3, failed=1)
        events += [run, Diagnosed(at=run.at, run=run.id, pattern=pattern, basis="proven")]
        if attempt % 2:
            level, warmth = min(4, attempt // 2 + 1), chance.choice(("warm", "partly", "cold", None))
            said = chance.choice(theories)
            events.append(
                Hinted(at=run.at, run=run.id, level=level, hypothesis=said, text="?", warmth=warmth)
            )
    events = events[: length - 2]
    failure = next(event for event in reversed(events) if isinstance(event, Ran))
    state, score = chance.choice(("passing", "passing", "failing")), chance.choice(("explained", "not_yet"))
    return [
        *events,
        Ran(at=at + length, state=state, version="last", cells=CELLS, checks=3),
        Explained(at=at + length, run=failure.id, text="", score=score, reply=""),
    ]


def fill(hub: HubWithService, students: int, exercises: int, events: int) -> None:
    chance = random.Random(0)
    words = [word for pattern in patterns() for word in template_of(pattern).lesson.split()]
    theories = [" ".join(words[start : start + 9]) for start in range(len(words))]
    with hub.service.database.writing() as connection:
        for student in (f"student-{number}" for number in range(students)):
            connection.execute("INSERT INTO members VALUES ('red', ?)", [student])
            for number in range(exercises):
                exercise = Exercise("course", f"exercise_{number:02}")
                work = simulate(chance, hub.now - 600 * number, events // students // exercises, theories)
                connection.executemany(
                    "INSERT INTO events (student, course, notebook, exercise, kind, id, at, data)"
                    " VALUES (?, 'course', '', ?, ?, ?, ?, ?)",
                    [(student, exercise.name, KIND_NAMES[type(e)], e.id, e.at, encoded(e)) for e in work],
                )
                roll_up(connection, student, exercise, History(work))


def encoded(event: Event) -> str:
    return msgspec.json.encode(event).decode()


def fold_every_event(hub: HubWithService) -> int:
    with hub.service.database.reading() as connection:
        rows = connection.execute("SELECT student, exercise, kind, data FROM events ORDER BY position")
        for _, group in groupby(rows, key=lambda row: row[:2]):
            History(msgspec.json.decode(data, type=KINDS[kind]) for *_, kind, data in group)
        return connection.execute("SELECT count(*) FROM events").fetchone()[0]


def timed(work) -> tuple[float, float]:
    """By the clock, and by this process's processor time, which holds the service and no other load."""
    wall, processor = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - processor


@click.command(help=__doc__)
@click.option("--students", default=2000)
@click.option("--exercises", default=25)
@click.option("--events", default=1_000_000)
def main(students: int, exercises: int, events: int) -> None:
    with TemporaryDirectory() as folder, closing(HubWithService(Path(folder))) as hub:
        fill(hub, students, exercises, events)
        hub.wait()
        click.echo(f"{students:,} students, {exercises} exercises, {fold_every_event(hub):,} events")
        _, baseline = timed(lambda: fold_every_event(hub))
        click.echo(f"folding every event: {baseline:.2f} s of processor")
        with closing(hub.log_in("red-teacher")) as browser:
            browser.headers["Sec-Fetch-Mode"] = "navigate"
            for page in PAGES:
                path = f"cohorts/red/{page}"
                openings = [
                    timed(lambda path=path: browser.get(path).raise_for_status()) for _ in range(OPENINGS)
                ]
                wall, processor = (median(each) for each in zip(*openings, strict=True))
                ratio = processor / baseline
                click.echo(f"{page}: {wall:.2f} s, {processor:.2f} s of processor, {ratio:.0%} of the fold")


if __name__ == "__main__":
    main()
