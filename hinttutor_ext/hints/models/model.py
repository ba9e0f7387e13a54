"""What the tutor needs of a language model."""

from dataclasses import dataclass
from typing import Any, Protocol

DEFAULT_TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class Prompt:
    instructions: str
    material: str
    """All that came from the student goes here, and never into the instructions."""
    temperature: float
    max_tokens: int
    schema: dict[str, Any] | None = None
    """The JSON schema of the answer, where it is not plain text."""


@dataclass(frozen=True)
class Trouble:
    """Why there is no answer. The words are always ours: a server's own could repeat a key."""

    reason: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.reason[0].upper()}{self.reason[1:]}. {self.remedy}"


class Model(Protocol):
    async def answer(self, prompt: Prompt) -> str | Trouble:
        """May raise whatever its library does. Cancelling it closes the connection."""

    def wake(self) -> None:
        """Start whatever has to happen before a first answer, and return at once."""


UNREACHABLE = Trouble("the model's server cannot be reached", "Start it, or check `model_url`.")
SLOW = Trouble("the model did not answer in time", "Raise `model_timeout`, or choose a smaller model.")
OVERLOADED = Trouble("the model's server is overloaded", "Try again later.")
NO_SUCH_MODEL = Trouble(
    "the server does not have that model", "Check its name and `model_url`. `hinttutor model NAME` pulls it."
)
KEY_REFUSED = Trouble("the model's server refused the key", "Check the key in your environment.")
SERVER_FAULT = Trouble("the model's server reported an error", "Look in the server's log.")
_NO_THINKER = "Choose a model that answers without thinking first: its name often has `instruct` in it."
CUT_OFF = Trouble("the model's answer was cut off", _NO_THINKER)
ONLY_THOUGHT = Trouble("the model used up its answer on thinking", _NO_THINKER)
ALL_REFUSED = Trouble("none of the model's drafts passed the guard", "Choose a larger model.")
MALFORMED = Trouble("the model's answer could not be read", "Check `model_url`, or choose another model.")
TOO_LONG = Trouble("the code is too long for the model", "Split the cell into smaller ones.")
