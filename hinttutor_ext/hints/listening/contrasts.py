"""Names how a failing run differs from the mended one, as signs for `language/ideas.toml`."""

import re
from collections.abc import Iterator

from hinttutor_ext.diagnosis.evidence.run import Run, Value
from hinttutor_ext.diagnosis.records import Diagnosis


def signs_of_runs(run: Run | None, mended: Run | None, diagnosis: Diagnosis) -> Iterator[str]:
    found = set(_signs_of_the_failure(diagnosis))
    if run and mended:
        own, other = run.named(run.last), mended.named(mended.last)
        pairs = [(own[name], other[name]) for name in own.keys() & other.keys()]
        if run.returned is not None and mended.returned is not None:
            pairs.append((run.values[run.returned], mended.values[mended.returned]))
        found.update(sign for pair in pairs for sign in _signs_of_values(*pair))
        found.update(_signs_of_paths(run, mended, has_crashed=bool(diagnosis.outcome.first_error)))
    return (f"run:{sign}" for sign in found)


def _signs_of_the_failure(diagnosis: Diagnosis) -> Iterator[str]:
    error, data = diagnosis.outcome.first_error, diagnosis.evidence.data
    if error and error.kind == "IndexError":
        yield "past_the_end"
    if error and "NoneType" in error.message:
        yield "none"
    if not (data and data.sought):
        return
    for _, sketch in data.used:
        if sketch.kind == "table" and len(sketch.columns) == 1 and re.search(r"[,;\t|]", sketch.columns[0]):
            yield "one_column"
        if any(name != name.strip() == data.sought for name in sketch.columns):
            yield "spaced"


def _signs_of_values(own: Value, other: Value) -> Iterator[str]:
    was, now = own.sketch, other.sketch
    if was.kind == "nothing" and now.kind != "nothing":
        yield "none"
    elif was.type != now.type and (was.shape or now.shape):
        yield "other_type"
    if was.is_data and now.is_data and len(was.shape) != len(now.shape):
        yield "dimensions"
    if was.rows == 0 and now.rows:
        yield "empty"
    if was.kind == now.kind == "table" and was.rows != now.rows:
        yield "more_rows" if (was.rows or 0) > (now.rows or 0) else "fewer_rows"
    if was.type == "str" != now.type or (
        was.columns == now.columns and was.contents.count("text") > now.contents.count("text")
    ):
        yield "text"
    if was.missing_in() and not now.missing_in() and was.shape == now.shape:
        yield "gaps"
    if (was.contents, now.contents) == (("whole numbers",), ("numbers",)) and was.kind == "array":
        yield "whole"


def _signs_of_paths(run: Run, mended: Run, *, has_crashed: bool) -> Iterator[str]:
    if has_crashed or len(run.loops) != len(mended.loops):
        return
    for own, other in zip(run.loops, mended.loops, strict=True):
        if own.count != other.count:
            yield "fewer_passes" if own.count < other.count else "more_passes"
        if own.count == 1 < other.count:
            yield "one_pass"
    choices = [{(m.code, m.chose) for m in r.moments if m.chose is not None} for r in (run, mended)]
    for side, sign in ((True, "unreached"), (False, "always_true")):
        if sum(chose is side for _, chose in choices[0]) < sum(chose is side for _, chose in choices[1]):
            yield sign
