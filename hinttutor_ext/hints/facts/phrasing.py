"""Small pieces of English that the facts share."""

from collections.abc import Sequence

MAX_QUOTED_CHARACTERS = 70


def quoted(text: str | None) -> str | None:
    """As a code span, or None where it would not read well inside a sentence."""
    if not text or len(text) > MAX_QUOTED_CHARACTERS or "`" in text or "\n" in text or " at 0x" in text:
        return None
    return f"`{text}`"


def listed(items: Sequence[str]) -> str | None:
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:]))) or None


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")
