"""What an exception suggests, where nothing in the code says more."""

import re

from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.exercises.outcome import ENDLESS, Raised

_SYMPTOMS = (
    (ENDLESS, "", "endless_loop", 0.5),
    ("MemoryError", "", "endless_loop", 0.5),
    ("RecursionError", "", "base_case", 0.6),
    ("NameError", "", "wrong_name", 0.75),
    ("ImportError|ModuleNotFoundError", "", "missing_import", 0.75),
    ("UnboundLocalError", "", "initial_value", 0.5),
    ("TypeError|AttributeError", "coroutine", "missing_await", 0.6),
    ("TypeError|AttributeError", "NoneType", "missing_return", 0.35),
    ("TypeError|AttributeError", "'(builtin_function_or_)?method'|'function'", "missing_call", 0.6),
    ("TypeError", "indices must be", "index_vs_element", 0.55),
    ("TypeError", "positional argument|keyword argument|expected .*argument|takes ", "wrong_arguments", 0.6),
    ("TypeError|AttributeError", "", "type_mismatch", 0.52),
    ("ValueError", "invalid literal|could not convert|unpack", "type_mismatch", 0.5),
    ("ValueError|IndexError", "empty", "empty_input", 0.35),
    ("ValueError", "truth value", "boolean_logic", 0.6),
    ("IndexError", "", "off_by_one", 0.35),
    ("KeyError", "", "missing_key", 0.5),
    ("ZeroDivisionError", "", "missing_case", 0.4),
)


def suspect_from(error: Raised, line: int) -> Suspect:
    quoted = re.match(r"(?:name|cannot access local variable) '(\w+)'", error.message)
    name = quoted[1] if quoted else None
    if error.line is None and "truth value of" in error.message:  # The check's own `==`, on an array.
        return Suspect("unclassified", line, "guess", 0.25)
    for kinds, wording, pattern, weight in _SYMPTOMS:
        if re.fullmatch(kinds, error.kind) and re.search(wording, error.message):
            return Suspect(pattern, line, "rule" if weight >= 0.5 else "guess", weight, name, name)
    return Suspect("unclassified", line, "guess", 0.25)
