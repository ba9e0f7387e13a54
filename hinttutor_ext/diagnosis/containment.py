"""Tells code that leaves nothing behind outside its own variables. It guards against accidents only."""

import ast
import re

from hinttutor_ext.exercises.running import code_of
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.notebook.names import bound_by, root_name
from hinttutor_ext.notebook.text import parse

_STATELESS_MODULES = {
    *("bisect", "collections", "copy", "dataclasses", "fractions", "functools", "heapq", "itertools"),
    *("math", "operator", "re", "statistics", "string", "typing"),
}
_WAYS_OUT = re.compile(r"\b(open|exec|eval|globals|vars|[sg]etattr|delattr|sys|os|__builtins__|__import__)\b")


def is_contained(submission: Submission) -> bool:
    sources = [submission.setup, submission.code, submission.reference or "", submission.from_the_top]
    text = "\n".join([*sources, *map(code_of, submission.checks)])
    if submission.variables or _WAYS_OUT.search(text):
        return False
    if "import" not in text:
        return True
    if (tree := parse(text)) is None or ">>>" in text:  # A doctest may import too.
        return False
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    modules = {getattr(node, "module", alias.name) for node in imports for alias in node.names}
    changed = {
        root_name(node)
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load)
    }
    return modules <= _STATELESS_MODULES and not any(changed.intersection(bound_by(one)) for one in imports)
