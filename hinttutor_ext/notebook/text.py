"""Source text as lines, tokens or a tree. It needs no IPython, which the worker is spared."""

import ast
import re

_TOKEN = re.compile(r"""#.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\d+\.\d+|\w+|[-+*/%<>=!]=|\*\*=?|//=?|\S""")


def tokens(code: str) -> list[str]:
    """Tokens without comments. Unlike `tokenize`, this also reads fragments and broken code."""
    return [token for token in _TOKEN.findall(code) if not token.startswith("#")]


def split_lines(text: str) -> list[str]:
    return re.split(r"\r\n?|\n", text)


def parse(source: str) -> ast.Module | None:
    try:
        return ast.parse(source)
    except SyntaxError:
        return None


def plain_source(text: str) -> str:
    """Source as Python itself reads it from a file: no byte order mark, and `\\n` line ends."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
