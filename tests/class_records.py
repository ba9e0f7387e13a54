"""Writes the events of a piece of work, for tests that need exact figures."""

from hinttutor_ext.exercises.submission import Cell
from hinttutor_ext.tutor.events import Diagnosed, Explained, Hinted, Ran, Rated


def work_on(at=0.0, bug=None, thought=(), solved=True, explained=False, helpful=None, code="x = 1", **hint):
    """`thought` holds a hypothesis and its warmth for each hint, from level 1 up."""
    events = []
    if bug:
        run = Ran(at=at, state="failing", version="first", cells=(Cell(code),), checks=1, failed=1)
        events += [run, Diagnosed(at=at, run=run.id, pattern=bug, basis="proven")]
        for level, (text, warmth) in enumerate(thought, 1):
            events.append(
                Hinted(
                    at=at + level,
                    run=run.id,
                    level=level,
                    hypothesis=text,
                    text="Why?",
                    warmth=warmth,
                    **hint,
                )
            )
        if helpful is not None:
            events.append(Rated(at=at + 5, hint=events[-1].id, helpful=helpful))
    if solved:
        events.append(Ran(at=at + 6, state="passing", version="last", cells=(Cell("x = 2"),), checks=1))
    if explained:
        events.append(Explained(at=at + 7, run=run.id, text="it stopped", score="explained", reply="Yes."))
    return events
