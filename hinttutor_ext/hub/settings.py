"""What a deployment chooses. Each field is an option of `hinttutor serve`."""

from dataclasses import dataclass
from pathlib import Path

SERVICE_NAME = "hinttutor"
INSTRUCTOR_SCOPE = "custom:hinttutor:instructor"


@dataclass(frozen=True)
class ServiceSettings:
    folder: Path
    min_group: int = 3
    """A figure about fewer students than this is withheld."""
    allow_view_as: bool = False
    model: str = ""
    model_url: str = ""
    scheduler: str = ""
    """The address of a Dask scheduler. If empty, code runs on this machine."""
    cohorts: tuple[str, ...] = ()
    """Those that the Hub's configuration names. Each should have a group."""
