"""Which figures may be shown.

A figure describes a group of students, such as those who tried an exercise or met a pattern. It is shown
only if that group has the minimum size, and only if it gives away no smaller group by subtraction.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

Label = TypeVar("Label")


@dataclass(frozen=True)
class Share:
    count: int
    of: int

    @property
    def ratio(self) -> float:
        return self.count / self.of if self.of else 0.0

    def __str__(self) -> str:
        return f"{self.ratio:.0%} ({self.count:,} of {self.of:,})"


def large_parts(sizes: Mapping[Label, int], total: int, minimum: int) -> dict[Label, int]:
    """The parts that may be shown beside their total, the largest first.

    Where the total less these would be a small group, the smallest of them is withheld along with it.
    """
    parts = sorted((part for part in sizes.items() if part[1] >= minimum), key=lambda part: -part[1])
    while parts and 0 < total - sum(size for _, size in parts) < minimum:
        parts.pop()
    return dict(parts)
