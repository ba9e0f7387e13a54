"""Keywords that are misspelt or used as names, and words that were meant as text."""

import keyword
import re
from collections.abc import Iterator
from difflib import get_close_matches

from hinttutor_ext.diagnosis.code.names import BUILTINS
from hinttutor_ext.diagnosis.places import code_of
from hinttutor_ext.diagnosis.syntax.repair import Repair

_WORDS = re.compile(r"(?:\b(?:print|input)\(|= ?|\breturn )([A-Za-z]\w*,? \w[\w ,.!?:]*)(?=\)|$)")


def unquoted_text(lines: list[str], number: int) -> Iterator[Repair]:
    """`print(Hello world)`: several words, of which at least two name nothing in the cell."""
    line, elsewhere = lines[number - 1], "\n".join([*lines[: number - 1], *lines[number:]])
    known = BUILTINS | set(keyword.kwlist) | set(re.findall(r"\w+", elsewhere))
    for text in _WORDS.finditer(line):
        if sum(word not in known for word in re.findall(r"[A-Za-z]\w*", text[1])) > 1:
            quoted = f"{line[: text.start(1)]}{text[1]!r}{line[text.end(1) :]}"
            yield Repair(
                1.25, number, "Text needs quotes around it, or Python reads it as code.", {number: quoted}
            )


def misused_keywords(lines: list[str], number: int) -> Iterator[Repair]:
    line = lines[number - 1]
    for word in dict.fromkeys(re.findall(r"[A-Za-z_]\w*", code_of(line))):
        as_name = re.compile(rf"\b{word}\b")
        if keyword.iskeyword(word) and re.search(rf"\b{word}\s*([-+*]?=(?!=)|[,)]|in\b)", line):
            renamed = {
                n: as_name.sub(word + "_", text)
                for n, text in enumerate(lines, 1)
                if not re.match(rf"\s*{word} \w.*:", text)
            }
            yield Repair(
                1.3, number, f"`{word}` is one of Python's own words, so it cannot be a name.", renamed
            )
        for meant in (
            get_close_matches(word.lower(), keyword.kwlist, 2, 0.65) if not keyword.iskeyword(word) else ()
        ):
            cause = f"`{word}` looks like a misspelling of one of Python's own words."
            yield Repair(
                1.4 if sorted(word.lower()) == sorted(meant) else 1.7,
                number,
                cause,
                {number: as_name.sub(meant, line, 1)},
            )
