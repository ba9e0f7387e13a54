"""Finds the words of a task that a piece of code carries out."""

import re
import tomllib
from functools import cache
from importlib.resources import files

_CLAUSE_END = re.compile(r"(?<=[a-z)\]`'\"\d])[.;!?](?=\s|$)|\n\s*(?:[-*•]|\d+[.)])\s|\n\s*\n|, (?:and|but) ")
_EXAMPLE = re.compile(r"^\s*(?:>>>|\.\.\.|assert ).*(?:\n(?!\s*$).*)?", re.MULTILINE)
_STEM = 5
_LONGEST = 160


@cache
def _cues() -> dict[str, list[str]]:
    return tomllib.loads(files("hinttutor_ext.diagnosis.reference").joinpath("cues.toml").read_text("utf-8"))


def part_about(code: str, task: str) -> str:
    """The one clause that has most to do with the code. Empty where none stands out."""
    clauses = [" ".join(clause.split()) for clause in _CLAUSE_END.split(_EXAMPLE.sub("", task))]
    cued = {word for shape, words in _cues().items() if re.search(shape, code) for word in words}
    literals = re.findall(r"""['"]([^'"]+)['"]|\b(\d\d+(?:\.\d+)?|[2-9])\b""", code)
    telling = _stems(" ".join([*cued, *map("".join, literals)]))
    named = _stems(" ".join(re.findall(r"[A-Za-z]{4,}", code)))

    def merit(clause: str) -> int:
        return 3 * len(telling & _stems(clause)) + len(named & _stems(clause))

    best, second, *_ = [*sorted(clauses, key=merit, reverse=True), "", ""]
    stands_out = merit(best) > merit(second) and bool(telling & _stems(best))
    return best.strip("-*• ") if stands_out and len(best) <= _LONGEST else ""


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in re.findall(r"[a-z]+|\d+(?:\.\d+)?", text.lower())}
