"""`hinttutor model`, and the settings that it saves for all of this user's kernels in IPython's JSON file."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import msgspec
from IPython.paths import get_ipython_dir
from tqdm import tqdm

from hinttutor_ext.exercises.files.saving import write_whole
from hinttutor_ext.hints.models.clients import OllamaModel
from hinttutor_ext.hints.models.model import (
    ALL_REFUSED,
    DEFAULT_TIMEOUT_SECONDS,
    NO_SUCH_MODEL,
    Model,
    Trouble,
)
from hinttutor_ext.hints.models.names import SUGGESTED, open_model
from hinttutor_ext.hints.models.trial import TrialHint, try_model

_SECTION = "HintTutor"

_FIRST_ANSWER_SECONDS = 180
"""The server has to load the model first."""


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
    """Save the settings. The file is replaced in one step, since it may hold the user's other ones."""
    config = _read()
    config.setdefault(_SECTION, {}).update(settings)
    file = config_file().resolve()
    try:
        write_whole(file, json.dumps(config, indent=2) + "\n")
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


@click.command()
@click.argument("name", required=False)
@click.option("--url", default="", help="The address of the model's server, if not its client's default.")
def command(name: str | None, url: str) -> None:
    """Set up a model to word the hints.

    NAME is ollama:NAME, anthropic:NAME or openai:NAME. The model is pulled if Ollama lacks it, tried, and
    saved for all your kernels. `off` goes back to templates. With no NAME, this shows what is saved.
    """
    saved = saved_model()  # A broken file is reported before a long download, not after.
    if url and name in (None, "off"):
        raise click.UsageError("--url goes with the name of a model.")
    if name is None:
        where = f" at {saved.model_url}" if saved.model_url else ""
        nothing = f"No model is saved. To use one, install Ollama and run: hinttutor model {SUGGESTED}"
        click.echo(f"{saved.model}{where}" if saved.model else nothing)
    elif name == "off":
        save_settings(model="", model_url="")
        click.echo("Kernels that start from now on take their hints from templates.")
    else:
        _set_up(name.strip(), url.strip(), saved.model_timeout)


def _set_up(name: str, url: str, timeout: float) -> None:
    try:
        model = open_model(name, url)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="NAME") from error
    click.echo(f"Asking {name} for a hint ...")
    hint = _try(model)
    if isinstance(hint, Trouble):
        raise click.ClickException(f"{hint} Nothing was saved.")
    save_settings(model=name, model_url=url)
    if hint.text is None:
        click.echo(f"Warning: {ALL_REFUSED} With this one, most hints will come from templates.")
    else:
        click.echo(f"In {hint.seconds:.1f} s it wrote: {hint.text}")
    if hint.seconds > timeout:
        click.echo(
            f"Warning: a student waits only {timeout:g} s (`model_timeout`). This hint may have included"
            " loading the model: `hinttutor doctor` times another."
        )
    click.echo(f"Kernels that start from now on use it: see {config_file()}.")


def _try(model: Model) -> TrialHint | Trouble:
    outcome = try_model(model, _FIRST_ANSWER_SECONDS)
    if outcome == NO_SUCH_MODEL and isinstance(model, OllamaModel):
        return _pull(model) or try_model(model, _FIRST_ANSWER_SECONDS)
    return outcome


def _pull(model: OllamaModel) -> Trouble | None:
    with tqdm(desc=f"Pulling {model.name}", unit="B", unit_scale=True) as bar:

        def show(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        return model.pull(show)
