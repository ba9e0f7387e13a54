"""One candidate change to the student's code."""

from typing import NamedTuple

from hinttutor_ext.diagnosis.code.listing import Located
from hinttutor_ext.diagnosis.code.patches import Patch

EVIDENT = 1.0
"""The cost of mending something plainly wrong. The search builds on that even if no check improves."""
RARE = 3.4


class Edit(NamedTuple):
    pattern: str
    """The kind of bug that this edit would mend."""
    cost: float
    """How unlikely a teacher is to make it: 2 for a common slip, 4 for a rare one, 6 for a long shot."""
    node: Located
    """What a hint would point at."""
    patches: tuple[Patch, ...]

    @property
    def is_structural(self) -> bool:
        """Whether it adds or moves whole lines."""
        return any(patch.text.endswith("\n") for patch in self.patches)
