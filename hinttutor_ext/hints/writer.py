"""Writes a hint from the templates, with the lines that it lets an editor mark."""

import ast
import re
from time import perf_counter

from hinttutor_ext.diagnosis.code.listing import FUNCTIONS, Function, last_line, within
from hinttutor_ext.diagnosis.records import SURE, Region
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.catalog import Template, Wordings, shared, template_of
from hinttutor_ext.hints.facts import facts_of
from hinttutor_ext.hints.facts.place import expression_of, is_wide
from hinttutor_ext.hints.guard import Guard
from hinttutor_ext.hints.hypothesis import Response, respond_to_hypothesis
from hinttutor_ext.hints.kinds import told_pattern
from hinttutor_ext.hints.prose import Prose
from hinttutor_ext.hints.questions.asking import fact_for, question_for
from hinttutor_ext.hints.questions.topics import wordings
from hinttutor_ext.hints.records import (
    CLASS_LEVEL,
    EDGE_CASE_LEVEL,
    LINE_LEVEL,
    Hint,
    HintRequest,
    Mark,
    Question,
)
from hinttutor_ext.hints.wording import Facts, choose, fill, pick, quoted, slots_of
from hinttutor_ext.notebook.text import parse

_LAST_RESORT = (
    "Where do you first lose track?",
    "Which line are you least sure of?",
    "What kind of mistake could this be?",
    "In your own words, what should happen?",
)
"""For when a course's `avoid` list rules out every wording."""
_OF_THE_RUN = re.compile(r"state|result|passes|taken|runs|change|empty_argument|(?:used|start|made)_\w+")
"""The facts that tell values."""


def write_hint(request: HintRequest, response: Response | None = None) -> Hint:
    """`response` answers the hypothesis, where the caller has had that judged already."""
    started = perf_counter()
    diagnosis, level = request.diagnosis, request.level
    facts = facts_of(request.submission, diagnosis)
    guard = Guard(request.submission, diagnosis, level)
    template = _template(request)
    response = response or respond_to_hypothesis(request)
    caveat = _caveat(request, template, facts, response)
    opener = " ".join(filter(None, (response.text, caveat)))
    wording, question = _choose(request, template, facts, guard, opener)
    body = (
        f"{fill(wording, facts)} {question.text}" if question else _grounded(wording, facts, request, guard)
    )
    told = {slot: facts[slot] for slot in slots_of(wording)}
    if question and str(facts["focus"]) in question.text:
        told["focus"] = facts["focus"]
    return Hint(
        text=_naming_cells_once(f"{opener} {body}" if opener else body, request.submission),
        level=level,
        line=diagnosis.place.line if diagnosis.place and _shows_line(request) else None,
        warmth=response.warmth,
        readings=response.readings,
        seconds=perf_counter() - started,
        mark=mark_of(request, told),
        question=question,
    )


def mark_of(request: HintRequest, told: Facts) -> Mark | None:
    """What an editor may shade for a hint that tells these facts: no more than they give away."""
    if (place := request.diagnosis.place) is None:
        return None
    source, region = request.submission.cells[place.cell].source, place.region
    if _shows_line(request):
        part = expression_of(place)
        quotes = (*told.values(), str(told.get("spot")).partition("` on line ")[0] + "`")
        is_told = part and quoted(part) in quotes and place.code.count(part) == 1
        return Mark(source, "line", place.line, place.line, part if is_told else None)
    if "region" in told and is_wide(request.submission, place):
        return Mark(source, "region", region.first, region.last)
    lines = _function_around(source, region) if told.keys() & {"region", "function", "owner"} else None
    return Mark(source, "region", *lines) if lines else None


def _choose(
    request: HintRequest, template: Template, facts: Facts, guard: Guard, opener: str
) -> tuple[str, Question | None]:
    """A wording, and the question that follows it if the wording only leads up to one.

    A question that takes the student further comes first, then the pattern's own words, then any question.
    """
    level = request.level
    if asking := _asking(request, facts, guard, opener, is_choosy=True):
        return asking
    wording = (
        pick(_wordings(template, level), facts, request, guard)
        or pick(_wordings(template_of(None), level), facts, request, guard)
        or _LAST_RESORT[level - 1]
    )
    is_stock = wording not in template.hints.at(level)
    return (is_stock and _asking(request, facts, guard, opener, is_choosy=False)) or (wording, None)


def _asking(
    request: HintRequest, facts: Facts, guard: Guard, opener: str, *, is_choosy: bool
) -> tuple[str, Question] | None:
    if request.level >= CLASS_LEVEL or not (question := question_for(request, opener, is_choosy=is_choosy)):
        return None
    facts = {**facts, "question": question.text}
    for lead in wordings().leads["line" if request.level >= LINE_LEVEL else "region"]:
        is_echo = "spot" in slots_of(lead) and str(facts["focus"]) in question.text
        if not is_echo and pick([f"{lead} {{question}}"], facts, request, guard):
            return lead, question
    return None


def _grounded(wording: str, facts: Facts, request: HintRequest, guard: Guard) -> str:
    """The wording filled in. From level 3, if it tells no value of the run, one comes first."""
    text = fill(wording, facts) or ""
    if request.level < CLASS_LEVEL or any(map(_OF_THE_RUN.fullmatch, slots_of(wording))):
        return text
    is_about_a_call = request.level == EDGE_CASE_LEVEL and facts["has_input"]
    if is_about_a_call or not (fact := fact_for(request)):
        return text
    grounded = f"{fact} {text}"
    return text if guard.refusal(grounded) else grounded


def _shows_line(request: HintRequest) -> bool:
    return request.level >= LINE_LEVEL or request.diagnosis.status == "syntax_error"


def _function_around(source: str, region: Region) -> tuple[int, int] | None:
    functions: list[Function] = within(parse(source) or ast.Module([], []), *FUNCTIONS)
    for node in functions:
        if node.name == region.function and node.lineno <= region.first <= last_line(node):
            return node.lineno, last_line(node)
    return None


def _naming_cells_once(text: str, submission: Submission) -> str:
    named = [cell.label for cell in submission.cells if cell.label and cell.label in text]
    if len(named) != 1:
        return text
    before, label, after = text.partition(named[0])
    return before + label + re.sub(rf"(?<=\d) (?:of|in) {re.escape(label)}", "", after)


def _template(request: HintRequest) -> Template:
    template = template_of(told_pattern(request.diagnosis))
    is_untaught = Prose(". ".join(request.avoid)).mentions_any(template.concepts)
    return template_of(None) if is_untaught else template


def _wordings(template: Template, level: int) -> Wordings:
    return template.hints.at(level) + (() if template.stands_alone else shared().hints.at(level))


def _caveat(request: HintRequest, template: Template, facts: Facts, response: Response) -> str | None:
    """Says what the hint does not rest on. It gives way to the answer to a theory, where it is no news."""
    basis, fix, is_answered = request.diagnosis.basis, request.diagnosis.fix, bool(response.text)
    if basis == "proven" and fix and fix.slips > 1 and request.level == 1 and not request.earlier:
        kind = "several"
    elif request.submission.is_doubted and not request.diagnosis.outcome.failed and not is_answered:
        kind = "doubted"
    elif basis in SURE or template.stands_alone or request.level >= CLASS_LEVEL or is_answered:
        return None
    else:
        kind = basis or "guess"
    guard = Guard(request.submission, request.diagnosis, request.level, points_at_bug=False)
    return choose(shared().replies.get(kind, ()), facts, request, guard)
