"""Refuses any text that would give the fix away."""

from hinttutor_ext.diagnosis.changes import tokens
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.submission import Submission


class Guard:
    def __init__(self, submission: Submission, diagnosis: Diagnosis, level: int) -> None:
        own = "".join(submission.code.split())
        correct = f"{submission.reference or ''}\n{diagnosis.fix.program if diagnosis.fix else ''}"
        lines = {"".join(line.split()) for line in correct.splitlines() if len(tokens(line)) > 2}
        self._lines = {line for line in lines if line not in own}

    def refusal(self, text: str) -> str | None:
        """Why the student must not see `text`, in words that say nothing of the fix; None if they may."""
        shown = "".join(text.split())
        if "```" in text or any(line in shown for line in self._lines):
            return "It holds code that the student has not written."
        return None
