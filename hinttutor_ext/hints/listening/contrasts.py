"""Names how a failing run differs from the mended one, as signs for `language/ideas.toml`."""

import re
from collections.abc import Callable, Iterator

from hinttutor_ext.diagnosis.evidence.run import Run, Value
from hinttutor_ext.diagnosis.records import Diagnosis

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_USED_AS_ANOTHER_TYPE = re.compile(r"'(?:numpy\.ndarray|Series)' object has no attribute|^Series\.\w+\(\) ")
_BETWEEN_NUMBERS: dict[str, Callable[[float, float], bool]] = {
    "too_high": lambda own, other: own > other,
    "too_low": lambda own, other: own < other,
    "one_off": lambda own, other: abs(own - other) == 1,
    "other_sign": lambda own, other: own == -other,
    "whole": lambda own, other: own == other // 1 != other,
}


def signs_of_runs(run: Run | None, mended: Run | None, diagnosis: Diagnosis) -> Iterator[str]:
    found = set(_signs_of_the_failure(diagnosis))
    if run and mended:
        own, other = run.named(run.last), mended.named(mended.last)
        pairs = [(own[name], other[name]) for name in own.keys() & other.keys()]
        if run.returned is not None and mended.returned is not None:
            pairs.append((run.values[run.returned], mended.values[mended.returned]))
        for pair in pairs:
            found.update(_signs_of_values(*pair), _signs_of_numbers(*pair), _signs_of_items(*pair))
        found.update(_signs_of_paths(run, mended, has_crashed=bool(diagnosis.outcome.first_error)))
    return (f"run:{sign}" for sign in found)


def _signs_of_the_failure(diagnosis: Diagnosis) -> Iterator[str]:
    error, data = diagnosis.outcome.first_error, diagnosis.evidence.data
    if error and error.kind == "IndexError":
        yield "past_the_end"
    if error and "NoneType" in error.message:
        yield "none"
    if error and re.search(r"'(?:builtin_function_or_)?(?:method|function|type)'", error.message):
        yield "uncalled_function"
    if error and "'tuple' object has no attribute" in error.message:
        yield "tuple"
    if error and _USED_AS_ANOTHER_TYPE.search(error.message):
        yield "other_type"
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


def _signs_of_numbers(own: Value, other: Value) -> Iterator[str]:
    """What holds of each number that differs, in two numbers or two collections of one length."""
    texts = zip(own.items or [own.text], other.items or [other.text], strict=False)
    pairs = [
        (float(a), float(b)) for a, b in texts if a != b and _NUMBER.fullmatch(a) and _NUMBER.fullmatch(b)
    ]
    if pairs and own.sketch.shape == other.sketch.shape:
        yield from (sign for sign, holds in _BETWEEN_NUMBERS.items() if all(holds(*pair) for pair in pairs))


def _signs_of_items(own: Value, other: Value) -> Iterator[str]:
    was, now = (_items(value) for value in (own, other))
    if not was or not now or was == now or own.sketch.type != other.sketch.type:
        return
    is_text = own.sketch.type == "str"
    whether = {
        "fewer_items": not is_text and (own.sketch.rows or 0) < (other.sketch.rows or 0),
        "more_items": not is_text and (own.sketch.rows or 0) > (other.sketch.rows or 0),
        "lacks_the_last": was == now[:-1],
        "lacks_the_first": was == now[1:],
        "only_the_first": was == now[:1],
        "only_the_last": was == now[-1:],
        "one_more": was[:-1] == now,
        "reversed": was == now[::-1],
        "reordered": sorted(was) == sorted(now),
        "all_alike": len(was) > len(set(was)) == 1 < len(set(now)),
        "repeated": not is_text and len(was) > len(now) and set(was) == set(now),
        "recased": "".join(was).lower() == "".join(now).lower(),
    }
    yield from (sign for sign, is_so in whether.items() if is_so)


def _items(value: Value) -> tuple[str, ...]:
    """The characters of a text, the keys of a dict, or the first items of anything else."""
    return tuple(value.text[1:-1]) if value.sketch.type == "str" else value.keys or value.items


def _signs_of_paths(run: Run, mended: Run, *, has_crashed: bool) -> Iterator[str]:
    if has_crashed or len(run.loops) != len(mended.loops):
        return
    for own, other in zip(run.loops, mended.loops, strict=True):
        if own.count != other.count:
            yield "fewer_passes" if own.count < other.count else "more_passes"
            yield from ["one_pass"] * (own.count == 1 < other.count)
            break  # The loops inside it and after it then differ as a matter of course.
    choices = [{(m.code, m.chose) for m in r.moments if m.chose is not None} for r in (run, mended)]
    for side, sign in ((True, "unreached"), (False, "always_true")):
        if sum(chose is side for _, chose in choices[0]) < sum(chose is side for _, chose in choices[1]):
            yield sign
