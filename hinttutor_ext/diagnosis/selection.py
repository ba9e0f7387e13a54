"""The one selection: of all that was put forward, the pattern and line that the student is told about."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hinttutor_ext.diagnosis.code.flow import final_statements
from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.code.names import defined_functions, self_calls
from hinttutor_ext.diagnosis.findings import Finding
from hinttutor_ext.diagnosis.inspection import apply_rules
from hinttutor_ext.diagnosis.library import symptom_patterns
from hinttutor_ext.diagnosis.records import SURE
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.diagnosis.trail.slips import SEEN_ON_THE_TRAIL
from hinttutor_ext.exercises.outcome import ENDLESS, Outcome, Raised

_EMPTY_ARGUMENT = re.compile(r"""[(,]\s*(\[\]|\(\)|\{\}|''|""|set\(\))\s*[,)]""")
_NOT_REACHED = 0.4
_NEAR_THE_ERROR = 0.1
_BESIDE_A_CRASH = 0.5
_TELLING = 0.9
_RETHINK = 0.47
_NEVER_ENDING = ("endless_loop", "base_case")
_SIGNS_OF_NEVER_ENDING = (ENDLESS, "RecursionError", "MemoryError")

_SYMPTOMS = (
    (ENDLESS, "", "endless_loop", 0.5),
    ("MemoryError", "", "endless_loop", 0.5),
    ("RecursionError", "", "base_case", 0.6),
    ("NameError", "", "wrong_name", 0.75),
    ("ImportError|ModuleNotFoundError", "", "missing_import", 0.75),
    ("UnboundLocalError", "", "initial_value", 0.5),
    ("TypeError|AttributeError", "coroutine", "missing_await", 0.6),
    ("TypeError|AttributeError", "NoneType", "missing_return", 0.35),
    ("TypeError|AttributeError", "'(builtin_function_or_)?method'|'function'", "missing_call", 0.6),
    ("TypeError", "indices must be", "index_vs_element", 0.55),
    ("TypeError", "positional argument|keyword argument|expected .*argument|takes ", "wrong_arguments", 0.6),
    ("TypeError|AttributeError", "", "type_mismatch", 0.52),
    ("ValueError", "invalid literal|could not convert|unpack", "type_mismatch", 0.5),
    ("ValueError|IndexError", "empty", "empty_input", 0.35),
    ("ValueError", "truth value", "boolean_logic", 0.6),
    ("IndexError", "", "off_by_one", 0.35),
    ("KeyError", "", "missing_key", 0.5),
    ("FileNotFoundError", "", "missing_file", 0.7),
    ("ZeroDivisionError", "", "missing_case", 0.4),
)
_DATA_SYMPTOMS = (
    ("KeyError", "", "wrong_label", 0.55),
    ("AttributeError", "has no attribute", "wrong_name", 0.5),
    ("ValueError", "could not convert|invalid literal", "wrong_dtype", 0.55),
    ("ValueError", "unpack|length|shape|size", "shape_mismatch", 0.5),
)


def select(
    listing: Listing,
    outcome: Outcome,
    found: Sequence[Suspect] = (),
    reached: set[int] | None = None,
    slips: list[Finding] | None = None,
) -> Suspect:
    """The suspect with the most weight. A cause in the code beats a symptom in the error text.

    `found` holds the search's fix or lead, and the trail's cause. `reached` holds the lines that failing
    checks ran, if it ran. `slips` are those on the trail, and None unless this is data work.
    """
    suspects = [*found, *_from_rules(listing, outcome, reached, slips)]
    error = outcome.first_error
    likeliest = max(found, key=lambda suspect: suspect.weight).line if found else None
    last_seen = (error and error.line) or likeliest or _last_result_line(listing, outcome, reached)
    if error:
        suspects.append(suspect_from(error, last_seen, on_data=slips is not None))
    is_far_off = reached is not None and 2 * len(outcome.failures) > len(outcome.checks) > 1
    pattern, weight = ("wrong_approach", _RETHINK) if is_far_off else ("unclassified", 0.2)
    suspects.append(Suspect(pattern, last_seen, "guess", weight))
    chosen = max(suspects, key=lambda suspect: suspect.weight)
    if error and chosen.basis == "rule" and chosen.weight < _TELLING and chosen in found[:1]:
        # Many edits stop a crash. Unless this one is plainly right, the error says more of the kind.
        chosen = replace(chosen, pattern=next(symptom_patterns(error.kind, error.message), chosen.pattern))
    if chosen.basis not in SURE and _only_empty_inputs_fail(outcome):
        return replace(chosen, pattern=empty_case_pattern(listing, chosen.line))
    return chosen


def is_empty_call(call: str) -> bool:
    return bool(_EMPTY_ARGUMENT.search(call))


def empty_case_pattern(listing: Listing, line: int) -> str:
    statement = listing.statement_at(line)
    function = listing.function(statement) if statement else None
    return "base_case" if function and self_calls(function) else "empty_input"


def _only_empty_inputs_fail(outcome: Outcome) -> bool:
    return 0 < len(outcome.failures) < len(outcome.checks) and all(
        is_empty_call(c.call) for c in outcome.failures
    )


def _from_rules(
    listing: Listing, outcome: Outcome, reached: set[int] | None, slips: list[Finding] | None
) -> Iterator[Suspect]:
    error = outcome.first_error
    meets_none = error is not None and "NoneType" in error.message
    gives_none = meets_none or any(check.got == "None" for check in outcome.failures[:1])
    findings = [f for f in apply_rules(listing) if slips is None or f.pattern not in SEEN_ON_THE_TRAIL]
    for finding in findings + (slips or []):
        node, weight = finding.node, finding.certainty
        if error and slips is not None:
            weight *= _BESIDE_A_CRASH if finding.certainty < _TELLING else 1
        if finding.pattern in ("missing_return", "print_for_return"):
            weight = weight + 0.25 if gives_none else weight / 3
        if finding.pattern in _NEVER_ENDING and not (error and error.kind in _SIGNS_OF_NEVER_ENDING):
            weight /= 2
        if reached is not None and listing.statement(node).lineno not in reached:
            weight *= _NOT_REACHED
        if error and error.line and (statement := listing.statement_at(error.line)):
            weight += _NEAR_THE_ERROR if listing.scope(statement) is listing.scope(node) else -_NEAR_THE_ERROR
        expression = listing.of(node) if isinstance(node, ast.expr) else None
        yield Suspect(finding.pattern, node.lineno, "rule", min(weight, 0.95), expression, finding.variable)


def _last_result_line(listing: Listing, outcome: Outcome, reached: set[int] | None) -> int:
    """With nothing better to go on: where the answer that the failing check saw was made."""
    names = set(re.findall(r"\w+", " ".join(check.call for check in outcome.failures[:1])))
    functions = [function for name, function in defined_functions(listing).items() if name in names]
    endings = [statement for function in functions for statement in final_statements(function.body)]
    endings = [ending for ending in endings if reached is None or ending.lineno in reached] or endings
    assigned = [use for use in listing.find(ast.Name) if isinstance(use.ctx, ast.Store) and use.id in names]
    editable = listing.editable(listing.tree.body)
    return next((nodes[-1].lineno for nodes in (endings, assigned, editable, listing.tree.body) if nodes), 1)


def suspect_from(error: Raised, line: int, *, on_data: bool = False) -> Suspect:
    quoted = re.match(r"(?:name|cannot access local variable) '(\w+)'", error.message)
    name = quoted[1] if quoted else None
    if error.line is None and "truth value of" in error.message:  # The check's own `==`, on an array.
        return Suspect("unclassified", line, "guess", 0.25)
    for pattern in symptom_patterns(error.kind, error.message):
        return Suspect(pattern, line, "rule", 0.6)
    for kinds, wording, pattern, weight in (_DATA_SYMPTOMS if on_data else ()) + _SYMPTOMS:
        if re.fullmatch(kinds, error.kind) and re.search(wording, error.message):
            return Suspect(pattern, line, "rule" if weight >= 0.5 else "guess", weight, name, name)
    return Suspect("unclassified", line, "guess", 0.25)
