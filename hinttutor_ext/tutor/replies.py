"""A refusal in a coach's voice."""

from collections import Counter

from hinttutor_ext.exercises.outcome import HIDDEN, Outcome, Raised
from hinttutor_ext.hints.meanings import meaning_of
from hinttutor_ext.tutor.events import Ran
from hinttutor_ext.tutor.hypotheses import PROMPT
from hinttutor_ext.tutor.records import ExerciseStatus
from hinttutor_ext.tutor.refusals import MAX_TEXT_CHARACTERS, KeepTrying, NeedsHypothesis, Refusal

_TOO_LONG = f"That is over {MAX_TEXT_CHARACTERS:,} characters. A sentence or two is plenty."
STATE_A_CHECK = (
    "Name a call or a variable, and a plain value: `double(2) should give 4`, `total should be 6`,"
    " `greet() should print Hello` or `it should print 3.5`."
)
NO_SLIP = (
    "I found none of the silent slips that I know. That does not prove the result right:"
    " tell me what you expected, and I can check it."
)
_NO_ERROR = "Nothing has raised an error, so there is no message to explain."
_UNKNOWN_ERROR = (
    "Python stopped with an error of the kind `{kind}`, for which I have no plainer words."
    " The last line of its message says what it could not do."
)
_WRONG_VALUE = (
    "Your code ran to its end, but a check did not get what it wanted: `{check.call}` came out as"
    " `{check.got}`, and the check wanted `{check.expected}`."
)
_FAILED_CHECK = "A check is a small test of your code, and one of them did not get the result that it wanted."
_PLAIN_HINT = (
    " The hint asks you to go through {lines} slowly, and to compare what happens with what you meant."
)
_FINISH = f'Finish the sentence "{PROMPT} ..."'
_FLAWS = {
    "empty": f"Your theory first, then my hint. {_FINISH}. A wrong guess is fine.",
    "contentless": f"Give me a little more. {_FINISH} with a line, a value or a step that you doubt.",
    "repeated": f"You have tried that theory. {_FINISH} with something that you have noticed since.",
    "too_long": _TOO_LONG,
}
EXAM = "Your instructor has turned hints off here, as for an exam. Your code runs as usual."
_REASONS = {
    "exam": EXAM,
    "not_started": "Write a first try and run the cell. Then we have something to talk about.",
    "passing": "These checks pass, so there is nothing to hint at. If a result looks wrong, add a check.",
    "unchecked": f"This cell has no checks, so I cannot tell what is wrong. {STATE_A_CHECK}",
    "run_again": "Run the cell again, so that I can look at your code as it is now.",
    "no_question": "There is no question open. A new theory gets a new hint, and a fix gets a last question.",
    "no_hint": "There is no hint to rate yet.",
    "no_such_check": "You have stated no such check. `%tutor status` lists them.",
    "empty": "Put it in a sentence of your own.",
    "too_long": _TOO_LONG,
    "not_a_check": STATE_A_CHECK,
}


_NOT_RUN = {
    "stopped": "as the cell stopped earlier",
    "exam": "as this is an exam",
    "needs_the_notebook": "as your code needs something that only your notebook has",
    "other_inputs": "as I do not know which input it is for. State again what the cell should print",
}


def word_refusal(refusal: Refusal, status: ExerciseStatus) -> str:
    if isinstance(refusal, KeepTrying):
        return countdown(refusal.seconds_left)
    if isinstance(refusal, NeedsHypothesis):
        return _FLAWS[refusal.flaw]
    if refusal.reason in ("run_again", "unchecked") and status.run and (doubts := word_not_run(status.run)):
        return " ".join(doubts)
    if refusal.reason == "not_an_answer":
        return _how_to_answer(status)
    if refusal.reason == "unchecked" and status.run and status.run.is_doubted:
        return f"{NO_SLIP} {STATE_A_CHECK}"
    return word_typo(status) if refusal.reason == "typo" else _REASONS[refusal.reason]


def word_meaning(status: ExerciseStatus, *, plainer: bool) -> str:
    """What the error or the failed check means. It names no cause, beyond what a hint has told."""
    run, mark = status.run, status.mark
    if status.exam or run is None or run.typo or run.state != "failing":
        return EXAM if status.exam else word_typo(status) if run and run.typo else _NO_ERROR
    error, check = error_of(run), next(iter(run.failures), None)
    if error and error.kind != "AssertionError":
        told = meaning_of(error, plainer) or _UNKNOWN_ERROR.format(kind=error.kind)
    elif check and check.got is not None and check.expected and not check.hidden:
        told = _WRONG_VALUE.format(check=check)
    else:
        told = _FAILED_CHECK if check else _NO_ERROR
    if plainer and mark:
        lines = f"line {mark.first}" if mark.first == mark.last else f"lines {mark.first} to {mark.last}"
        told += _PLAIN_HINT.format(lines=lines)
    return told


def error_of(run: Ran) -> Raised | None:
    return Outcome(run.failures, run.error).first_error


def _how_to_answer(status: ExerciseStatus) -> str:
    from hinttutor_ext.hints.questions.asking import how_to_answer

    given = status.hint_in_view
    if question := given and given.open_question:
        return f"I could not read that as an answer. {how_to_answer(question)} `idk` is fine too."
    return "Choose one of the readings by its letter."


def word_not_run(run: Ran) -> list[str]:
    """A sentence for each reason why the checks that ran are not all there are."""
    sentences = []
    for reason, count in Counter(check.reason for check in run.not_run).items():
        is_hidden = any(check.reason == reason and check.call == HIDDEN for check in run.not_run)
        some = "1 check was" if count == 1 else f"{count} checks were"
        sentences.append(f"{'The hidden checks were' if is_hidden else some} not run, {_NOT_RUN[reason]}.")
    if run.unmet and run.state != "failing":
        call = run.unmet[-1].call
        about = f" on `{call}`" if call and "\n" not in call else ""
        sentences.append(f"Another cell failed{about} when it last ran. Run that one again.")
    return sentences


def word_typo(status: ExerciseStatus) -> str:
    typo = status.run.typo if status.run else None
    if typo is None:
        return _REASONS["run_again"]
    names_its_line = typo.line is None or f"line {typo.line}" in typo.explanation.lower()
    return typo.explanation if names_its_line else f"Line {typo.line}: {typo.explanation}"


def countdown(seconds: int) -> str:
    if seconds <= 0:
        return "You have given it a fair try. Ask again for your first hint."
    return (
        f"Keep trying for {clock(seconds)} more: test your theory with a `print` or a small change."
        " I have kept your sentence for then."
    )


def clock(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
