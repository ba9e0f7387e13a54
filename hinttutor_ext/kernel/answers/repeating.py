"""Tells code that the worker can run again, to the same result, from code that it cannot."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from hinttutor_ext.notebook.statements import Statement, needs_of, text_of

_MOST_CHARACTERS = 5_000
"""A longer statement is pasted data, which would only use up the room that a Hub gives to code."""
_FROM_OUTSIDE = re.compile(
    r"\b(input|getpass|urlopen|urlretrieve|connect|create_engine|read_sql\w*|read_clipboard|load_dataset"
    r"|fetch_\w+|now|utcnow|today|perf_counter|uuid\d)\(|\b(requests|httpx)\.|\btime\.time\("
)
_ADDRESS = re.compile(r"\b[a-z][a-z\d+]*://")
_DATABASES = ("sqlite3", "sqlalchemy", "duckdb", "_duckdb", "psycopg", "psycopg2", "pymysql", "pymongo")
_CHANCE = re.compile(
    r"\brandom\.|\b(sample\w*|shuffle|choice|default_rng|train_test_split|make_(?!array|pipeline)\w+)\("
    r"|\b(\w*Forest\w*|KMeans|DecisionTree\w+|MLP\w+|SGD\w+)\("
)
_OWN_SEED = re.compile(r"\b(random_state|seed) *= *(?!None)|\b(default_rng|RandomState|Random|seed)\([^)]")


def comes_from_outside(statements: Sequence[Statement], namespace: Mapping[str, object]) -> bool:
    """Whether they ask the student, a clock, the network or a database, or hold a mass of pasted data."""
    text, used = text_of(statements), [namespace.get(name) for name in needs_of(statements)]
    texts = [text, *(str(value)[:_MOST_CHARACTERS] for value in used if isinstance(value, str | PurePath))]
    return (
        bool(_FROM_OUTSIDE.search(text))
        or ("(" in text and any(map(_ADDRESS.search, texts)))
        or any(type(value).__module__.partition(".")[0] in _DATABASES for value in used)
        or any(len(statement.text) > _MOST_CHARACTERS for statement in statements)
    )


def is_left_to_chance(statements: Sequence[Statement], earlier: str) -> bool:
    """Whether one of them draws at random with no seed, either its own or in the `earlier` code."""
    draws = (s for s in statements if _CHANCE.search(s.text) and not s.is_definition and not s.is_import)
    return any(
        not (_OWN_SEED.search(draw.text) or ("random." in draw.text and ".seed(" in earlier))
        for draw in draws
    )
