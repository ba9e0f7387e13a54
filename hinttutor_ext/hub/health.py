"""How the service is doing. It is counted in memory, from the time that the service started."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Health:
    since: float
    sandbox_trouble: str | None = None
    """Why the service refuses to run code."""
    slots: int = 0
    """How many searches can run at once."""
    searches: int = 0
    """Running or waiting."""
    model_requests: int = 0
    """Running or waiting."""
    counts: Counter[str] = field(default_factory=Counter)
    """Searches that were `proven`, `unproven`, `shed` under load or `failed`; `model_busy`; `rate_limited`."""
