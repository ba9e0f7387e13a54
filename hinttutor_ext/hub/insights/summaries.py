"""One row for each student and exercise, so that no page has to read the events.

The table is derived. It is written with each event, and made anew from the events when its form changes.
"""

from collections import Counter, defaultdict
from itertools import groupby
from sqlite3 import Connection

import msgspec

from hinttutor_ext.diagnosis.records import SURE
from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.hub.insights.records import (
    Belief,
    CohortWork,
    Column,
    HintFacts,
    Part,
    PatternCount,
    Progress,
)
from hinttutor_ext.hub.insights.theories import terms_of
from hinttutor_ext.tutor.bugs import Bug, counted_once
from hinttutor_ext.tutor.events import KINDS, Hinted
from hinttutor_ext.tutor.history import History

_TABLE = """CREATE TABLE summaries ( -- Form 2. Count it up when a record or its meaning changes.
    student TEXT NOT NULL, course TEXT NOT NULL, notebook TEXT NOT NULL, exercise TEXT NOT NULL,
    progress BLOB NOT NULL, hints BLOB NOT NULL, beliefs BLOB NOT NULL,
    PRIMARY KEY (student, course, notebook, exercise)
)"""


def prepare_summaries(connection: Connection) -> None:
    if connection.execute("SELECT 1 FROM sqlite_master WHERE sql = ?", [_TABLE]).fetchone():
        return
    connection.execute("DROP TABLE IF EXISTS summaries")
    connection.execute(_TABLE)
    for student, course in connection.execute("SELECT DISTINCT student, course FROM events").fetchall():
        _write(connection, student, _histories(connection, student, course))


def roll_up(connection: Connection, student: str, exercise: Exercise, history: History) -> None:
    """Bring an exercise's row up to date, and those of the others that may share a bug with it."""
    query = (
        "SELECT 1 FROM events WHERE student = ? AND course = ? AND kind = 'ran'"
        " AND json_array_length(data, '$.cells') > 1"
    )
    may_share = history.episodes and connection.execute(query, [student, exercise.course]).fetchone()
    histories = _histories(connection, student, exercise.course) if may_share else {exercise: history}
    _write(connection, student, histories)


def work_of(connection: Connection, cohort: str, column: Column[Part]) -> CohortWork[Part]:
    """The only way to the summaries, so that no figure can reach beyond its cohort."""
    rows = connection.execute(
        f"SELECT course, exercise, student, {column.name} FROM members JOIN summaries USING (student)"
        " WHERE cohort = ?",
        [cohort],
    )
    decode = msgspec.msgpack.Decoder(column.holds).decode
    work: defaultdict[tuple[str, str], dict[str, Part]] = defaultdict(dict)
    for course, name, student, part in rows:
        work[course, name][student] = decode(part)
    uses = Counter(name for _, name in work)
    return {
        f"{name} ({course})" if course and uses[name] > 1 else name: work[course, name]
        for course, name in sorted(work)
    }


def names_in(connection: Connection, cohort: str) -> list[str]:
    return [name for (name,) in connection.execute("SELECT student FROM members WHERE cohort = ?", [cohort])]


def _histories(connection: Connection, student: str, course: str) -> dict[Exercise, History]:
    rows = connection.execute(
        "SELECT exercise, notebook, kind, json_set(data, '$.id', id, '$.at', at) FROM events"
        " WHERE student = ? AND course = ? ORDER BY notebook, exercise, position",
        [student, course],
    )
    return {
        Exercise(course, *key): History(
            msgspec.json.decode(data, type=KINDS[kind]) for *_, kind, data in group if kind in KINDS
        )
        for key, group in groupby(rows, key=lambda row: row[:2])
    }


def _write(connection: Connection, student: str, histories: dict[Exercise, History]) -> None:
    for exercise, bugs in counted_once(histories).items():
        if progress := progress_of(history := histories[exercise], bugs):
            facts = [_facts(hint, history) for hint in history.hints]
            beliefs = [Belief(h.hypothesis, terms_of(h.hypothesis), h.warmth) for h in history.hints]
            parts = map(msgspec.msgpack.encode, (progress, facts, beliefs))
            connection.execute(
                "INSERT OR REPLACE INTO summaries VALUES (?, ?, ?, ?, ?, ?, ?)",
                (student, exercise.course, exercise.notebook, exercise.name, *parts),
            )


def progress_of(history: History, bugs: list[Bug]) -> Progress | None:
    """What the figures count of one history. None for starter code, and a cell that never had checks."""
    judged = (run for run in history.runs.values() if not run.is_doubted or bugs)
    tries = [run for run in judged if run.state in ("failing", "passing") or run.not_run]
    if not tries or history.last_run is None:
        return None
    fixes = [episode.fixed_by for episode in history.episodes if episode.fixed_by]
    successes = (run for run in (*tries, *fixes) if run.verdict != "failing" and not run.not_run)
    solved_at = min((run.at for run in successes), default=None)
    levels = [hint.level for hint in history.hints if solved_at is not None and hint.at <= solved_at]
    explained = {bug.pattern for bug in bugs if bug.episode.is_explained}
    times = Counter(bug.pattern for bug in bugs)
    return Progress(
        started_at=tries[0].at,
        active_at=max(event.at for event in (history.last_run, *history.hints[-1:])),
        is_failing=history.last_run.verdict == "failing" and not history.last_run.is_doubted,
        solved_at_level=None if solved_at is None else max(levels, default=0),
        fixed_a_bug=bool(fixes),
        explained_a_bug=any(episode.is_explained for episode in history.episodes),
        bugs=tuple(PatternCount(pattern, n, pattern in explained) for pattern, n in times.most_common()),
    )


def _facts(hint: Hinted, history: History) -> HintFacts:
    diagnosed, helpful = history.diagnoses.get(hint.run), history.ratings.get(hint.id)
    # A far-off theory often gets no verdict. Counting only verdicts would flatter the class.
    on_track = hint.warmth in ("warm", "partly") if diagnosed and diagnosed.basis in SURE else None
    fell_back = hint.source == "template" and hint.trouble is not None
    seconds = hint.seconds if fell_back or hint.source == "model" else None
    return HintFacts(hint.at, on_track, seconds, fell_back, hint.drafts_refused, helpful)
