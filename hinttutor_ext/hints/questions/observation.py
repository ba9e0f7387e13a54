"""One thing that a run shows, and that a student could be asked to foresee."""

from dataclasses import dataclass, field

from hinttutor_ext.diagnosis.evidence.run import Value
from hinttutor_ext.exercises.sketches import Sketch
from hinttutor_ext.hints.questions.typed import UNREAD, literal
from hinttutor_ext.hints.wording import Facts, quoted

ORDINALS = ("first", "second", "third", "fourth", "fifth")
MAX_TYPED_CHARACTERS = 45
"""Nobody would type a longer answer."""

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


def kind_in_words(value: Sketch) -> str | None:
    return _KINDS.get(value.kind) or _TYPES.get(value.type)


def is_typable(value: Value) -> bool:
    text = value.text
    return len(text) <= MAX_TYPED_CHARACTERS and literal(text) is not UNREAD and bool(quoted(text))


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")


def kind_with_value(value: Value) -> str | None:
    kind = kind_in_words(value.sketch)
    return f"{kind} (`{value.text}`)" if is_typable(value) and value.sketch.kind != "nothing" else kind
