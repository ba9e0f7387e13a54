"""How the runner starts a clean interpreter."""

import os
import sys
from pathlib import Path

# Names are let in, never kept out: nobody can list all that a secret may be called.
_INHERITED = (
    *("HOME", "LANG", "LC_ALL", "LC_CTYPE", "PATH", "TZ", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"),
    *("PYTHONHOME", "PYTHONNOUSERSITE", "PYTHONPATH", "PYTHONUSERBASE", "PYTHONUTF8"),
    *("APPDATA", "LOCALAPPDATA", "SYSTEMROOT", "USERPROFILE", "WINDIR"),
)
_FIXED = {
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "agg",
    # A pool of threads would not survive a fork, and reserves memory for each core.
    "MKL_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
_PACKAGE_HOME = str(Path(__file__).parents[2])


def clean_environment() -> dict[str, str]:
    return {name: os.environ[name] for name in _INHERITED if name in os.environ} | _FIXED


def python_command(module: str) -> list[str]:
    """Runs the module's `main`. `-P` keeps the current folder, with any `random.py`, off the path."""
    program = f"import sys; sys.path.append({_PACKAGE_HOME!r}); from {module} import main; main()"
    return [sys.executable, "-P", "-c", program]
