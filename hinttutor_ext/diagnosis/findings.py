"""What a static rule reports. Rules only report; `selection` chooses."""

from dataclasses import dataclass

from hinttutor_ext.diagnosis.code.listing import Located


@dataclass(frozen=True)
class Finding:
    pattern: str
    node: Located
    certainty: float
    """How often code like this is really at fault, from 0 to 1."""
    variable: str | None = None
