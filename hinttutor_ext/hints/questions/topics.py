"""The words of the questions, as `questions.toml` has them."""

from dataclasses import dataclass
from functools import cache

from hinttutor_ext.hints.catalog import Wordings
from hinttutor_ext.hints.lexicon import read_data
from hinttutor_ext.hints.records import Form


@dataclass(frozen=True)
class Topic:
    form: Form
    ask: Wordings
    recall: Wordings
    """The same question, about the code as it was before the fix."""
    fact: Wordings
    onward: Wordings = ()
    """What to think about next, whatever the answer and the pattern."""
    unforeseen: Wordings = ()
    """Else, for a student who expected something else."""
    foreseen: Wordings = ()
    """And for one who expected just this."""


@dataclass(frozen=True)
class QuestionWordings:
    topics: dict[str, Topic]
    moments: dict[str, Wordings]
    leads: dict[str, Wordings]
    replies: dict[str, Wordings]
    forms: dict[Form, str]
    onward: dict[str, Wordings]
    suits: dict[str, tuple[str, ...]]


@cache
def wordings() -> QuestionWordings:
    return read_data("questions/questions.toml", QuestionWordings)
