"""Slips of the hand, characters from pasted text, and habits from other languages."""

import re
import unicodedata
from collections.abc import Iterator

from hinttutor_ext.diagnosis.syntax.repair import Repair

_LOOKALIKES = str.maketrans(
    {"\u2018": "'", "\u2019": "'", "\u201c": '"', "\u201d": '"', "\u2013": "-", "\u2014": "-", "\u2212": "-"}
    | {"\u00a0": " ", "\u202f": " ", "\u3000": " ", "\u200b": "", "\ufeff": "", "\u00d7": "*", "\u00f7": "/"}
    | {
        "\u2264": "<=",
        "\u2265": ">=",
        "\u2260": "!=",
        "\uff08": "(",
        "\uff09": ")",
        "\uff0c": ",",
        "\uff1a": ":",
    }
)
_SLIPS: tuple[tuple[str, str, float, str], ...] = (
    (
        r"(?<![=!<>+\-*/%:])=(?![=<>])",
        "==",
        1.5,
        "A single `=` stores a value; it cannot ask whether two values are equal.",
    ),
    (r"=([<>!])", r"\1=", 1, "The two signs of this comparison are the wrong way round."),
    (r"([<>=!+\-*/]) +=", r"\1=", 1.2, "A space splits this operator in two."),
    (r"<>", "!=", 1, "Python does not write 'not equal' as `<>`."),
    (r"===", "==", 1, "Python has no `===`."),
    (r"&&", " and ", 1, "Python uses a word here, not `&&`."),
    (r"\|\|", " or ", 1, "Python uses a word here, not `||`."),
    (r"!(?!=)", "not ", 1.5, "Python uses a word here, not `!`."),
    (r"(\+|-)\1\s*$", r" \1= 1", 1, "Python has no `++` or `--`."),
    (r"\belse\s*if\b|\belsif\b", "elif", 1, "Python has one short word for 'else if'."),
    (r"\belse(?=\s+[^:\s])", "elif", 1.8, "An `else` cannot have a condition of its own."),
    (r"\belif(?=\s*:)", "else", 1.2, "An `elif` needs a condition."),
    (r"\belif\b", "if", 3, "This `elif` has no `if` just above it at the same indentation."),
    (
        r"^(\s*)(?:function |func )?(?=\w+\s*\(.*\)\s*(->.*)?:\s*$)",
        r"\1def ",
        1,
        "This function header lacks the keyword that starts a definition.",
    ),
    (r"^(\s*def \w+)\s*:", r"\1():", 1, "A function header needs parentheses, even with no parameters."),
    (
        r"^(\s*)print\s+(.*\S)",
        r"\1print(\2)",
        1,
        "`print` is a function, so what it prints goes in parentheses.",
    ),
    (
        r"^(\s*)(?:int|var|let|float) (?=\w+\s*=)",
        r"\1",
        1.2,
        "A variable needs no word in front to declare it.",
    ),
    (
        r"^(\s*)([^=]+?)\s*=\s*([A-Za-z_]\w*)\s*$",
        r"\1\3 = \2",
        2.5,
        "The name that gets a value must stand to the left of `=`.",
    ),
    (r"^(\s*[\w.\[\]]+)\s*:=?\s*", r"\1 = ", 2.2, "A colon does not give a variable its value."),
    (r"^return\b ?", "", 1.3, "`return` only works inside a function."),
    (r"^(\s*return)\s*=", r"\1 ", 1, "`return` is not a variable, so it takes no `=`."),
    (
        r"\b(global|nonlocal) (\w+)\s*(?=[-+*]?=)",
        r"\1 \2; \2 ",
        1,
        "A name cannot be declared and given a value in one statement.",
    ),
    (r"\[\]", "()", 1.6, "A call needs round brackets; square ones look up an item."),
    (
        r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]",
        r"(\1)",
        2.6,
        "A call needs round brackets; square ones look up an item.",
    ),
    (r"^(\s*)(\d\w*\s*=(?!=))", r"\1_\2", 1.1, "A name cannot start with a digit."),
    (
        r"(?<![\w.])(\d+(?:\.\d+)?)(?=[A-Za-z])",
        r"\1 * ",
        1.3,
        "Python does not multiply unless it sees a `*`.",
    ),
    (
        r"^(\s*(?:def )?[A-Za-z_]\w*) +([A-Za-z_]\w*\s*(?:[-+*]?=(?!=)|\(.*\):))",
        r"\1_\2",
        1.75,
        "A name cannot hold a space.",
    ),
    (r"\{\s*$|;\s*$", ":", 1.5, "A block opens with a colon."),
)


def odd_characters(lines: list[str], at: int) -> Iterator[Repair]:
    line = lines[at - 1]
    if odd := next((character for character in line if ord(character) in _LOOKALIKES), None):
        name = "curly quote" if odd in "\u2018\u2019\u201c\u201d" else unicodedata.name(odd).lower()
        cause = (
            f"This line holds a {name}, as text pasted from a PDF or a web page often does. Type it again."
        )
        yield Repair(0.1, at, cause, {at: line.translate(_LOOKALIKES)})


def slips(lines: list[str], number: int) -> Iterator[Repair]:
    line = lines[number - 1]
    for shape, replacement, cost, cause in _SLIPS:
        found = list(re.finditer(shape, line))[:4]
        for one in found:
            yield Repair(
                cost,
                number,
                cause,
                {number: line[: one.start()] + one.expand(replacement) + line[one.end() :]},
            )
        if len(found) > 1:
            yield Repair(cost + 0.2, number, cause, {number: re.sub(shape, replacement, line)})
