"""What kind of edit a change is, and which tokens it works with."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hinttutor_ext.diagnosis.changes import Change
from hinttutor_ext.hints.lexicon import EditWords, edit_words
from hinttutor_ext.notebook.text import tokens

MAX_EDIT_TOKENS = 300
"""A longer change is a rewrite, and comparing it token by token would take quadratic time."""

PUNCTUATION = frozenset("()]{}.,:;")

_TOKEN_SWAPS = {
    "inclusive": {("<", "<="), (">", ">=")},
    "strict": {("<=", "<"), (">=", ">")},
    "connective": {("and", "or"), ("or", "and"), ("any", "all"), ("all", "any")},
    "flipped": {
        pair
        for one, other in (
            *((low, high) for low in ("<", "<=") for high in (">", ">=")),
            ("==", "!="),
            ("True", "False"),
            ("not", ""),
        )
        for pair in ((one, other), (other, one))
    },
}


@dataclass(frozen=True)
class EditKinds:
    kinds: frozenset[str]
    """Keys of `language/edits.toml`."""
    added: frozenset[str]
    removed: frozenset[str]

    @property
    def words(self) -> list[EditWords]:
        return [edit_words()[kind] for kind in sorted(self.kinds)]


def read_edit(changes: Iterable[Change]) -> EditKinds:
    """The kinds of edit in one fix. A line taken from here and put there reads as a move."""
    changes = tuple(filter(is_small, changes))
    before = [line for change in changes for line in change.before]
    after = [line for change in changes for line in change.after]
    replacements = [pair for change in changes for pair in change.replacements]
    if before and Counter(tokens("\n".join(before))) == Counter(tokens("\n".join(after))):
        is_moved = sorted(map(tokens, before)) == sorted(map(tokens, after))
        kinds = {"swapped"} if not is_moved else {"moved", "swapped"} if replacements else {"moved"}
        kinds.update(kind for old, new in replacements for kind in _kinds_of(old, new) if kind == "flipped")
        operands = frozenset(token for old, _ in replacements for token in old) - PUNCTUATION
        return EditKinds(frozenset(kinds), frozenset() if is_moved else operands, operands)
    kinds = {kind for old, new in replacements for kind in _kinds_of(old, new)}
    if len(after) > len(before):
        kinds.add("inserted")
    return EditKinds(
        frozenset(kinds),
        frozenset(token for _, new in replacements for token in new) - PUNCTUATION,
        frozenset(token for old, _ in replacements for token in old) - PUNCTUATION,
    )


def is_small(change: Change) -> bool:
    return len(tokens("\n".join(change.before + change.after))) <= MAX_EDIT_TOKENS


def _kinds_of(old: list[str], new: list[str]) -> Iterator[str]:
    was, now = " ".join(old), " ".join(new)
    yield from (kind for kind, pairs in _TOKEN_SWAPS.items() if (was, now) in pairs)
    if _is_shift(was, now):
        yield "shifted"
    if not new:
        yield "deleted"
    if not old and {"if", "elif", "else", "or", "try"} & set(new):
        yield "new_case"
    if was.isidentifier() and now.isidentifier():
        yield "renamed"
    if was != now and was.strip("'\"") == now.strip("'\""):
        yield "quoted"
    if set(old + new) <= {"(", ")"}:
        yield "grouped"


def _is_shift(was: str, now: str) -> bool:
    if was.isdecimal() and now.isdecimal():
        return abs(float(was) - float(now)) == 1
    return any((step in f" {was} ") != (step in f" {now} ") for step in (" + 1 ", " - 1 ", " 1 + ", " 1 - "))
