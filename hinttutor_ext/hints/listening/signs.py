"""Names what kind of change mended a bug. `language/ideas.toml` says which ideas each kind bears out."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from keyword import iskeyword
from pathlib import PurePosixPath
from typing import NamedTuple

from hinttutor_ext.diagnosis.changes import Change
from hinttutor_ext.hints.edits import is_small, read_edit
from hinttutor_ext.notebook.text import tokens

_ALIKE = 0.7
"""Two words that share this much are one word, spelt in two ways."""
_ARITHMETIC = frozenset(("+", "-", "*", "/", "//", "%", "**", "^", "@", "+=", "-=", "*=", "/="))
_STATISTICS = frozenset(
    ("sum", "mean", "median", "mode", "count", "size", "len", "nunique", "max", "min", "std", "var")
)  # fmt: skip
_BRACKETS = frozenset("()[]{}")
_BARE_CALL = re.compile(r"\s*[\w.]+(?:\[[^=]*?\])*[\w.]*\(")
_SETS_A_CONSTANT = re.compile(r"""\s*[\w.\[\]'"]+ ?= ?(?:-?[\d.]+|\[\]|''|""|None|True|False)\s*(?:#.*)?""")
_BRANCH = re.compile(r"\s*(?:el)?if\b")


class _Edit(NamedTuple):
    """A run of tokens and what replaces it, between two tokens that stay."""

    before: str
    old: list[str]
    new: list[str]
    following: str


def signs_of_changes(changes: tuple[Change, ...]) -> Iterator[str]:
    changes = tuple(filter(is_small, changes))
    yield from (f"edit:{kind}" for kind in _kinds_of_all(changes))
    old = Counter(token for change in changes for token in _tokens(change.before))
    new = Counter(token for change in changes for token in _tokens(change.after))
    taken, put = set(old - new), set(new - old)
    yield from (f"swap:{was}>{now}" for was in taken for now in put)
    for change in changes:
        if _keeps_a_result(change):  # A call whose result went nowhere might as well have been missing.
            put.update(re.findall(r"(\w+)\(", "".join(change.before)))
        was, now = (dict(re.findall(r"(\w+)=([^,()]+)", "".join(c))) for c in (change.before, change.after))
        yield from (f"token:~{option}" for option, value in was.items() if now.get(option) != value)
    for mark, changed in (("-", taken), ("+", put), ("~", taken | put)):
        yield from (f"token:{mark}{token}" for token in changed)


def _tokens(lines: tuple[str, ...]) -> list[str]:
    return [token.replace('"', "'") for token in tokens("\n".join(lines))]


def _kinds_of_all(changes: tuple[Change, ...]) -> set[str]:
    kinds = set(read_edit(changes).kinds) - {"grouped"}
    touched = [line for change in changes for line in change.before]
    if {"moved", "swapped"} & kinds and sum(map(bool, map(_BRANCH.match, touched))) > ("moved" not in kinds):
        kinds.add("reordered_branches")
    if "moved" not in kinds:
        return kinds.union(*map(_kinds_of_change, changes))
    if deeper := sum(_indentation(change.after) - _indentation(change.before) for change in changes):
        kinds.add("moved_in" if deeper > 0 else "moved_out")
    is_an_answer = all(re.fullmatch(r"\s*return (?:True|False)", line) for line in touched)
    return kinds - {"swapped"} | ({"flipped"} if is_an_answer and "swapped" in kinds else set())


def _indentation(lines: tuple[str, ...]) -> int:
    return sum(len(line) - len(line.lstrip()) for line in lines)


def _keeps_a_result(change: Change) -> bool:
    was, now = (sum(bool(_BARE_CALL.match(line)) for line in c) for c in (change.before, change.after))
    return now < was and _tokens(change.after).count("=") > _tokens(change.before).count("=")


def _kinds_of_change(change: Change) -> set[str]:
    old, new = _tokens(change.before), _tokens(change.after)
    edits = [
        _Edit("".join(old[max(i - 1, 0) : i]), old[i:j], new[k:m], "".join(old[j : j + 1]))
        for tag, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        if tag != "equal"
    ]
    taken, put = [t for edit in edits for t in edit.old], [t for edit in edits for t in edit.new]
    if "import" in old + new:
        return {"import", "respelt"} if taken and put else {"import"}
    was, now = (code[: code.index("=")] if "=" in code else [] for code in (old, new))
    whether = {
        "only_deleted": not put,
        "only_added": not taken and not _BRACKETS.issuperset(put),
        "comma": put == [","],
        "slash": "'/'" in put,
        "rebracketed": taken and put and _BRACKETS.issuperset(taken + put) and set(taken) != set(put),
        "kept": _keeps_a_result(change),
        "other_start": len(change.before) == 1 and _SETS_A_CONSTANT.fullmatch(change.before[0]),
        "new_reset": not taken and any(map(_SETS_A_CONSTANT.fullmatch, change.after)),
        "other_targets": was and now and was != now and "," in was + now and _BRACKETS.isdisjoint(was + now),
    }
    kinds = {kind for kind, is_so in whether.items() if is_so} | (read_edit([change]).kinds - {"grouped"})
    return kinds.union(_kinds_of_bounds("".join(old), "".join(new)), *map(_kinds_of_edit, edits))


def _kinds_of_edit(edit: _Edit) -> set[str]:
    before, old, new, following = edit
    follows_a_value = before.isidentifier() or before in (")", "]")
    names_an_argument = not old and new[1:] == ["="] and before in ("(", ",")
    has_a_number, is_an_index = (
        any(t[0].isdigit() for t in old),
        before in ("[", ":") or following in ("]", ":"),
    )
    whether = {
        "called": new == ["(", ")"] and not old,
        "uncalled": old[:1] == ["("] and not new and before.isidentifier(),
        "enclosed": not old and (new == ["["] or (new == ["("] and "(" in (before, following))),
        "grouped": not old and new == ["("],
        "named_argument": names_an_argument,
        "new_argument": not old and (new[0] == "," or (before, following) == ("(", ")")),
        "other_statistic": all(_STATISTICS.intersection(t.strip("'") for t in side) for side in (old, new)),
        "other_operator": _ARITHMETIC.intersection(old) and _ARITHMETIC.intersection(new) - set(old),
        "negated": "-" in old + new and not follows_a_value,
        "other_position": has_a_number and is_an_index,
        "other_number": has_a_number and not is_an_index,
    }
    kinds = {kind for kind, is_so in whether.items() if is_so}
    if len(old) == len(new) == 1:
        kinds.update(_kinds_of_word(edit))
    elif old and new and old[0].isidentifier():
        kinds.add("other_call" if following == "(" or "(" in old else "other_variable")
    return kinds


def _kinds_of_word(edit: _Edit) -> Iterator[str]:
    was, now, is_text = edit.old[0].strip("'"), edit.new[0].strip("'"), edit.old[0][0] == "'"
    if (
        was == now
        or iskeyword(edit.old[0])
        or not any(map(str.isalpha, was))
        or not any(map(str.isalpha, now))
    ):
        return
    if is_text and re.search(r"\.[a-z]{2,4}$|/", now):
        yield from _kinds_of_path(PurePosixPath(was.replace("\\", "/")), PurePosixPath(now))
        return
    if was.lower() == now.lower():
        yield "recased"
    if is_alike := SequenceMatcher(None, was.lower(), now.lower()).ratio() >= _ALIKE:
        yield "respelt"
    if edit.following == "=" and edit.before in ("(", ","):
        yield "other_option"
    elif edit.following == "(" or edit.before == ".":
        yield "other_call"
    elif not is_alike or re.sub(r"\d", "", was) == re.sub(r"\d", "", now):
        yield "other_label" if is_text else "other_variable"


def _kinds_of_path(was: PurePosixPath, now: PurePosixPath) -> set[str]:
    whether = {
        "other_folder": was.parent != now.parent,
        "other_extension": was.suffix != now.suffix,
        "other_file_name": was.stem != now.stem,
        "respelt": was.stem != now.stem or was.suffix not in ("", now.suffix),
        "slash": str(was).replace("/", "") == str(now).replace("/", ""),
    }
    return {kind for kind, is_so in whether.items() if is_so}


def _kinds_of_bounds(old: str, new: str) -> Iterator[str]:
    """Which part of a range or a slice has changed. Neither text has spaces."""
    for was, now in zip(_bounds(old), _bounds(new), strict=False):
        start, stop, step = (one != other for one, other in zip(was, now, strict=True))
        if step:
            yield "stepped"
        if start or stop:
            yield "bound_shifted"
        if start != stop:
            yield "start_shifted" if start else "stop_shifted"
        if not step and (growth := _shift(was[1], now[1]) - _shift(was[0], now[0])):
            yield "longer" if growth > 0 else "shorter"
        elif start and stop and _shift(was[1], now[1]) <= 0:
            yield "slid_down"
    neighbours = [re.findall(r"\[[^\[\]:]*[-+]1\]", code) for code in (old, new)]
    if neighbours[0] != neighbours[1] or (old.startswith("while") and new.startswith("while")):
        yield "bound_shifted"


def _shift(was: str, now: str) -> int:
    """By how much a bound has grown, where only a number at its end has changed."""
    old, new = (re.fullmatch(r"(.*?)((?:^|[-+])\d{1,9})?", bound, re.DOTALL) for bound in (was, now))
    return int(new[2] or 0) - int(old[2] or 0) if old and new and old[1] == new[1] else 0


def _bounds(code: str) -> Iterator[tuple[str, str, str]]:
    """The start, stop and step of each range and slice."""
    for inside in re.findall(r"range\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)", code):
        parts = re.split(r",(?![^(]*\))", inside)
        start, stop, step, *_ = ["0"] * (len(parts) == 1) + parts + ["1"]
        yield start, stop, step
    for start, stop, step in re.findall(r"[\[,]([^\[\]:,]*):([^\[\]:,]*):?([^\[\]:,]*)(?=[\],])", code):
        yield start or "0", stop, step or "1"
