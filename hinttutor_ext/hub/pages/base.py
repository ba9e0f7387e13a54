"""What all pages share: their frame, their forms, and the one door to a cohort.

Whatever is put into a template is escaped.
"""

from base64 import b64encode
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from importlib.resources import files
from sqlite3 import Connection
from typing import Any, ClassVar, TypeVarTuple
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from hinttutor_ext.hub.classroom.demo import DEMO_COHORT
from hinttutor_ext.hub.web.base import BaseHandler, Refused, Result
from hinttutor_ext.hub.web.groups import missing_group_warning
from hinttutor_ext.instructor.charts import chart_styles, with_code
from hinttutor_ext.tutor.replies import counted

Given = TypeVarTuple("Given")

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))


class Page(BaseHandler):
    notices: ClassVar[dict[str, str]] = {}
    """What to say after each action. The address holds only the key, so a link cannot put words here."""
    cohort: str | None = None
    warning = ""

    def set_default_headers(self) -> None:
        super().set_default_headers()
        allowed = f"style-src {_style_hash()}; img-src data:; form-action 'self'"
        self.set_header(
            "Content-Security-Policy",
            f"default-src 'none'; {allowed}; base-uri 'none'; frame-ancestors 'none'",
        )

    def link(self, *path: str, cohort: str | None = None, **query: str) -> str:
        """Make the address of a cohort's page: by default, of the cohort in view."""
        parts = (quote(part, safe="") for part in ("cohorts", cohort or self.cohort or "", *path))
        return self.prefix + "/".join(parts) + (f"?{urlencode(query)}" if query else "")

    def typed(self, name: str) -> str:
        """A field of the form. `get_body_argument` would turn control characters into spaces."""
        value = self.decode_argument(self.request.body_arguments.get(name, [b""])[-1], name)
        return value.replace("\r\n", "\n")

    def show(self, template: str, *, problem: str = "", notice: str = "", **values: object) -> None:
        """Send a page. With a `problem`, the template is to show the form again with all that was typed."""
        if problem:
            self.set_status(400)
        notice = "" if problem else notice or self.notices.get(self.get_query_argument("done", ""), "")
        frame, service = _environment().get_template(template), self.startup.service
        html = frame.render(
            values,
            page=self,
            caller=getattr(self, "caller", None),
            is_simulated=self.cohort == DEMO_COHORT,
            notice=notice,
            problem=problem,
            xsrf=lambda: Markup(self.xsrf_form_html()),
            minimum=(service.settings if service else self.startup.settings).min_group,
            now=service.clock() if service else None,
        )
        self.finish(html)

    def done(self, action: str) -> None:
        query = {name: self.get_query_argument(name) for name in self.request.query_arguments}
        self.redirect(f"{self.request.path}?{urlencode(query | {'done': action})}", status=303)

    def download(self, name: str, media_type: str, body: bytes | str) -> None:
        self.set_header("Content-Type", media_type)
        self.set_header("Content-Disposition", f'attachment; filename="{name}"')
        self.finish(body)

    async def in_store(
        self, work: Callable[[Connection, *Given], Result], *given: *Given, writes: bool = False
    ) -> Result:
        """Do the work in one transaction, off the server's thread."""

        def in_transaction() -> Result:
            database = self.service.database
            with database.writing() if writes else database.reading() as connection:
                return work(connection, *given)

        return await self.in_thread(in_transaction)

    def write_error(self, status_code: int, **details: Any) -> None:
        self.show("error.html", status=status_code, message=self.error_message(**details))


class CohortPage(Page):
    """An instructor's page. The first part of its path is the cohort, checked before any method runs."""

    cohort: str

    async def prepare(self) -> None:
        await super().prepare()
        if self._finished:
            return
        if not self.caller.teaches:
            raise Refused(403, "This page is for instructors.")
        if (cohort := self.path_args.pop(0)) not in self.caller.teaches:
            raise Refused(403, "You do not teach that cohort.")
        self.cohort = cohort
        if cohort != DEMO_COHORT:
            self.warning = await missing_group_warning(self.hub_auth, cohort)


def unknown_action() -> Refused:
    return Refused(400, "This form is not one that the page knows. Load the page again.")


@cache
def _style_hash() -> str:
    """What a content security policy needs to allow the pages' own styles and no others."""
    return f"'sha256-{b64encode(sha256(_styles().encode()).digest()).decode()}'"


def _moment(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC):%Y-%m-%d %H:%M} UTC"


def _duration(seconds: float) -> str:
    spans = (counted(int(seconds // size), unit) for unit, size in _UNITS if seconds >= size)
    return next(spans, "under a minute")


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
    environment.filters.update(counted=counted, duration=_duration, moment=_moment, with_code=with_code)
    return environment
