"""A cell as plain Python, line for line as the editor shows it."""

import ast
import re
from collections.abc import Sequence
from textwrap import dedent

from IPython.core.inputtransformer2 import TRANSFORM_LOOP_LIMIT, TransformerManager, classic_prompt

from hinttutor_ext.kernel.source.header import TutorCommand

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
    manager = TransformerManager()
    manager.token_transformers.append(TutorCommand)
    for _ in range(TRANSFORM_LOOP_LIMIT):
        changed, transformed = manager.do_one_token_transform(lines)
        if not changed:
            break
        first = next(n for n, line in enumerate(transformed) if line != lines[n])
        continued = len(lines) - len(transformed)
        lines[first : first + continued + 1] = [_stand_in(lines[first]), *["\n"] * continued]
    return "".join(lines)


def _stand_in(line: str) -> str:
    indentation = line.removesuffix(line.lstrip())
    timed = _TIMED.match(line.strip())
    return indentation + (f"{timed['target'] or ''}{timed['code']}" if timed else "pass") + "\n"
