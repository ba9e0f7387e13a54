"""Tells when a notebook is being graded. The tutor then shows, stores and starts nothing."""

import os
import sys


def is_grading() -> bool:
    otter_notebook = getattr(sys.modules.get("otter"), "Notebook", None)
    return bool(os.environ.get("NBGRADER_EXECUTION") or getattr(otter_notebook, "_grading_mode", False))
