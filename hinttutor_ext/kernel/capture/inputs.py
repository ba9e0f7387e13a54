"""Records the answers typed at `input()` and stops the clock meanwhile, or gives scripted ones."""

import builtins
import getpass
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from hinttutor_ext.kernel.capture.time_limit import TimeLimit


@contextmanager
def recording_inputs(answers: list[str], limit: TimeLimit) -> Iterator[None]:
    originals = builtins.input, getpass.getpass
    builtins.input = _patient(builtins.input, limit, answers.append)
    getpass.getpass = _patient(getpass.getpass, limit, lambda password: None)
    try:
        yield
    finally:
        builtins.input, getpass.getpass = originals


@contextmanager
def scripted_inputs(answers: tuple[str, ...], *, echo: bool) -> Iterator[None]:
    remaining, original = list(answers), builtins.input

    def input(prompt: object = "") -> str:
        if not remaining:
            raise EOFError(f"input() was called once too often: this exercise gives it {list(answers)}")
        if echo:
            print(f"{prompt}{remaining[0]}")
        return remaining.pop(0)

    builtins.input = input
    try:
        yield
    finally:
        builtins.input = original


def _patient(ask: Callable[..., str], limit: TimeLimit, record: Callable[[str], None]) -> Callable[..., str]:
    def input(*arguments: Any, **keywords: Any) -> str:
        limit.pause()
        try:
            answer = ask(*arguments, **keywords)
        except BaseException as error:
            error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next  # Leave this frame out.
            raise
        finally:
            limit.resume()
        record(answer)
        return answer

    return input
