"""One test on the recorded run for each kind of claim.

A claim is refuted only if it is false of every value that the run shows, so that nothing true is denied.
"""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from hinttutor_ext.diagnosis.code.names import assigns, called_name
from hinttutor_ext.diagnosis.evidence.run import Passes, Value
from hinttutor_ext.exercises.outcome import ENDLESS
from hinttutor_ext.exercises.shown import count_of, in_words
from hinttutor_ext.hints.listening.observed import Observed, is_one_call
from hinttutor_ext.hints.listening.terms import Kind, Term
from hinttutor_ext.hints.prose import stem
from hinttutor_ext.hints.wording import quoted
from hinttutor_ext.notebook.text import tokens

_EMPTY = re.compile(r"\[\]|\(\)|\{\}|''|\"\"|set\(\)")
_STATED = (
    r"(?:(?:only|always|still|just) )?(?P<verb>is|was|equals|becomes|stays|has|had) "
    r"(?:(?:only|always|still|just|at) )?(?P<number>(?:- )?[\w.]+)"
    r"(?: (?P<unit>row|column|item|element|value|number)s?\b|$"
    r"|(?= (?:so|and|but|at|when|after|instead|not)\b))"
)
_READERS = re.compile(r"\b(?:read_\w+|loadtxt|genfromtxt|open)\(")


@dataclass(frozen=True)
class Finding:
    holds: bool
    fact: str
    """Names a sentence of `replies.toml`, for which `slots` has the values."""
    slots: dict[str, str | None] = field(default_factory=dict, hash=False)


def _found(holds: bool, fact: str, subject: Term | None = None, **slots: str | None) -> Finding:
    return Finding(holds, fact, {"subject": quoted(subject.text) if subject else None, **slots})


def _what(value: Value) -> str | None:
    is_short = not value.sketch.is_data and value.sketch.kind != "function"
    return (quoted(value.text) if is_short else None) or in_words(value.sketch)


def _of_values(seen: Observed, subject: Term, is_so: Callable[[Value], bool]) -> Finding | None:
    values, fact = seen.values(subject), "is" if subject.kind == "variable" else "gives"
    if match := next(filter(is_so, values), None):
        is_lasting = is_so(values[-1])
        return _found(True, fact if is_lasting else f"{fact}_once", subject, value=_what(match))
    is_repeated = subject.kind != "variable" and any((seen.visits(line) or 0) > 1 for line in subject.lines)
    fact += "_once" * is_repeated  # Of a call, the run keeps only what it gave last.
    return _found(False, fact, subject, value=_what(values[-1])) if values and seen.is_whole else None


def _result(seen: Observed, is_so: Callable[[str], object]) -> Finding | None:
    got = next(filter(is_so, seen.results), None)
    return _found(True, "result", value=quoted(got), call=quoted(seen.results[got])) if got else None


def _is_none(seen: Observed, subject: Term | None) -> Finding | None:
    if subject:
        return _of_values(seen, subject, lambda value: value.sketch.kind == "nothing")
    is_anywhere = any(value.sketch.kind == "nothing" for value in seen.values(None))
    return _result(seen, "None".__eq__) if is_anywhere else _gives_nothing(seen, None)


def _gives_nothing(seen: Observed, subject: Term | None) -> Finding | None:
    if subject:
        return _is_none(seen, subject)
    values, call = seen.run.values, quoted(seen.run.call)
    gave_none = any(m.returned is not None and values[m.returned].text == "None" for m in seen.run.moments)
    if (
        gave_none
        or seen.run.returned is None
        or "None" in seen.results
        or not (call and is_one_call(seen.run.call, seen.fault))
    ):
        return _result(seen, "None".__eq__)
    return _found(False, "result", call=call, value=_what(values[seen.run.returned]))


def _is_empty(seen: Observed, subject: Term | None) -> Finding | None:
    def is_so(value: Value) -> bool:
        return 0 in value.sketch.shape or bool(_EMPTY.fullmatch(value.text))

    values = seen.values(subject)
    if subject:
        is_a_mask = any(value.sketch.contents == ("truth values",) for value in values)
        only_starts_so = values and is_so(values[0]) and not is_so(values[-1])
        is_unclear = subject.kind == "label" or is_a_mask or only_starts_so
        return None if is_unclear else _of_values(seen, subject, is_so)
    if found := _result(seen, _EMPTY.fullmatch):
        return found
    if any(_EMPTY.search(check.call) for check in seen.fault.diagnosis.outcome.failures):
        return None
    # A run keeps no literal's value, and cannot look into an iterator.
    has_a_literal = not {"''", '""'}.isdisjoint(tokens(seen.fault.submission.code))
    if has_a_literal or any(value.text.startswith("<") for value in values):
        return None
    has_none = seen.is_whole and (seen.run.arguments or seen.run.pieces) and not any(map(is_so, values))
    return _found(False, "nothing_empty") if has_none else None


def _is_text(seen: Observed, subject: Term | None) -> Finding | None:
    if subject is None or subject.kind not in ("label", "variable"):
        return None
    if subject.kind == "variable":
        if any(value.sketch.kind == "table" or "'" in "".join(value.items) for value in seen.values(subject)):
            return None
        return _of_values(
            seen,
            subject,
            lambda value: value.sketch.type.startswith("str") or "text" in value.sketch.contents,
        )
    held = [table.contents_of(subject.text) for table in seen.tables_with(subject)]
    if not held or "other" in held or ("text" in held and len(set(held)) > 1):
        return None if "text" not in held else _found(True, "held_once", subject, value="text")
    return _found("text" in held, "holds", subject, value=held[-1])


def _has_gaps(seen: Observed, subject: Term | None) -> Finding | None:
    column = subject.text if subject and subject.kind == "label" else None
    sketches = seen.tables_with(subject) if subject and column else [v.sketch for v in seen.values(subject)]
    data = [sketch for sketch in sketches if sketch.is_data]
    if not data or not all(sketch.missing for sketch in data):
        return None
    if most := max(sketch.missing_in(column) for sketch in data):
        return _found(
            True,
            "gaps" if all(sketch.missing_in(column) for sketch in data) else "gaps_once",
            subject,
            value=count_of(most, "missing value"),
        )
    # A mark such as "?" or -999 is a gap to a student, and none to pandas.
    has_marks = any(
        "text" in sketch.contents and (not column or sketch.contents_of(column) == "text") for sketch in data
    )
    if (has_marks and subject) or seen.fault.diagnosis.pattern == "missing_values":
        return None
    return _found(False, "no_gaps" if subject else "no_gaps_at_all", subject)


def _is_unknown(seen: Observed, subject: Term | None) -> Finding | None:
    """Whether a name or a label is one that Python does not find."""
    if subject is None or not seen.run.values:
        return None
    if seen.error and re.search(rf"""['"`]{re.escape(subject.text)}['"`]""", seen.error.message):
        is_there = seen.values(subject) or seen.tables_with(subject)
        return None if is_there else _found(True, "not_found", subject)
    if subject.kind == "label":
        return _found(False, "column_is_there", subject) if seen.tables_with(subject) else None
    return _found(False, "is_known", subject) if seen.values(subject) else None


def _is_misspelt(seen: Observed, subject: Term | None) -> Finding | None:
    """A name that Python does not find may yet be spelt right."""
    is_named = subject and subject.text.lower() in seen.sentence.text.lower()
    return _if_refuted(_is_unknown(seen, subject)) if is_named else None


def _if_refuted(finding: Finding | None) -> Finding | None:
    return None if finding is None or finding.holds else finding


def _is_not_imported(seen: Observed, _: Term | None) -> Finding | None:
    if not seen.run.values or (seen.error and re.search("Name|Import|Module|Attribute", seen.error.kind)):
        return None
    return _found(False, "imports_work")


def _is_not_loaded(seen: Observed, _: Term | None) -> Finding | None:
    if seen.error and seen.error.kind == "FileNotFoundError":
        return _found(True, "no_file")
    read = next((piece for piece in seen.run.pieces if _READERS.search(piece.link or "")), None)
    return _found(False, "loaded", value=_what(seen.run.values[read.value])) if read else None


def _is_unreadable(seen: Observed, _: Term | None) -> Finding | None:
    return _if_refuted(_is_not_loaded(seen, None))


def _is_not_split(seen: Observed, _: Term | None) -> Finding | None:
    tables = [seen.run.values[p.value].sketch for p in seen.run.pieces if _READERS.search(p.link or "")]
    if not tables or not all(len(table.shape) == 2 for table in tables):
        return None
    narrowest = min(tables, key=lambda table: table.shape[1])
    return _found(narrowest.shape[1] == 1, "loaded", value=in_words(narrowest))


def _is_out_of_order(seen: Observed, _: Term | None) -> Finding | None:
    submission = seen.fault.submission
    is_replayed = bool(seen.run.values) and not (
        submission.lapses or submission.variables or submission.stale
    )
    return _found(False, "same_from_the_top") if is_replayed else None


def _is_not_kept(seen: Observed, subject: Term | None) -> Finding | None:
    listing = seen.fault.listing
    calls = [call for call in listing.find(ast.Call) if subject and called_name(call) == subject.text]
    statements = [listing.statement(call) for call in calls]
    keepers = [statement for statement in statements if isinstance(statement, ast.Assign)]
    if calls and keepers == statements:
        target = listing.of(keepers[0].targets[0])
        return _found(False, "kept", subject, value=quoted(target))
    return None


def _are_one_object(seen: Observed, subject: Term | None) -> Finding | None:
    for moment in reversed(seen.run.moments):
        named = {
            name: value for frame in moment.stack for name, value in seen.run.named(frame.variables).items()
        }
        for name, value in named.items():
            twins = [other for other in named if other != name and named[other].identity == value.identity]
            if subject and name == subject.text and value.identity is not None and twins:
                return _found(True, "one_object", subject, value=quoted(twins[0]))
    return None


def _have_other_lengths(seen: Observed, _: Term | None) -> Finding | None:
    named = dict.fromkeys(m.term for m in seen.sentence.mentions if m.is_exact and m.term.kind == "variable")
    sized = [
        (term, values[-1].sketch)
        for term in named
        if (values := seen.values(term)) and values[-1].sketch.shape
    ]
    if len(sized) != 2:
        return None
    (one, first), (other, second) = sized
    slots = {"value": in_words(first), "other": quoted(other.text), "other_value": in_words(second)}
    is_unclear = first.rows == second.rows and first.shape != second.shape
    return None if is_unclear else _found(first.shape != second.shape, "both", one, **slots)


def _has_the_value(seen: Observed, subject: Term | None) -> Finding | None:
    """Tests such as "total is 0" and "it has 3 columns"."""
    stated = subject and re.search(
        rf"(?<!\S){re.escape(subject.text.lower())} {_STATED}", " ".join(seen.sentence.prose.words)
    )
    if not (subject and stated):
        return None
    number, unit = stem(stated["number"]).replace(" ", ""), stated["unit"]
    if not re.fullmatch(r"-?[\d.]+", number) or (stated["verb"] in ("has", "had") and not unit):
        return None

    def is_so(value: Value) -> bool:
        if unit:
            return float(number) in (value.sketch.shape[1:2] if unit == "column" else value.sketch.shape[:1])
        return bool(re.fullmatch(r"-?\d+(?:\.\d+)?", value.text)) and round(
            float(value.text), len(number.partition(".")[2])
        ) == float(number)

    is_comparable = all(bool(value.sketch.shape) == bool(unit) for value in seen.values(subject))
    return _of_values(seen, subject, is_so) if is_comparable else None


def _divides_by_zero(seen: Observed, _: Term | None) -> Finding | None:
    if seen.error and seen.error.kind == "ZeroDivisionError":
        return _found(True, "divides_by_zero")
    return None


def _is_not_fitted(seen: Observed, _: Term | None) -> Finding | None:
    is_fitted = any((piece.link or "").startswith(".fit") for piece in seen.run.pieces)
    return _found(False, "fitted") if is_fitted and "NotFitted" not in repr(seen.error) else None


def _does_not_work(seen: Observed, subject: Term | None) -> Finding | None:
    """Where nothing crashes, "does not work" may well mean that the result is wrong."""
    if not (subject and seen.error and seen.fault.diagnosis.is_a_crash and seen.pieces(subject)):
        return None
    line, finished = seen.error.line, {piece.at for piece in seen.pieces(subject)}
    if line and line in subject.lines and seen.at(line) not in finished:
        return None
    return _found(False, "gets_through", subject)


def _is_endless(seen: Observed, _: Term | None) -> Finding | None:
    outcome = seen.fault.diagnosis.outcome
    errors = [outcome.error, *(check.error for check in outcome.failures)]
    if any(error and error.kind in (ENDLESS, "RecursionError") for error in errors):
        return _found(True, "endless")
    return _found(False, "ends") if outcome.failed and not seen.run.was_stopped else None


def _passes_found(holds: bool, passes: Passes) -> Finding:
    return _found(holds, "passes", value=count_of(passes.count, "time"))


def _compare_passes(seen: Observed, loop: Term | None, sign: int) -> Finding | None:
    """Whether the loop makes more passes than it should, or with a negative sign fewer."""
    own = seen.passes(loop) if loop else None
    other = seen.passes(loop, seen.fault.mended_run) if loop and seen.fault.mended_run else None
    if own is None or other is None or seen.error or seen.run.was_stopped:
        return None
    return _passes_found((own.count - other.count) * sign > 0, own)


def _goes_through_all(seen: Observed, loop: Term) -> bool:
    """Whether the loop is over a whole collection, or over all its positions, which it leaves as it is."""
    statement = seen.fault.listing.statement_at(min(loop.lines))
    if not isinstance(statement, ast.For):
        return False
    over = ast.unparse(statement.iter)
    whole = re.fullmatch(
        r"(\w+)(?:\.(?:items|split)\(\))?|enumerate\((\w+)\)|range\((?:0, )?len\((\w+)\)\)", over
    )
    name = next(filter(None, whole.groups())) if whole else ""
    return len({value.text for value in seen.values(Term("variable", name, loop.lines))}) == 1


def _too_few_passes(seen: Observed, loop: Term | None) -> Finding | None:
    passes = seen.passes(loop) if loop else None
    if loop and passes and passes.ran_out and passes.count and _goes_through_all(seen, loop):
        return _found(False, "reaches_the_last")
    finding = _compare_passes(seen, loop, -1)
    # A loop that is left early does skip items, even where it should.
    return finding if finding and (finding.holds or (passes and passes.ran_out)) else None


def _too_many_passes(seen: Observed, loop: Term | None) -> Finding | None:
    return _compare_passes(seen, loop, 1)


def _skips_the_first(seen: Observed, loop: Term | None) -> Finding | None:
    passes = seen.passes(loop) if loop else None
    if loop and passes and passes.count and _goes_through_all(seen, loop):
        return _found(False, "starts_at_the_first")
    return None


def _makes_one_pass(seen: Observed, loop: Term | None) -> Finding | None:
    passes = seen.passes(loop) if loop else None
    return _passes_found(passes.count == 1, passes) if passes and passes.count else None


def _is_reset(seen: Observed, subject: Term | None) -> Finding | None:
    if subject is None or not seen.values(subject):
        return None
    listing = seen.fault.listing
    setters = [statement for statement in listing.find(ast.Assign) if subject.text in assigns(statement)]
    is_in_a_loop = any(map(listing.loops, setters))
    is_set_once = sum(seen.visits(statement.lineno) or 0 for statement in setters) == 1
    return _found(False, "set_once", subject) if is_set_once and not is_in_a_loop else None


def _never_changes(seen: Observed, subject: Term | None) -> Finding | None:
    values = seen.values(subject) if subject and seen.run.moments else []
    if not values or any(value.sketch.is_data for value in values):
        return None
    if len({value.text for value in values}) == 1:
        return (
            _found(True, "stays", subject, value=_what(values[0]))
            if not seen.run.is_cut or seen.run.was_stopped
            else None
        )
    changed = next(value for value in values if value.text != values[0].text)
    return _found(False, "changes", subject, value=_what(values[0]), other=_what(changed))


def _is_never_reached(seen: Observed, subject: Term | None) -> Finding | None:
    if subject is None or len(subject.lines) > 1:
        return None
    statement = seen.fault.listing.statement_at(min(subject.lines))
    if statement is None:
        return None
    line = statement.lineno
    if subject.text in ("if", "elif", "for", "while") and isinstance(statement, ast.If | ast.For | ast.While):
        line = statement.body[0].lineno
    if (visits := seen.visits(line)) is None:
        return None
    return _found(not visits, "runs" if visits else "never_runs", value=count_of(visits, "time"))


def _is_always_true(seen: Observed, subject: Term | None) -> Finding | None:
    places = {seen.at(line) for line in subject.lines} if subject else set()
    choices = {
        moment.chose for moment in seen.run.moments if moment.at in places and moment.chose is not None
    }
    if len(places) != 1 or not choices:
        return None
    return _found(False not in choices, "is_false" if False in choices else "is_true")


@dataclass(frozen=True)
class Test:
    check: Callable[[Observed, Term | None], Finding | None]
    subjects: tuple[Kind, ...] = ()
    """The kinds of term that the claim can be about."""


_VALUES: tuple[Kind, ...] = ("variable", "label", "call", "function")
TESTS = {
    "none": Test(_is_none, ("variable", "call", "function")),
    "returns": Test(_gives_nothing, ("function",)),
    "empty": Test(_is_empty, _VALUES),
    "text": Test(_is_text, ("variable", "label")),
    "gaps": Test(_has_gaps, ("variable", "label", "call")),
    "known": Test(_is_unknown, _VALUES),
    "spelt": Test(_is_misspelt, _VALUES),
    "readable": Test(_is_unreadable),
    "imported": Test(_is_not_imported),
    "loaded": Test(_is_not_loaded),
    "split": Test(_is_not_split),
    "state": Test(_is_out_of_order),
    "kept": Test(_is_not_kept, ("call", "function")),
    "shared": Test(_are_one_object, ("variable",)),
    "lengths": Test(_have_other_lengths),
    "zero_division": Test(_divides_by_zero),
    "value": Test(_has_the_value, ("variable",)),
    "fitted": Test(_is_not_fitted),
    "works": Test(_does_not_work, ("call",)),
    "endless": Test(_is_endless),
    "too_few_passes": Test(_too_few_passes, ("loop",)),
    "too_many_passes": Test(_too_many_passes, ("loop",)),
    "skips_first": Test(_skips_the_first, ("loop",)),
    "one_pass": Test(_makes_one_pass, ("loop",)),
    "reset": Test(_is_reset, ("variable",)),
    "unchanging": Test(_never_changes, ("variable",)),
    "reached": Test(_is_never_reached, ("keyword", "loop")),
    "always_true": Test(_is_always_true, ("keyword",)),
}
