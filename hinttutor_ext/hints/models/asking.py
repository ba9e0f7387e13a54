"""Puts one prompt to a model, within a deadline. Every fault comes back as a `Trouble`."""

import asyncio
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic
from typing import Any, TypeVar

import msgspec

from hinttutor_ext.hints.models import model as troubles
from hinttutor_ext.hints.models.model import Model, Prompt, Trouble

MAX_PROMPT_BYTES = 7500
"""A token is at least a byte, so this and an answer always fit the context that Ollama is asked for."""

_BY_STATUS = {
    401: troubles.KEY_REFUSED,
    403: troubles.KEY_REFUSED,
    404: troubles.NO_SUCH_MODEL,
    429: troubles.OVERLOADED,
    503: troubles.OVERLOADED,
    529: troubles.OVERLOADED,
}

Record = TypeVar("Record")


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = monotonic() + seconds

    @property
    def left(self) -> float:
        return max(0.0, self._end - monotonic())


def ask(model: Model, prompt: Prompt, deadline: Deadline) -> str | Trouble:
    """The model's answer, or `SLOW` once the deadline has passed.

    The libraries' timeouts count for each read, so they would let a trickling server go on for ever.

    The call has a thread of its own because a kernel's thread already runs an event loop, and because
    neither an import nor the look-up of a host can be cancelled.
    """
    if len((prompt.instructions + prompt.material).encode(errors="replace")) > MAX_PROMPT_BYTES:
        return troubles.TOO_LONG
    if not deadline.left:
        return troubles.SLOW
    answers: SimpleQueue[str | Trouble] = SimpleQueue()
    call = _answer(model, prompt, deadline)
    Thread(target=lambda: answers.put(asyncio.run(call)), name="hinttutor-model", daemon=True).start()
    try:
        return answers.get(timeout=deadline.left)
    except Empty:
        return troubles.SLOW


def ask_for(record: type[Record], model: Model, prompt: Prompt, deadline: Deadline) -> Record | Trouble:
    answer = ask(model, prompt, deadline)
    if isinstance(answer, Trouble):
        return answer
    try:
        # Where a server ignores the schema, models tend to put a fence or a sentence round the object.
        return msgspec.json.decode(answer[answer.index("{") : answer.rindex("}") + 1], type=record)
    except (ValueError, msgspec.DecodeError):
        return troubles.MALFORMED


def schema_of(**fields: list[str] | None) -> dict[str, Any]:
    """An object of texts, each free or one of a list. A model fills them in this order."""
    properties = {
        name: {"type": "string", **({"enum": choices} if choices else {})} for name, choices in fields.items()
    }
    return {"type": "object", "properties": properties, "required": [*fields], "additionalProperties": False}


async def _answer(model: Model, prompt: Prompt, deadline: Deadline) -> str | Trouble:
    try:
        answer = await asyncio.wait_for(model.answer(prompt), deadline.left)
    except TimeoutError:
        return troubles.SLOW
    except Exception as error:  # All three libraries put `status_code` on the errors that a server reports.
        status = getattr(error, "status_code", None)
        return _BY_STATUS.get(status, troubles.SERVER_FAULT) if status else troubles.MALFORMED
    # Two of the libraries hand on whatever a server sent, without checking its type.
    return answer if isinstance(answer, str | Trouble) else troubles.MALFORMED
