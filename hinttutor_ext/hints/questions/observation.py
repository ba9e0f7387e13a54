"""One thing that a run shows, and that a student could be asked to foresee."""

import re
from dataclasses import dataclass, field

from hinttutor_ext.diagnosis.evidence.run import Value
from hinttutor_ext.exercises.outcome import Raised
from hinttutor_ext.exercises.sketches import Sketch
from hinttutor_ext.hints.questions.typed import UNREAD, literal
from hinttutor_ext.hints.wording import Facts, quoted

ORDINALS = ("first", "second", "third", "fourth", "fifth")
MAX_TYPED_CHARACTERS = 45
"""Nobody would type a longer answer."""

_KIN = {"part": "truth", "width": "columns", "has_column": "columns", "length": "rows", "shape": "rows"}
_KINDS = {
    "nothing": "`None`",
    "table": "a table",
    "column": "a column",
    "array": "an array",
    "function": "a function",
    "class": "a class",
}
_TYPES = {
    "list": "a list",
    "tuple": "a tuple",
    "set": "a set",
    "dict": "a dictionary",
    "str": "text",
    "bool": "a truth value",
    **dict.fromkeys(("int", "float", "int64", "float64"), "a number"),
}


@dataclass(frozen=True)
class Observation:
    topic: str
    """What is asked: a table of `questions.toml`."""
    about: tuple[object, ...]
    """With the topic, this finds the same observation in a run of other code."""
    answer: str
    facts: Facts = field(hash=False)
    """For the topic's wordings. `when` names one of the file's moments."""
    names_the_line: bool = False
    is_telling: bool = False
    """It bears on the failure, whether or not another run differs in it."""

    @property
    def key(self) -> str:
        return " ".join(map(str, (self.topic, *self.about)))

    def is_of_the_same_thing(self, other: "Observation") -> bool:
        """Whether one with the same key, from another run, is of the same call and the same loop variable."""
        compared = ("call", "name") if self.topic == "taken" else ("call",)
        return all(self.facts.get(fact) == other.facts.get(fact) for fact in compared)

    def is_like(self, other: "Observation") -> bool:
        """Whether to ask both is to ask one thing twice, and so give a second guess at the fixed run."""
        topic, other_topic = (_KIN.get(one.topic, one.topic) for one in (self, other))
        is_same_thing = (topic, self.facts.get("name")) == (other_topic, other.facts.get("name"))
        is_same_answer = self.answer == other.answer and (topic == other_topic or len(self.answer) > 2)
        return is_same_thing or is_same_answer or topic == other_topic == "result"


def kind_in_words(value: Sketch) -> str | None:
    return _KINDS.get(value.kind) or _TYPES.get(value.type)


def is_in_message(value: Sketch, error: Raised | None) -> bool:
    """Whether the error names this value's type, which is then what the error is about."""
    named = re.findall(r"'(?:[\w.]+\.)?(\w+)'|\b(?:not|got) (\w+)|\"(\w+)\"", error.message if error else "")
    types = {name for found in named for name in found}
    if "NoneType" in types:
        types = {"NoneType"}
    elif error and error.message.startswith("can't multiply sequence"):
        types = {"str", "list", "tuple"}
    return value.type in types or (value.kind == "function" and bool(types & {"function", "method"}))


def is_typable(value: Value) -> bool:
    text = value.text
    return len(text) <= MAX_TYPED_CHARACTERS and literal(text) is not UNREAD and bool(quoted(text))


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")


def kind_with_value(value: Value) -> str | None:
    kind = kind_in_words(value.sketch)
    return f"{kind} (`{value.text}`)" if is_typable(value) and value.sketch.kind != "nothing" else kind
