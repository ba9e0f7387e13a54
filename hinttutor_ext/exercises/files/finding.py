"""Where a course's settings are. Every kernel asks, so this imports none of the readers."""

from pathlib import Path

SETTINGS_FILE = "hinttutor.toml"


def folders_up_to_settings(folder: Path) -> tuple[Path, ...]:
    """From `folder` up to the nearest one that holds the settings. Empty where none does."""
    upwards = (folder, *folder.resolve().parents)
    return next((upwards[: n + 1] for n, one in enumerate(upwards) if has_settings(one)), ())


def has_settings(folder: Path) -> bool:
    try:
        return (folder / SETTINGS_FILE).is_file()
    except OSError:  # A folder above the student's own may be closed to them.
        return False
