"""Tells installed libraries from the standard library and from the student's own code."""

import ast
import inspect
import site
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.util import find_spec

from hinttutor_ext.notebook.text import parse
from hinttutor_ext.runner.warmth import importing


@cache
def is_installed(package: str) -> bool:
    if package in sys.stdlib_module_names or package in ("", "__main__", "hinttutor_ext"):
        return False
    try:
        spec = find_spec(package)
    except (ImportError, ValueError):
        return False
    homes = (*site.getsitepackages(), site.getusersitepackages())
    return bool(spec and spec.origin and spec.origin.startswith(homes))


def package_of(value: object) -> str:
    """`pandas` for the module, for a DataFrame, and for one of its methods."""
    if inspect.ismodule(value):
        return value.__name__.partition(".")[0]
    is_named = isinstance(value, type) or inspect.isroutine(value)
    module = getattr(value, "__module__", None) if is_named else type(value).__module__
    owner = getattr(value, "__self__", None) if is_named else None
    return str(module).partition(".")[0] if module or owner is None else package_of(owner)


def is_from_a_library(value: object) -> bool:
    return is_installed(package_of(value))


def libraries_imported(source: str) -> list[str]:
    """The installed modules that the code imports."""
    modules: list[str] = []
    for node in ast.walk(parse(source) or ast.Module([], [])) if "import" in source else ():
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            modules.append(node.module)
    return [module for module in modules if is_installed(module.partition(".")[0])]


def load(modules: list[str]) -> None:
    with importing():
        for module in modules:
            with suppress(Exception):  # The student's own import then meets the same error.
                import_module(module)
