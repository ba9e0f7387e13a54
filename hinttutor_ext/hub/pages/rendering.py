"""Fills the templates. Whatever is put into one is escaped."""

import re
from base64 import b64encode
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from hinttutor_ext.instructor.charts import chart_styles

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def style_hash() -> str:
    """What a content security policy needs to allow the pages' own styles and no others."""
    return f"'sha256-{b64encode(sha256(_styles().encode()).digest()).decode()}'"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _duration(seconds: float) -> str:
    spans = (counted(int(seconds // size), unit) for unit, size in _UNITS if seconds >= size)
    return next(spans, "under a minute")


def _moment(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC):%Y-%m-%d %H:%M} UTC"


def _with_code(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@cache
def _styles() -> str:
    return chart_styles() + files(__package__).joinpath("pages.css").read_text(encoding="utf-8")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(styles=Markup(_styles()))
    environment.filters.update(counted=counted, duration=_duration, moment=_moment, with_code=_with_code)
    return environment
