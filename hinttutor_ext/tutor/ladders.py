"""A diagnosis and its hints for an instructor to read: from templates, and within the exercise's settings."""

from pathlib import Path

from hinttutor_ext.diagnosis.jobs import start_diagnosis
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.files.records import Settings
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.records import Hint, HintRequest
from hinttutor_ext.hints.writer import write_hint
from hinttutor_ext.runner.client import Runner
from hinttutor_ext.tutor.batch import LEVELS


def diagnose(runner: Runner, submission: Submission, folder: Path | None, share: float = 1) -> Diagnosis:
    found = start_diagnosis(runner, submission, folder, share=share).wait()
    if isinstance(found, Diagnosis):
        return found
    return Diagnosis("error", explanation=found.reason if found else None)


def ladder_of(submission: Submission, diagnosis: Diagnosis, settings: Settings) -> tuple[Hint, ...]:
    hints: list[Hint] = []
    for level in LEVELS[: settings.highest_level] if diagnosis.status not in ("passed", "error") else ():
        earlier = tuple(hint.text for hint in hints)
        hints.append(write_hint(HintRequest(submission, diagnosis, level, "", earlier, settings.avoid or ())))
    return tuple(hints)
