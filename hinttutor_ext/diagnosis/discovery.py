"""Finds rules and edit families, so that a new one is a new file and nothing else."""

import importlib
import pkgutil
from typing import Any


def collect(package: str, function: str) -> list[Any]:
    """The function of that name from each module of the package that has one, in order of file name."""
    found = pkgutil.iter_modules(importlib.import_module(package).__path__)
    modules = [importlib.import_module(f"{package}.{info.name}") for info in found]
    return [getattr(module, function) for module in modules if hasattr(module, function)]
