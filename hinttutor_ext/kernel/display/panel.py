"""The live panel of one exercise. Its widgets are only ever touched from the kernel's event loop."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from time import monotonic

from hinttutor_ext.kernel.conversation import Conversation, Reply
from hinttutor_ext.kernel.display.beacon import beacon
from hinttutor_ext.kernel.display.blocks import Say, as_text
from hinttutor_ext.kernel.display.controls import Controls, set_visible
from hinttutor_ext.kernel.display.countdown import Countdown
from hinttutor_ext.kernel.display.html import as_html
from hinttutor_ext.kernel.display.mailbox import Mailbox, awaits_ta
from hinttutor_ext.kernel.display.questions import CHECK, HYPOTHESIS, Question, question_for
from hinttutor_ext.kernel.display.saved import SavedCopy
from hinttutor_ext.kernel.display.views import folded_part, main_part
from hinttutor_ext.kernel.faults import describe_fault
from hinttutor_ext.tutor.records import Standing

_SETTLE_SECONDS = 0.1
"""A browser reports Enter just before it sends the text."""
_DOUBLE_CLICK_SECONDS = 0.5


class Panel:
    def __init__(self, conversation: Conversation, standing: Standing) -> None:
        self._conversation, self._standing = conversation, standing
        self._question: Question | None = None
        self._drafts: dict[Question | None, str] = {}
        self._request: asyncio.Task[None] | None = None
        self._mailbox = Mailbox(lambda: conversation.tutor.standing(standing.exercise), self._show_ta_reply)
        self._answered_at = 0.0
        controls = self.controls = Controls()
        self._countdown, self.saved = Countdown(controls.countdown), SavedCopy()
        controls.button.on_click(lambda _: self._start(self._send))
        controls.box.on_msg(self._on_box_message)
        controls.helpful.on_click(lambda _: self._start(lambda: self._rate(helpful=True)))
        controls.unhelpful.on_click(lambda _: self._start(lambda: self._rate(helpful=False)))
        controls.ask_ta.on_click(lambda _: self._start(self._ask_ta))

    def take_run(self, conversation: Conversation, standing: Standing) -> None:
        self._conversation = conversation
        self.show(standing)

    def show(self, standing: Standing, notice: str = "") -> None:
        controls, self._standing, hint = self.controls, standing, standing.hint_in_view
        controls.main.value = as_html(main_part(standing))
        controls.folded.value = as_html(folded_part(standing))
        self._say(notice)
        is_rated = hint is not None and hint.helpful is not None
        set_visible(controls.rating, hint)
        set_visible(controls.helpful, not is_rated)
        set_visible(controls.unhelpful, not is_rated)
        controls.thanks.value = as_html([Say("Thank you for rating this hint.", is_aside=True)] * is_rated)
        self._ask(question_for(standing), standing.held)
        if standing.held and self._question:
            self._countdown.start(standing.seconds_left)
        else:
            self._countdown.stop()
        may_refer = standing.referral and standing.state == "failing" and not standing.exam
        set_visible(controls.referral, may_refer and not awaits_ta(standing))
        self._mailbox.follow(standing)
        controls.beacon.value = beacon(standing)
        self.saved.update(standing)

    def close(self) -> None:
        self._countdown.stop()
        self._mailbox.close()
        if self._request:
            self._request.cancel()
        self.controls.close()

    def _ask(self, question: Question | None, held: str) -> None:
        box = self.controls.box
        if question != self._question:
            self._drafts[self._question], box.value = box.value, self._drafts.pop(question, "")
            self._question = question
        set_visible(self.controls.form, question)
        if question:
            box.description, box.placeholder = question.prompt, question.placeholder
            self.controls.button.description = question.button
        if question == HYPOTHESIS:
            box.value = box.value or held

    def _say(self, notice: str, *, is_heard_only: bool = False) -> None:
        attributes = 'role="alert"' + ' class="ht-heard-only"' * is_heard_only
        self.controls.notice.value = notice and f"<div {attributes}>{as_html([Say(notice)])}</div>"

    def _on_box_message(self, box: object, message: dict[str, object], buffers: object) -> None:
        if message.get("event") == "submit":
            self._start(self._send)

    def _start(self, request: Callable[[], Awaitable[None]]) -> None:
        if self._request is None:
            self._request = asyncio.ensure_future(self._guarded(request))

    async def _guarded(self, request: Callable[[], Awaitable[None]]) -> None:
        try:
            await request()
        except Exception as fault:
            self._say(describe_fault(fault))
        finally:
            self._request = None

    async def _send(self) -> None:
        await asyncio.sleep(_SETTLE_SECONDS)
        box, question, conversation = self.controls.box, self._question, self._conversation
        text = box.value
        if not text and monotonic() - self._answered_at < _DOUBLE_CLICK_SECONDS:
            return
        self._say("Thinking about your code ...")
        if question == CHECK or (question == HYPOTHESIS and conversation.is_check(text)):
            reply = conversation.state_check(text)
        else:
            reply = await asyncio.to_thread(
                conversation.hint if question == HYPOTHESIS else conversation.explain, text
            )
        if not reply.refusal and box.value == text:
            box.value, self._answered_at = "", monotonic()
        self._show_reply(reply)

    async def _rate(self, *, helpful: bool) -> None:
        reply = await asyncio.to_thread(self._conversation.rate, helpful=helpful)
        self.show(reply.standing, reply.refusal)
        self.controls.box.focus()  # The button that had the focus is gone.

    async def _ask_ta(self) -> None:
        await asyncio.sleep(_SETTLE_SECONDS)
        if not awaits_ta(self._standing):
            tutor, exercise = self._conversation.tutor, self._conversation.exercise
            self.show(await asyncio.to_thread(tutor.ask_ta, exercise, self.controls.box.value))
            self._say("A TA has your question.", is_heard_only=True)
            self.controls.box.focus()

    def _show_ta_reply(self, standing: Standing) -> None:
        self.show(standing)
        self._say("A TA has replied.", is_heard_only=True)

    def _show_reply(self, reply: Reply) -> None:
        self.show(reply.standing, reply.refusal)
        if reply.is_early or not reply.refusal:
            # It is already on the screen, but a screen reader must be told.
            *_, news = main_part(replace(reply.standing, referral=None))
            self._say(reply.refusal or as_text([news]), is_heard_only=True)
