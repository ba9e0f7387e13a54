"""What edits and objections cost: the rows of `costs.toml`, and sums of them."""

import tomllib
from importlib.resources import files
from typing import NamedTuple

EVIDENT = 1.0
"""The cost of mending something plainly wrong. The search builds on that even if no check improves."""
PLAIN = 1.5
"""An edit that costs no more answers a sign in the code or the error, and needs no checks to vouch for it."""
RARE = 3.4

TABLE: dict[str, dict[str, float]] = tomllib.loads(
    files("hinttutor_ext.diagnosis").joinpath("costs.toml").read_text("utf-8")
)


class Term(NamedTuple):
    row: str
    """Such as `bounds.range_from_one`."""
    times: float


class Costing:
    """A cost, with the rows that add up to it, so that the table can be fitted to known fixes."""

    __slots__ = ("terms", "total")

    def __init__(self, total: float, terms: tuple[Term, ...]) -> None:
        self.total, self.terms = total, terms

    def __add__(self, other: "Costing") -> "Costing":
        return Costing(self.total + other.total, self.terms + other.terms) if other.terms else self

    def __sub__(self, other: "Costing") -> "Costing":
        return self + -1 * other

    def __mul__(self, times: float) -> "Costing":
        if times in (0, 1):
            return self if times else FREE
        return Costing(self.total * times, tuple(Term(row, own * times) for row, own in self.terms))

    __rmul__ = __mul__


FREE = Costing(0, ())


class Rows:
    """One section of the table, with each row as an attribute."""

    def __init__(self, section: str) -> None:
        self._section = section
        for name, cost in TABLE[section].items():
            setattr(self, name, Costing(cost, (Term(f"{section}.{name}", 1),)))

    def __getattr__(self, name: str) -> Costing:
        raise AttributeError(f"costs.toml has no row {name} under [{self._section}]")


GRADE = Rows("grades")
"""For the files in `libraries/`, so that a further library needs no rows of its own."""
