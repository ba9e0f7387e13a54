"""The settings. The reference page is generated from these traits."""

import os
from typing import Any

from traitlets import Bool, CaselessStrEnum, Float, TraitError, Unicode, validate
from traitlets.config import Configurable

from hinttutor_ext.hints.models.model import DEFAULT_TIMEOUT_SECONDS


class HintTutor(Configurable):
    """Settings of Hint Tutor."""

    struggle_minutes = Float(
        2,
        min=0,
        max=24 * 60,
        help="Minutes from the first failing attempt to the first hint. 0 turns the timer off.",
    ).tag(config=True)
    time_limit = Float(
        10,
        min=0,
        max=24 * 60 * 60,
        help="Seconds after which a `%%tutor` cell is stopped."
        " Waiting at `input()` does not count. 0 means no limit.",
    ).tag(config=True)
    typos = CaselessStrEnum(
        ["explained", "gated"],
        "explained",
        help="`explained` explains a syntax error at once. `gated` treats it as any other bug.",
    ).tag(config=True)
    watch = Bool(
        None,
        allow_none=True,
        help="Watch mode, as `%tutor on` and `%tutor off` set it."
        " If None, `watch` in the course's `hinttutor.toml` decides.",
    ).tag(config=True)
    hub_wait = Float(
        0.9,
        min=0,
        max=60 * 60,
        help="Seconds that a cell waits for a Hub's service. Then the cell ends, and its panel follows.",
    ).tag(config=True)
    store_folder = Unicode(
        "",
        help="The folder that holds the store, such as one on a mounted drive."
        " If empty, `hinttutor` in Jupyter's data folder.",
    ).tag(config=True)
    model = Unicode(
        "",
        help="The model that words the hints: `ollama:NAME`, `anthropic:NAME` or `openai:NAME`."
        " If empty, hints come from templates and no model is contacted.",
    ).tag(config=True)
    model_url = Unicode("", help="The address of the model's server. If empty, its client's default.").tag(
        config=True
    )
    model_timeout = Float(
        DEFAULT_TIMEOUT_SECONDS,
        min=0,
        max=60 * 60,
        help="Seconds that a model may take for one hint, retries included, before a template is used.",
    ).tag(config=True)

    @validate("store_folder")
    def _fix_folder(self, proposal: Any) -> str:
        """A later `%cd` must not move the store."""
        folder: str = proposal["value"].strip()
        return folder and os.path.abspath(os.path.expanduser(folder))  # noqa: PTH100, PTH111 (never raise)

    @validate("model")
    def _check_model(self, proposal: Any) -> str:
        name: str = proposal["value"].strip()
        if name:
            from hinttutor_ext.hints.models.names import parse_model_name

            try:
                parse_model_name(name)
            except ValueError as error:
                raise TraitError(str(error)) from None
        return name
