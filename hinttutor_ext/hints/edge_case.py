"""Replies to the student's answer to a level 4 hint, which asks what should happen in the failing case."""

import re
from collections.abc import Sized

from hinttutor_ext.diagnosis.records import SURE
from hinttutor_ext.exercises.outcome import CheckResult
from hinttutor_ext.hints.catalog import shared, template_of
from hinttutor_ext.hints.facts import facts_of
from hinttutor_ext.hints.facts.run import shown_check
from hinttutor_ext.hints.guard import Guard
from hinttutor_ext.hints.prose import Prose, spelled_out, stem, without_line_numbers
from hinttutor_ext.hints.questions.typed import literal, matches, numbers_in
from hinttutor_ext.hints.records import HintRequest
from hinttutor_ext.hints.wording import choose

_CLAIM = re.compile(
    r"\b(?:should|must|ought to|supposed to|expects?|expected|(?:answer|result) is)\b(?! not)"
)
_CLAIM_END = re.compile(r"\b(?:because|since|but|not|instead|rather|when|if|(?<!out )(?<!up )(?<!back )as)\b")
_ABOUT_CODE = re.compile(r"[<>=!+]=|\b[A-Za-z_]\w*(?:[-+]| [-+] )\d|\b(?:change|replace|line \d+|range\()")
_A_COUNT = re.compile(r"\b(?:items?|elements?|entries|values|numbers|words|names|keys|things|long|length)\b")
_NUMBERS_IN_A_STATEMENT, _WORDS_IN_A_STATEMENT = 4, 6
_IN_WORDS = {
    "[]": ("empty list",),
    "()": ("empty tuple",),
    "{}": ("empty dictionary|dict",),
    "''": ("empty string",),
    "None": ("none|nothing",),
}


def respond_to_edge_case(request: HintRequest) -> str:
    """The reply to an answer to a level 4 hint, which is in `request.hypothesis`."""
    submission, diagnosis = request.submission, request.diagnosis
    replies = shared().replies
    facts, guard = facts_of(submission, diagnosis), Guard(submission, diagnosis, level=4)
    facts = {**facts, "where": facts["this_line"] or facts["where"]}  # The hint has named its cell.
    fresh = HintRequest(submission, diagnosis, level=4, avoid=request.avoid)
    return (
        choose(replies[_judge(request)], facts, fresh, guard)
        or choose(replies["case_unread"], facts, fresh, guard)
        or ""
    )


def _judge(request: HintRequest) -> str:
    answer, diagnosis = request.hypothesis, request.diagnosis
    if not Prose(answer).is_english(request.submission.code) or diagnosis.status != "failed":
        return "case_unread"
    if _ABOUT_CODE.search(answer) and (_CLAIM.search(answer) or re.match(r"(?i)change|replace|use", answer)):
        return "case_proposal"
    if (check := shown_check(diagnosis)) and check.expected:
        claim = _claim(answer.replace(check.call, "it"))
        if not re.search(r"\d,? or -?\d", claim) and (
            _says(claim, check.expected) or _describes(claim, check)
        ):
            return "case_right"
        if check.got and _says(claim, check.got):
            return "case_as_now"
        if check.call in answer and check.expected.isdecimal() and re.fullmatch(r"\D*\d+\W*", claim):
            return "case_other"
    descriptions = template_of(diagnosis.pattern).described_as
    if diagnosis.basis in SURE and Prose(answer).mentions_any(descriptions):
        return "case_understood"
    return "case_in_words" if len(Prose(answer).words) >= _WORDS_IN_A_STATEMENT else "case_unclear"


def _claim(answer: str) -> str:
    """The words that say what the result should be, without those about the input or the reason."""
    text = spelled_out(without_line_numbers(answer))
    return _CLAIM_END.split(_CLAIM.split(text)[-1])[0]


def _describes(claim: str, check: CheckResult) -> bool:
    """Whether it has the expected value among other details, or says how many items that has."""
    expected, got = (literal((text or "").removeprefix("about ")) for text in (check.expected, check.got))
    numbers = numbers_in(claim)
    if isinstance(expected, bool):
        return bool(matches(claim, "truth", str(expected)))
    if isinstance(expected, int | float):
        is_expected, is_got = (
            any(matches(number, "value", repr(value)) for number in numbers) for value in (expected, got)
        )
        return is_expected and not is_got and len(numbers) <= _NUMBERS_IN_A_STATEMENT
    if (
        isinstance(expected, list | tuple | set | dict)
        and isinstance(got, Sized)
        and len(got) != len(expected)
    ):
        return numbers[:1] == [str(len(expected))] and "[" not in claim and bool(_A_COUNT.search(claim))
    return False


def _says(claim: str, value: str) -> bool:
    """The value's words and numbers are in the claim, in order. A lone number has to be its last."""
    if value in _IN_WORDS:
        return value.lower() in claim.replace(" ", "") or Prose(claim).mentions_any(_IN_WORDS[value])
    wanted, said = _atoms(value.removeprefix("about ")), _atoms(claim)
    numbers = [atom for atom in said if _is_number(atom)]
    if wanted and all(map(_is_number, wanted)):
        return numbers == wanted or (len(wanted) == 1 and numbers[-1:] == wanted)
    return bool(wanted) and f" {' '.join(wanted)} " in f" {' '.join(said)} "


def _atoms(text: str) -> list[str]:
    return [stem(atom.removesuffix(".0")) for atom in re.findall(r"-?\d+(?:\.\d+)?|\w+", text.lower())]


def _is_number(atom: str) -> bool:
    return atom[-1].isdigit()
