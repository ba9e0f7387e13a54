"""Tells when a notebook is being graded. The tutor then shows, stores and starts nothing."""

import os
import re
import sys

_HEADER = re.compile(r"\s*%%\s*tutor\b", re.IGNORECASE)


def is_grading() -> bool:
    otter_notebook = getattr(sys.modules.get("otter"), "Notebook", None)
    return bool(os.environ.get("NBGRADER_EXECUTION") or getattr(otter_notebook, "_grading_mode", False))


def drop_displaced_header(lines: list[str]) -> list[str]:
    """Otter puts its seeding code at the top of a cell, and so above a `%%tutor` that was first."""
    return [f"# {line}" if _HEADER.match(line) else line for line in lines] if is_grading() else lines
