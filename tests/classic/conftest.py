"""Classic Notebook 6, which is the nearest thing to Colab that runs anywhere. `.ci/colab` installs it."""

from importlib.metadata import distributions

_HAS_IT = any(found.version.startswith("6.") for found in distributions(name="notebook"))
collect_ignore_glob = [] if _HAS_IT else ["*.py"]
