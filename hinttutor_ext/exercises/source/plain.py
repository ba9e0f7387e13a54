"""A cell as plain Python, line for line as the editor shows it."""

import ast
import re
from collections.abc import Sequence
from textwrap import dedent

from IPython.core.inputtransformer2 import classic_prompt

from hinttutor_ext.exercises.source.transformers import replace_magics

_TIMED = re.compile(r"(?P<target>[\w\s,]+=\s*)?%time\s+(?P<code>.+)")


def parse(source: str) -> ast.Module | None:
    try:
        return ast.parse(source)
    except SyntaxError:
        return None


def plain_python(typed: Sequence[str]) -> str:
    """Prompts go, `%time` leaves its statement, and other magics and shell commands become `pass`."""
    source = dedent("\n".join(typed)).removesuffix("\n") + "\n"
    if parse(source):
        return source
    lines = classic_prompt([line + "\n" for line in source.split("\n")[:-1]])
    return "".join(replace_magics(lines, _stand_in))


def _stand_in(line: str, translated: str) -> str:
    indentation = line.removesuffix(line.lstrip())
    timed = _TIMED.match(line.strip())
    return indentation + (f"{timed['target'] or ''}{timed['code']}" if timed else "pass") + "\n"
