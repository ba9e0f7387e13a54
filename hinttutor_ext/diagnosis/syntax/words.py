"""Keywords that are misspelt or used as names."""

import keyword
import re
from collections.abc import Iterator
from difflib import get_close_matches

from hinttutor_ext.diagnosis.places import code_of
from hinttutor_ext.diagnosis.syntax.repair import Repair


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
