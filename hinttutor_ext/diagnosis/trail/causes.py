"""What the trail puts forward as the cause of a failure."""

import ast
import re
from collections.abc import Callable
from functools import partial

from hinttutor_ext.diagnosis.library import gathered, meaning_of
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.diagnosis.trail import lookups, losses, misfits, wrong_types
from hinttutor_ext.diagnosis.trail.crash import Crash, checked, is_data
from hinttutor_ext.diagnosis.trail.lineage import Lineage, Link
from hinttutor_ext.diagnosis.trail.unset_names import unset_name
from hinttutor_ext.exercises.readings import Reading
from hinttutor_ext.exercises.sketches import sketch

_EXPLANATIONS = (
    misfits.failed_import,
    unset_name,
    misfits.missing_file,
    misfits.nothing,
    misfits.stray_comma,
    wrong_types.overwritten,
    misfits.not_called,
    misfits.not_callable,
    misfits.unfit_call,
    misfits.unreadable_file,
    misfits.many_truths,
    misfits.unfit_format,
    lookups.two_keys,
    losses.columns_for_rows,
    losses.missing_column,
    losses.no_rows,
    lookups.past_the_end,
    lookups.value_for_label,
    losses.missing_label,
    wrong_types.other_container,
    wrong_types.whole_column,
    misfits.missing_attribute,
    wrong_types.no_such_method,
    losses.missing_values,
    losses.text_for_numbers,
    lookups.missing_key,
    lookups.unsplit,
    lookups.item_for_position,
    lookups.keys_for_pairs,
    lookups.no_room,
    wrong_types.unchangeable,
    wrong_types.pair,
    wrong_types.column_names,
    wrong_types.nested,
    lookups.used_up,
    wrong_types.fraction,
    wrong_types.caret,
    wrong_types.number_as_text,
    wrong_types.number_in_a_text,
    losses.unequal_lengths,
    losses.too_few_items,
    losses.too_few_places,
    misfits.refused_text,
)
"""The first that applies is taken: an empty table explains a missing label, and not the reverse."""

_COUNTS_ROWS = re.compile(r"len\(\w+\)|\w+\.(num_rows|shape(\[0\])?)")


def cause_on(lineage: Lineage) -> Suspect | None:
    if crash := Crash.of(lineage):
        return next(gathered((partial(_suspects, explain) for explain in _EXPLANATIONS), crash), None)
    reading = lineage.trail.verdict.failed_reading
    answers = checked(lineage) if lineage.trail.is_data_work else []
    return _behind_a_wrong_answer(lineage, reading, answers[0]) if reading and answers else None


def _suspects(explain: Callable[[Crash], Suspect | None], crash: Crash) -> list[Suspect]:
    return [suspect] if (suspect := explain(crash)) else []


def _behind_a_wrong_answer(lineage: Lineage, reading: Reading, answer: Link) -> Suspect:
    """The step that gave the answer its wrong number of rows, or else the one that made it."""
    got, expected = sketch(reading.got), sketch(reading.expected)
    if _COUNTS_ROWS.fullmatch(reading.call):
        has_other_rows = got.type != "tuple" or reading.got[:1] != reading.expected[:1]  # type: ignore[index]
    else:
        has_other_rows = got.is_data and expected.rows not in (None, got.rows)
    if has_other_rows and is_data(answer) and (step := lineage.step_to_its_rows(answer)):
        is_a_filter = isinstance(step.node, ast.Subscript)
        pattern = meaning_of(step.node) or ("row_filter" if is_a_filter else "shape_mismatch")
        return Suspect(pattern, step.line, "guess", 0.5)
    return Suspect(
        "unclassified", lineage.unnamed(lineage.worked_out(answer, reading.call)).line, "guess", 0.3
    )
