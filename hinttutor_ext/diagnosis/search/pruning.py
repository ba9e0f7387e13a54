"""Takes out of a compound fix the changes that it passes without."""

from collections.abc import Callable

from hinttutor_ext.diagnosis.changes import changes_between


def prune(original: str, fixed: str, is_fix: Callable[[str], bool]) -> str:
    # Seen from the fixed side, each change says how to go back.
    ways_back = changes_between(fixed, original)
    for change in ways_back[::-1] if len(ways_back) > 1 else ():
        lines = fixed.split("\n")
        start, end = change.line - 1, change.line - 1 + len(change.before)
        if [line.rstrip() for line in lines[start:end]] == list(change.before):
            shorter = "\n".join([*lines[:start], *change.after, *lines[end:]])
            fixed = shorter if is_fix(shorter) else fixed
    return fixed
