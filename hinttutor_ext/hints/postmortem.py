"""Judges a student's explanation of a bug against the change that they made, and says what the cause was."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.changes import Change
from hinttutor_ext.diagnosis.evidence.run import Comparison, Run, Value
from hinttutor_ext.diagnosis.records import SURE, Diagnosis
from hinttutor_ext.exercises.outcome import ENDLESS
from hinttutor_ext.exercises.shown import count_of, in_words, listed_names
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.catalog import Wordings, lesson_of
from hinttutor_ext.hints.causes import explain_cause
from hinttutor_ext.hints.listening.account import Account
from hinttutor_ext.hints.listening.fault import Fault, mended_fault
from hinttutor_ext.hints.listening.ideas import wordings_of
from hinttutor_ext.hints.listening.observed import case_of, is_one_call
from hinttutor_ext.hints.listening.replies import fact_of, replies
from hinttutor_ext.hints.listening.weighing import limits, weigh
from hinttutor_ext.hints.records import Score, ScoredReply
from hinttutor_ext.hints.steps import rounded
from hinttutor_ext.hints.wording import Facts, fill, quoted
from hinttutor_ext.notebook.text import parse

MIN_WORDS = 3
MAX_CHANGED_LINES = 12
"""Past this it is a rewrite, and nearly any words would touch some part of it."""

_SCORES: dict[str, Score] = {
    "explained": "explained",
    "likely": "explained",
    "place_only": "partly",
    "symptom_only": "partly",
    "refuted": "not_yet",
    "beside": "not_yet",
    "no_reason": "not_yet",
    "unscored": "unscored",
}


def score_explanation(
    text: str, before: Submission, after: Submission, diagnosis: Diagnosis, runs: Comparison | None = None
) -> ScoredReply:
    """`not_yet` is for what is wrong or gives no reason, and `unscored` for what the tutor cannot tell."""
    fault = mended_fault(before, after, diagnosis, runs)
    account = Account(text, fault)
    reply, pattern = _judge(account), fault.diagnosis.pattern
    facts = {
        "lesson": pattern and fault.diagnosis.basis in SURE and lesson_of(pattern),
        "changed": _changed_line(fault),
        "changed_any": bool(fault.changes),
        "fact": fact_of(account.refuted if reply == "refuted" else account.confirmed, _case(fault)),
    }
    return ScoredReply(_SCORES[reply], _first(replies().postmortems[reply], facts))


def _judge(account: Account) -> str:
    prose, changes = account.sentence.prose, account.fault.changes
    if not account.is_english:
        return "unscored"
    weight = weigh(account)
    is_rewrite = sum(max(len(c.before), len(c.after)) for c in changes) > MAX_CHANGED_LINES
    is_enough = len(prose.words) >= MIN_WORDS and (account.states_the_cause or not is_rewrite)
    if is_enough and weight.reaches(limits().explained):
        return "explained" if weight.reaches(limits().plainly_right) else "likely"
    says_nothing = len(prose.words) < MIN_WORDS or prose.mentions_any(wordings_of("no_reason"))
    if says_nothing and not (account.states_the_cause or account.is_in_place):
        return "no_reason"
    if is_rewrite:
        return "unscored"
    if account.refuted and weight.for_it <= limits().refuted:
        return "refuted"
    if account.blames_something and weight.falls_to(limits().wrong) and not says_nothing:
        return "beside"
    if account.confirmed and account.is_all_about(account.confirmed):
        return "symptom_only"
    return "place_only" if account.is_in_place and (says_nothing or weight.is_vague) else "unscored"


def cause_in_own_code(
    before: Submission, after: Submission, diagnosis: Diagnosis, runs: Comparison | None = None
) -> str:
    """What the student changed, the first thing in the run that this altered, and what came of that."""
    fault = mended_fault(before, after, diagnosis, runs)
    facts = {**_change_facts(fault), **_effect_facts(fault, runs), "case": _case(fault)}
    sentences = (_first(replies().causes[part], facts) for part in ("change", "effect", "outcome"))
    return " ".join(filter(None, sentences))


def _first(wordings: Wordings, facts: Facts) -> str:
    return next(filter(None, (fill(wording, facts) for wording in wordings)), "")


def _case(fault: Fault) -> str:
    return case_of(fault) or "that run"


def _line(fault: Fault, cell: int, line: int) -> str:
    label = fault.submission.cells[cell].label
    return f"line {line} of {label}" if label else f"line {line}"


def _changed_line(fault: Fault) -> str | None:
    is_one_line = [len(change.before) for change in fault.changes] == [1]
    return _line(fault, *fault.submission.locate(fault.changes[0].line)) if is_one_line else None


def _change_facts(fault: Fault) -> Facts:
    old = [line.strip() for change in fault.changes for line in change.before]
    new = [line.strip() for change in fault.changes for line in change.after]
    is_move = len(old) == 1 and old == new
    was, now = (quoted(lines[0]) if len(lines) == 1 and not is_move else None for lines in (old, new))
    if len(old) == len(new) == 1 and not ((was and now) or is_move):
        was, now = _differing_parts(fault.changes[0])
    return {
        "changed": _changed_line(fault),
        "changed_any": bool(fault.changes),
        "is_state": fault.diagnosis.pattern == "stale_state",
        "lapse": explain_cause(fault.diagnosis),
        "cell_had_failed": "lapse:cell_failed" in fault.signs,
        "old": was,
        "new": now,
        "moved": quoted(old[0]) if is_move else None,
        "is_move": is_move,
        "is_insertion": not old,
        "is_deletion": not new,
    }


def _differing_parts(change: Change) -> tuple[str | None, str | None]:
    """Of a line that is too long to quote: the smallest call or expression that holds all that differs."""
    texts = ["".join(lines).strip() for lines in (change.before, change.after)]
    old, new = map(parse, texts)
    pair: tuple[ast.AST, ast.AST] | None = (old, new) if old and new else None
    while pair and (inner := _only_difference(*pair)):
        pair = inner
    if pair is None:
        return None, None
    was, now = (
        ast.get_source_segment(text, node) or ast.unparse(node)
        for text, node in zip(texts, pair, strict=True)
    )
    return quoted(was), quoted(now)


def _only_difference(old: ast.AST, new: ast.AST) -> tuple[ast.AST, ast.AST] | None:
    was, now = (list(ast.iter_child_nodes(node)) for node in (old, new))
    differing = [(a, b) for a, b in zip(was, now, strict=False) if ast.dump(a) != ast.dump(b)]
    is_alike = type(old) is type(new) and len(was) == len(now) and len(differing) == 1
    is_renamed = getattr(old, "attr", None) != getattr(new, "attr", None)
    if not is_alike or is_renamed or not ast.unparse(differing[0][0]):
        return None
    is_another_method = (
        isinstance(old, ast.Call) and differing[0][0] is old.func and not _only_difference(*differing[0])
    )
    return None if is_another_method else differing[0]


def _effect_facts(fault: Fault, runs: Comparison | None) -> Facts:
    # The two runs may be on another check than the one that crashed.
    went_through = runs and runs.old.returned is not None and not runs.old.has_failed
    outcome = fault.diagnosis.outcome
    # The student's run stopped at the first failure, and never met a later check's error.
    first = outcome.failures[0].error if outcome.failures else outcome.error
    error = None if went_through else first
    is_error = error is not None and error.kind != "AssertionError"
    facts: dict[str, str | bool | None] = dict.fromkeys(
        ("loop", "old_passes", "new_passes", "name", "old_value", "new_value", "old_result", "new_result")
    )
    # Which line meets the limit on recursion differs from one run to the next.
    line = error.line if error and error.kind != "RecursionError" else None
    facts |= {
        "is_endless": bool(error and error.kind == ENDLESS),
        "error": quoted(error.kind) if error and is_error else None,
        "error_line": _line(fault, *fault.submission.locate(line)) if line else None,
    }
    if runs is None:
        return facts
    old, new = runs.old, runs.new
    for was, now in zip(old.loops, new.loops, strict=True) if len(old.loops) == len(new.loops) else ():
        if was.count != now.count and not error:
            passes = {"old_passes": count_of(was.count, "time"), "new_passes": count_of(now.count, "time")}
            facts |= {"loop": _line(fault, *was.at), **passes}
            break
    # After a crash, all that the old run did not get to differs as a matter of course.
    at_fault = {m.at for m in old.moments if fault.submission.offset(m.at.cell) + m.at.line in fault.lines}
    made = {name for moment in old.moments if moment.at in at_fault for name in moment.changed}
    for name, texts in sorted(_differences(old, new), key=lambda found: found[0] not in made)[:1]:
        if not is_error or (name in made and _times_set(old, name) == _times_set(new, name)):
            facts |= {"name": quoted(name), "old_value": texts[0], "new_value": texts[1]}
    if old.returned is not None and new.returned is not None and is_one_call(old.call, fault):
        results = _told_apart(old.values[old.returned], new.values[new.returned])
        facts["old_result"], facts["new_result"] = results or (None, None)
    return facts


def _times_set(run: Run, name: str) -> int:
    return sum(name in moment.changed for moment in run.moments)


def _differences(old: Run, new: Run) -> Iterator[tuple[str, tuple[str, str]]]:
    """The variables that end differently, in the order in which the old run last set them."""
    was, now = old.named(old.last), new.named(new.last)
    last_set = {name: turn for turn, moment in enumerate(old.moments) for name in moment.changed}
    counters = {loop.variable for loop in old.loops}
    for name in sorted((was.keys() & now.keys()) - counters, key=lambda name: (last_set.get(name, 0), name)):
        if texts := _told_apart(was[name], now[name]):
            yield name, texts


def _told_apart(old: Value, new: Value) -> tuple[str, str] | None:
    """The two values in the first form that is short and shows their difference."""
    for was, now in zip(_forms(old), _forms(new), strict=True):
        if was and now and was != now:
            return was, now
    return None


def _forms(value: Value) -> list[str | None]:
    sketch = value.sketch
    words, text = in_words(sketch), quoted(value.text)
    is_table, start = sketch.kind == "table", value.rows[0] if value.rows else value.items[:3]
    return [
        None if sketch.is_data else text,
        words,
        f"a table with the columns {listed_names(sketch.columns)}" if is_table else text,
        f"data with {count_of(sketch.missing_in(), 'missing value')}" if sketch.missing else None,
        f"data that starts with {first}"
        if start and (first := quoted(", ".join(map(rounded, start))))
        else None,
    ]
