"""The live panel of one exercise. Its widgets are only ever touched from the kernel's event loop."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from html import escape
from time import monotonic
from uuid import uuid4

import msgspec
from IPython.display import publish_display_data

from hinttutor_ext.kernel.conversation import Conversation, Reply
from hinttutor_ext.kernel.display.blocks import Say, as_html, as_page, as_text
from hinttutor_ext.kernel.display.controls import Asker, Controls, Countdown, set_visible
from hinttutor_ext.kernel.display.picture import Picture, run_as_table
from hinttutor_ext.kernel.display.views import (
    ANSWER,
    CARRY_ON,
    CHECK,
    EDGE_CASE,
    HYPOTHESIS,
    Form,
    folded_part,
    form_for,
    lines_to_point_at,
    main_part,
    side_form_for,
    stated_checks_of,
    whole_text,
)
from hinttutor_ext.kernel.faults import describe_fault
from hinttutor_ext.tutor.records import ExerciseStatus
from hinttutor_ext.tutor.stated import read_statement

_SETTLE_SECONDS, _LATE_TEXT_SECONDS = 0.1, 1.5
"""A browser reports Enter just before it sends the text; a busy one, long before."""
_DOUBLE_CLICK_SECONDS = 0.5


class Panel:
    def __init__(self, conversation: Conversation, status: ExerciseStatus) -> None:
        self._conversation, self._status = conversation, status
        self._request: asyncio.Task[None] | None = None
        self.polled_at = 0.0
        self._answered_at, self._loop = 0.0, asyncio.get_running_loop()
        controls = self.controls = Controls()
        self._countdown, self.saved = Countdown(controls.countdown), SavedCopy()
        for asker in controls.form, controls.side_form:
            asker.on_send(partial(self._start, partial(self._send, asker)))
        controls.skip.on_click(lambda _: self._start(partial(self._press, self._conversation.skip)))
        controls.helpful.on_click(lambda _: self._start(lambda: self._rate(helpful=True)))
        controls.unhelpful.on_click(lambda _: self._start(lambda: self._rate(helpful=False)))
        controls.add_check.on_click(lambda _: self._offer_check())
        controls.ask_ta.on_click(lambda _: self._start(self._ask_ta))

    def take_run(self, conversation: Conversation, status: ExerciseStatus) -> None:
        self._conversation = conversation
        self.show(status)

    def show(self, status: ExerciseStatus, notice: str = "") -> None:
        controls, self._status, hint = self.controls, status, status.hint_in_view
        controls.main.value = as_html(main_part(status))
        controls.folded.value = as_html(folded_part(status))
        self._say(notice)
        is_rated = hint is not None and hint.helpful is not None
        set_visible(controls.rating, hint)
        set_visible(controls.helpful, not is_rated)
        set_visible(controls.unhelpful, not is_rated)
        controls.thanks.value = as_html([Say("Thank you for rating this hint.", is_aside=True)] * is_rated)
        self._ask(form_for(status), status.held)
        controls.side_form.ask(side_form_for(status))
        controls.offer_readings(hint.open_readings if hint else (), self._choose)
        controls.stepper.show(Picture.of(status))
        controls.list_stated(stated_checks_of(status), lambda call: self._start(lambda: self._withdraw(call)))
        if status.held and controls.form.form:
            self._countdown.start(status.seconds_left)
        else:
            self._countdown.stop()
        may_refer = status.referral and status.state == "failing" and not status.exam
        set_visible(controls.referral, may_refer and not awaits_ta(status))
        controls.beacon.value = beacon(status) + self.saved.hider
        self.saved.update(status)

    @property
    def is_waiting(self) -> bool:
        """Whether an instructor or a TA could change what it shows."""
        return self._status.exam or awaits_ta(self._status) or self._countdown.is_running

    async def poll(self) -> bool:
        """Show what an instructor or a TA has changed, and say whether there was anything."""
        shown, self.polled_at = self._status, monotonic()
        status = await asyncio.to_thread(self._conversation.tutor.status, shown.exercise)
        has_reply = awaits_ta(shown) and not (awaits_ta(status) or status.exam)
        is_news = has_reply or status.exam != shown.exam or not self._countdown.agrees(status.seconds_left)
        # Nothing that was fetched before a status may be shown after it.
        if is_news and self._status is shown and not self._request:
            self.show(status)
            self._say("A TA has replied." * has_reply, is_heard_only=True)
        return is_news

    def close(self) -> None:
        self._countdown.stop()
        if self._request:
            self._request.cancel()
        self.controls.close()

    def _ask(self, form: Form | None, held: str) -> None:
        controls, status = self.controls, self._status
        controls.form.ask(form)
        is_working = status.state in ("passing", "unchecked") and not status.exam
        set_visible(controls.add_check, is_working and form != CHECK)
        set_visible(controls.skip, status.is_doubted or status.asks_why)
        controls.skip.description = "It is as I meant" if status.is_doubted else "Skip this question"
        controls.offer_lines(lines_to_point_at(status) if form == HYPOTHESIS else [])
        if form == HYPOTHESIS:
            controls.box.value = controls.box.value or held

    def _choose(self, reading: str) -> None:
        self._start(partial(self._press, partial(self._conversation.respond, reading)))

    def _offer_check(self) -> None:
        self._ask(CHECK, "")
        self.controls.focus()

    async def _withdraw(self, call: str) -> None:
        self._show_reply(self._conversation.withdraw_check(call))
        self.controls.focus()  # The button that had the focus is gone.

    def _say(self, notice: str, *, is_heard_only: bool = False) -> None:
        attributes = 'role="alert"' + ' class="ht-heard-only"' * is_heard_only
        self.controls.notice.value = notice and f"<div {attributes}>{as_html([Say(notice)])}</div>"

    def _start(self, request: Callable[[], Awaitable[None]]) -> None:
        """A click may arrive on a subshell's thread, where nothing could stop the student's code."""

        def begin() -> None:
            self._request = self._request or asyncio.ensure_future(self._guarded(request))

        self._loop.call_soon_threadsafe(begin)

    async def _guarded(self, request: Callable[[], Awaitable[None]]) -> None:
        try:
            await request()
        except (Exception, KeyboardInterrupt) as fault:
            self._say(describe_fault(fault))
        finally:
            self._request = None

    async def _send(self, asker: Asker) -> None:
        await asyncio.sleep(_SETTLE_SECONDS)
        controls, form, started = self.controls, asker.form, monotonic()
        pointed = controls.pointer.value if form == HYPOTHESIS else ""
        if not (asker.box.value or pointed) and started - self._answered_at < _DOUBLE_CLICK_SECONDS:
            return
        while not (asker.box.value or pointed) and monotonic() - started < _LATE_TEXT_SECONDS:
            await asyncio.sleep(_SETTLE_SECONDS)
        text = asker.box.value
        self._say("Thinking about your code ...")
        is_named = pointed and not text.startswith(pointed)
        reply = await self._take(form, ": ".join(filter(None, (pointed, text))) if is_named else text)
        if (reply.is_met or not reply.refusal) and asker.box.value == text:
            asker.box.value, self._answered_at = "", monotonic()
        if pointed and not reply.refusal:
            controls.pointer.value = ""
        self._show_reply(reply)
        if asker.form is None:
            controls.focus()  # The box that had the focus is gone.

    async def _take(self, form: Form | None, text: str) -> Reply:
        """What runs the student's code stays on this thread."""
        conversation, stated = self._conversation, read_statement(text)
        if form == CHECK:
            return conversation.wonder(text)
        if form in (ANSWER, EDGE_CASE):
            return await asyncio.to_thread(conversation.respond, text)
        # In a post-mortem, "i should be 1" is an explanation.
        may_be_check = stated and (form == HYPOTHESIS or "(" in stated.call or stated.is_printed)
        if may_be_check and conversation.is_check(text):
            return conversation.state_check(text)
        return await asyncio.to_thread(
            conversation.hint if form == HYPOTHESIS else conversation.explain, text
        )

    async def _press(self, request: Callable[[], Reply]) -> None:
        self._show_reply(await asyncio.to_thread(request))
        self.controls.focus()  # The button that had the focus is gone.

    async def _rate(self, *, helpful: bool) -> None:
        reply = await asyncio.to_thread(self._conversation.rate, helpful=helpful)
        self.show(reply.status, reply.refusal)
        self.controls.focus()  # The button that had the focus is gone.

    async def _ask_ta(self) -> None:
        await asyncio.sleep(_SETTLE_SECONDS)
        if not awaits_ta(self._status):
            tutor, exercise = self._conversation.tutor, self._conversation.exercise
            self.show(await asyncio.to_thread(tutor.ask_ta, exercise, self.controls.box.value))
            self._say("A TA has your question.", is_heard_only=True)
            self.controls.focus()

    def _show_reply(self, reply: Reply) -> None:
        self.show(reply.status, reply.refusal)
        if reply.is_early or not reply.refusal:
            # It is already on the screen, but a screen reader must be told.
            *_, news = main_part(replace(reply.status, referral=None))
            self._say(reply.refusal or as_text([news]), is_heard_only=True)


def beacon(status: ExerciseStatus) -> str:
    """`data-fixed` differs after each post-mortem, so that the element is made anew and is heard again."""
    mark = escape(msgspec.json.encode(status.mark).decode())
    fixed = status.explanation.id if status.explanation else "unexplained" * status.asks_why
    return f'<hinttutor-beacon data-mark="{mark}" data-fixed="{fixed}"></hinttutor-beacon>'


def awaits_ta(status: ExerciseStatus) -> bool:
    return status.referral is not None and status.referral.is_waiting


class SavedCopy:
    """A copy of the panel for the saved notebook, where Jupyter keeps no more of a widget than its id."""

    def __init__(self) -> None:
        self._id = self._shown_in = uuid4().hex
        self._forms: dict[str, str] = {}
        self.hider = f"<style>.ht-saved.ht-saved.ht-{self._id} {{ display: none !important; }}</style>"
        """The live panel holds this, so on any page the copy is hidden for just as long as that is there."""

    def publish(self, status: ExerciseStatus, kept_output: str) -> None:
        """It has to come straight after the widgets' output: panel.css finds one by the other."""
        self._forms, self._shown_in = _forms_of(status, self._id), kept_output or self._shown_in
        publish_display_data(self._forms, transient={"display_id": self._shown_in}, update=bool(kept_output))

    def update(self, status: ExerciseStatus) -> None:
        if self._forms and (forms := _forms_of(status, self._id)) != self._forms:
            self._forms = forms
            publish_display_data(forms, transient={"display_id": self._shown_in}, update=True)


def _forms_of(status: ExerciseStatus, key: str) -> dict[str, str]:
    page = as_page([*main_part(status), *run_as_table(status), *folded_part(status), CARRY_ON])
    # An untrusted notebook loses its style sheets, and shows the text of the widgets' own output.
    html = f'<div class="ht-saved ht-{key}" style="display: none">{page}</div>'
    return {"text/plain": whole_text(status), "text/html": html}
