"""The live panel of one exercise. Its widgets are only ever touched from the kernel's event loop."""

import asyncio
from collections.abc import Awaitable, Callable
from math import ceil
from time import monotonic

from hinttutor_ext.kernel.conversation import Conversation, Reply
from hinttutor_ext.kernel.display.blocks import Say, as_text
from hinttutor_ext.kernel.display.controls import Controls, set_visible
from hinttutor_ext.kernel.display.html import as_html
from hinttutor_ext.kernel.display.questions import CHECK, HYPOTHESIS, Question, question_for
from hinttutor_ext.kernel.display.replies import countdown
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
        self._tick: asyncio.TimerHandle | None = None
        self._answered_at = 0.0
        controls = self.controls = Controls()
        controls.button.on_click(lambda _: self._start(self._send))
        controls.box.on_msg(self._on_box_message)
        controls.helpful.on_click(lambda _: self._start(lambda: self._rate(helpful=True)))
        controls.unhelpful.on_click(lambda _: self._start(lambda: self._rate(helpful=False)))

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
        self._count_down(monotonic() + standing.seconds_left if standing.held and self._question else None)

    def close(self) -> None:
        self._count_down(None)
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

    def _count_down(self, end: float | None) -> None:
        """The kernel holds the time, so a reloaded page shows the same. The browser sends nothing for it."""
        if self._tick:
            self._tick.cancel()
        seconds = ceil(end - monotonic()) if end else 0
        self.controls.countdown.value = (
            f'<div role="timer">{as_html([Say(countdown(seconds))])}</div>' if end else ""
        )
        if end and seconds > 0:
            self._tick = asyncio.get_running_loop().call_later(1, self._count_down, end)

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

    def _show_reply(self, reply: Reply) -> None:
        self.show(reply.standing, reply.refusal)
        if (
            reply.is_early or not reply.refusal
        ):  # It is already on the screen, but a screen reader must be told.
            *_, news = main_part(reply.standing)
            self._say(reply.refusal or as_text([news]), is_heard_only=True)
