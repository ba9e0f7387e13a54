"""Hubs as an administrator runs them: as root, over HTTPS, with an account for the service and each student.

These tests make and remove accounts on this machine, so only `.ci/hubs` runs them.
"""

import os

collect_ignore_glob = [] if os.environ.get("HINTTUTOR_TEST_HUB_VENV") else ["*.py"]
