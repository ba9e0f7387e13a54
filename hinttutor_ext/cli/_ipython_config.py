"""Settings that are saved for every kernel of this user, in IPython's own JSON file."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import msgspec
from IPython.paths import get_ipython_dir

from hinttutor_ext.hints.models.model import DEFAULT_TIMEOUT_SECONDS

_SECTION = "HintTutor"


@dataclass(frozen=True)
class ModelSettings:
    model: str = ""
    model_url: str = ""
    model_timeout: float = DEFAULT_TIMEOUT_SECONDS


def config_file() -> Path:
    return Path(get_ipython_dir(), "profile_default", "ipython_config.json")


def saved_model() -> ModelSettings:
    try:
        return msgspec.convert(_read().get(_SECTION, {}), ModelSettings)
    except msgspec.ValidationError as error:
        raise click.ClickException(f"A setting in {config_file()} is wrong: {error}.") from error


def save_settings(**settings: str) -> None:
    """The file is replaced in one step, since it may hold the user's other settings."""
    config = _read()
    config.setdefault(_SECTION, {}).update(settings)
    file = config_file().resolve()
    draft = file.with_suffix(".new")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(json.dumps(config, indent=2) + "\n", encoding="utf-8")
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)
    except OSError as error:
        raise click.ClickException(f"Cannot write {file}: {error.strerror}.") from error


def _read() -> dict[str, Any]:
    file = config_file()
    try:
        config = json.loads(file.read_bytes())
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise click.ClickException(f"Cannot read {file}: {error}. Mend it, or move it aside.") from error
    if not isinstance(config, dict) or not isinstance(config.get(_SECTION, {}), dict):
        raise click.ClickException(f"{file} does not hold an object of settings. Mend it, or move it aside.")
    return config
