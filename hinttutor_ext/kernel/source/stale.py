"""Finds names whose value in the kernel no longer comes from code that the student can see."""

import ast
import builtins
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from hinttutor_ext.exercises.submission import StaleName
from hinttutor_ext.kernel.source.definitions import Definition, TypedCell
from hinttutor_ext.kernel.source.needs import Needs
from hinttutor_ext.notebook.names import DefinitionNode, names_in
from hinttutor_ext.notebook.text import parse

MAX_NOTEBOOK_BYTES = 20_000_000


def notebook_path() -> str:
    """Jupyter Server says which notebook a kernel serves; other front ends do not."""
    return os.environ.get("JPY_SESSION_NAME", "")


def shadowed_builtins(code: str, needs: Needs, namespace: Mapping[str, object]) -> list[StaleName]:
    """Builtins that the code calls, and that an earlier run replaced by a plain value."""
    hidden = {
        name for name in needs.others if hasattr(builtins, name) and not callable(namespace.get(name, len))
    }
    if not hidden or not (module := parse(code)):
        return []
    called = {ast.unparse(node.func) for node in ast.walk(module) if isinstance(node, ast.Call)}
    return [StaleName(name, "shadows_builtin") for name in sorted(hidden & called - names_in(code).bound)]


def not_run_again(needs: Needs, outdated: set[str]) -> list[StaleName]:
    """A kernel cannot see the editor: an edit shows once it has been saved, or a run of it has failed."""
    names = (needs.helpers.keys() & outdated) | set(_edited_on_disk(needs.helpers))
    return [StaleName(name, "not_run_again") for name in sorted(names)]


def _edited_on_disk(helpers: Mapping[str, Definition]) -> Iterator[str]:
    saved_at, texts = _saved_cells() if helpers else (0, [])
    for name, helper in helpers.items():
        modules = (TypedCell(text).module for text in texts if name in text)
        nodes = (node for module in modules if module for node in module.body)
        saved = {ast.dump(node) for node in nodes if isinstance(node, DefinitionNode) and node.name == name}
        if saved_at > helper.cell.ran_at and saved and ast.dump(helper.node) not in saved:
            yield name


def _saved_cells() -> tuple[float, list[str]]:
    file = Path(notebook_path())
    try:
        status = file.stat()
        cells = json.loads(file.read_bytes())["cells"] if status.st_size <= MAX_NOTEBOOK_BYTES else []
        return status.st_mtime, ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (OSError, ValueError, LookupError, TypeError):  # A console, or a notebook that has been moved.
        return 0, []
