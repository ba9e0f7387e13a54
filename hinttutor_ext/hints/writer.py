"""Writes a hint from the templates."""

from hinttutor_ext.hints.records import Hint, HintRequest

__all__ = ["Hint", "HintRequest", "write_hint"]


def write_hint(request: HintRequest) -> Hint:
    diagnosis = request.diagnosis
    line = diagnosis.place.line if diagnosis.place else None
    where = f"line {line}" if line else "your code"
    wordings = (
        "Follow your code by hand on the failing input. Where does it first surprise you?",
        f"Look at {where}. What does it do on the failing input?",
        f"Something in {where} does not do what the task needs. What did you mean it to do?",
        "Take the smallest input that fails. In your own words, what should happen for it?",
    )
    is_typo = diagnosis.status == "syntax_error"
    text = f"{diagnosis.explanation} " * is_typo + wordings[request.level - 1]
    return Hint(text, request.level, line if request.level > 1 or is_typo else None)
