"""What can be asked about loops, variables, conditions and calls, near the line of a bug."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile, zip_longest

from hinttutor_ext.diagnosis.evidence.run import Frame, Moment, Run, Value
from hinttutor_ext.exercises.shown import listed
from hinttutor_ext.hints.questions.focus import Focus
from hinttutor_ext.hints.questions.observation import (
    ORDINALS,
    Observation,
    is_in_message,
    is_typable,
    kind_in_words,
    kind_with_value,
    times,
)
from hinttutor_ext.hints.questions.typed import UNREAD, literal
from hinttutor_ext.hints.wording import Facts, quoted
from hinttutor_ext.notebook.text import tokens

_ABOUT_KINDS = ("TypeError", "AttributeError")
_MAX_LISTED = 6


def observe_code(run: Run, focus: Focus, frame: int) -> Iterator[Observation]:
    """What the call with this number does. The most concrete observations come first."""
    call = _Call(run, focus, frame)
    if call.moments:
        yield from call.at_the_error()
        yield from () if run.was_stopped else call.at_the_line()
        yield from call.in_the_loop()
        yield from call.at_the_end()
        yield from call.of_inner_calls()
    if not (run.was_stopped or (focus.error and focus.error.kind == "RecursionError")):
        yield from call.of_parts()


def frame_of(run: Run, focus: Focus) -> int:
    """The call in which the run goes astray."""
    visits = [moment for moment in run.moments if moment.at == focus.at]
    if focus.visit > 1:
        visits = visits[focus.visit - 1 :] or visits
    raised = [moment for moment in visits if moment.raised]
    inside = [moment for moment in run.moments if moment.stack[-1].function == focus.place.region.function]
    return next((moment.stack[-1].number for moment in (*raised, *visits, *inside)), 0)


@dataclass(frozen=True)
class _Call:
    run: Run
    focus: Focus
    number: int

    @cached_property
    def moments(self) -> list[Moment]:
        return [moment for moment in self.run.moments if moment.stack[-1].number == self.number]

    def at_the_error(self) -> Iterator[Observation]:
        error, failed = self.focus.error, next((m for m in self.run.moments if m.raised), None)
        if not (error and failed) or self.run.was_stopped or self.run.is_cut:
            return
        held, indexed = self._held(failed), re.findall(r"([\w.]+)\[", failed.code)
        names = [name for name in self.focus.names_on(failed.at) if name in held]
        is_position = error.kind == "IndexError"
        names.sort(key=lambda name: name in indexed if is_position else name != self.focus.place.variable)
        for name in (name for name in names if name in self.focus.names_in_region):
            value, facts = held[name], self._facts(failed.stack[-1], name=quoted(name), when="at_the_error")
            is_suspect = name in (self.focus.place.variable, *tokens(self.focus.place.expression or ""))
            if error.kind in _ABOUT_KINDS and (kind := kind_in_words(value.sketch)):
                told = {**facts, "shown": kind_with_value(value)}
                is_odd = not value.sketch.is_data and is_in_message(value.sketch, error)
                if is_odd and value.sketch.type == "float" and "integer" in error.message:
                    told = {**facts, "shown": quoted(value.text)}
                    yield Observation("decimal", (name, "error"), "True", told, is_telling=True)
                else:
                    yield Observation("kind", (name, "error"), kind, told, is_telling=is_odd)
            elif error.kind == "KeyError" and name in indexed and value.sketch.shape == (len(value.keys),):
                keys = [literal(key) for key in value.keys]
                shown = {**facts, "shown": listed([f"`{key}`" for key in value.keys])}
                if value.sketch.type == "dict" and UNREAD not in keys and len(keys) <= _MAX_LISTED:
                    yield Observation("keys", (name, "error"), repr(keys), shown, is_telling=True)
            elif is_typable(value):
                is_news = is_suspect and not self._is_as_given(name, value)
                shown = {**facts, "shown": quoted(value.text)}
                yield Observation("value", (name, "error"), value.text, shown, is_telling=is_news)

    def at_the_line(self) -> Iterator[Observation]:
        visits = [moment for moment in self.moments if moment.at == self.focus.at]
        for turn, (ordinal, moment) in enumerate(zip_longest(ORDINALS[: len(visits)], visits), 1):
            when = "after_a_visit" if len(visits) > 1 else "after_the_line"
            facts = self._facts(ordinal=ordinal, when=when, before=self._state(self._before(moment), moment))
            if moment.chose is not None and (test := re.fullmatch(r"(?:if|elif|while) ?(.+):", moment.code)):
                told = {"name": quoted(test[1]), "state": facts["before"], "shown": str(moment.chose).lower()}
                is_astray = turn == min(self.focus.visit, len(visits)) and not self.focus.error
                if told["state"]:
                    yield Observation("truth", (turn,), str(moment.chose), {**facts, **told}, True, is_astray)
            elif (
                ordinal
                and moment.chose is None
                and not (moment.raised or self.focus.is_literal or "return" in moment.code)
            ):
                for name in dict.fromkeys([*moment.changed, *self.focus.names_on(moment.at)]):
                    yield from self._value(moment, name, ("line", ordinal), facts, names_the_line=True)
        if self._has_ended and self.focus.is_counted:
            count = len(visits)
            yield Observation("visits", (), str(count), self._facts(shown=times(count)), names_the_line=True)

    def in_the_loop(self) -> Iterator[Observation]:
        head, lines = self.focus.loop or (None, range(0))
        start = next((n for n, moment in enumerate(self.moments) if moment.at == head), None)
        if start is None:
            return
        inside = list(takewhile(lambda m: m.at.line in lines or not m.at.line, self.moments[start:]))
        is_reentered = sum(moment.at == head for moment in self.moments) > sum(m.at == head for m in inside)
        facts = self._facts(again=is_reentered)
        yield from self._passes(inside[0], facts)
        names = [name for name in self.focus.names_in_loop if name != self._loop_variable(inside[0])]
        changing = {name for moment in inside for name in moment.changed}
        if self.run.was_stopped:  # Only what the loop tests can say why it goes on.
            names = [name for name in names if name in self.focus.names_on(inside[0].at)]
        elif start:
            for name in names:
                yield from self._value(
                    self.moments[start - 1], name, ("start",), {**facts, "when": "at_start"}
                )
        ends = [inside[n - 1] for n, moment in enumerate(inside) if n and moment.at == head]
        for ordinal, end in zip(ORDINALS, ends, strict=False):
            for name in names:
                told = {**facts, "when": "after_a_pass", "ordinal": ordinal, "is_still": name not in changing}
                yield from self._value(end, name, ("pass", ordinal), told, is_telling=self.run.was_stopped)

    def at_the_end(self) -> Iterator[Observation]:
        last = self.moments[-1]
        if not self._has_ended or last.raised:
            return
        function = last.stack[-1].function
        facts = self._facts(when="at_return" if function else "at_the_end")
        if function and last.at.line and self.focus.has_branches:
            shown = {**facts, "shown": f"line {last.at.line}"}
            gives = None if last.returned is None else self.run.values[last.returned].text
            is_none = gives == "None" and not last.printed
            yield Observation("last_line", (), str(last.at.line), shown, is_telling=is_none)
        counters = {loop.variable for loop in self.run.loops}  # What these are left with means nothing.
        for name in self.focus.names_in_region:
            yield from () if name in counters else self._value(last, name, ("end",), facts)

    def of_inner_calls(self) -> Iterator[Observation]:
        """What the function is asked, and gives, where it is not what the check calls."""
        outer = 0 if self.focus.is_data_work and not self.focus.call else 1
        frames = (m for m in self.run.moments if m.returned is not None and m.depth > outer)
        for moment in frames:
            frame, value = moment.stack[-1], self.run.values[moment.returned or 0]
            if frame.function == self.focus.place.region.function and is_typable(value):
                facts = {"name": quoted(frame.call), "shown": quoted(value.text), "call": None}
                yield Observation("result", (frame.call,), value.text, facts)

    def of_parts(self) -> Iterator[Observation]:
        """What the expressions on the line come to, the last time that they are worked out."""
        # A `for` works out what it goes through just once.
        loops = (loop for loop in self.run.loops if loop.at == self.focus.at and loop.variable)
        is_repeated = dict(self.run.visits).get(self.focus.at, 1) > 1 + sum(loop.count for loop in loops)
        pieces = [piece for piece in self.run.pieces if piece.at in self.focus.statement and not piece.name]
        for piece in sorted(pieces, key=lambda piece: piece.code != self.focus.place.expression):
            value, kind = self.run.values[piece.value], kind_in_words(self.run.values[piece.value].sketch)
            if (
                piece.code.isidentifier()
                or literal(piece.code) is not UNREAD
                or piece.code.startswith("print(")
                or self.focus.repeats(piece.code)
            ):
                continue
            when = "last_time" if is_repeated else "there"
            facts = {"call": self._checked_call, "name": quoted(piece.code), "when": when}
            suspect = self.focus.place.expression or ""
            is_suspect = piece.code == suspect or (
                piece.code in suspect and not piece.code.startswith("len(")
            )
            is_odd = not value.sketch.is_data and is_in_message(value.sketch, self.focus.error)
            if value.sketch.type == "range" and value.sketch.shape[0] <= _MAX_LISTED:
                told = {
                    **facts,
                    "shown": listed([f"`{item}`" for item in value.items]) or "no numbers at all",
                }
                yield Observation(
                    "range", (piece.code,), f"[{', '.join(value.items)}]", told, True, is_suspect
                )
            elif kind and is_odd and (is_suspect or not self.focus.is_past(self.focus.end)):
                yield Observation(
                    "kind", (piece.code,), kind, {**facts, "shown": kind_with_value(value)}, True, True
                )
            elif is_typable(value):
                told = {**facts, "shown": quoted(value.text)}
                yield Observation("part", (piece.code,), value.text, told, True, is_suspect)
            elif kind:
                yield Observation("kind", (piece.code,), kind, {**facts, "shown": kind}, True)

    @property
    def _checked_call(self) -> str | None:
        """The check's call, unless this one was made before it, by the cells."""
        stack = self.moments[0].stack if self.moments else ()
        outermost = next((frame.function for frame in stack if frame.function), None)
        is_known = outermost and self.moments[0].depth <= len(stack) and not outermost.startswith("__")
        return None if is_known and f"{outermost}(" not in (self.focus.call or "") else self.focus.call

    @property
    def _has_ended(self) -> bool:
        return not (self.run.is_cut or self.run.was_stopped)

    def _passes(self, entry: Moment, facts: Facts) -> Iterator[Observation]:
        """The record counts a loop only the first time that the run enters it."""
        loop = next((loop for loop in self.run.loops if loop.at == entry.at), None)
        if (
            not loop
            or self.run.was_stopped
            or entry is not next(m for m in self.run.moments if m.at == loop.at)
        ):
            return
        told, taken = {**facts, "name": quoted(loop.variable)}, f"[{', '.join(loop.taken)}]"
        is_whole = 0 < len(loop.taken) == loop.count and literal(taken) is not UNREAD and len(taken) < 50
        if is_whole:
            shown = f"{'only ' * (loop.count == 1)}{listed([f'`{value}`' for value in loop.taken])}"
            yield Observation("taken", (), taken, {**told, "shown": shown})
        if not any(moment.raised for moment in self.moments):
            yield Observation("passes", (), str(loop.count), {**facts, "shown": times(loop.count)})
        if not is_whole and loop.last and literal(loop.last) is not UNREAD:
            last = {**told, "shown": quoted(loop.last), "when": "in_last_pass"}
            yield Observation("value", (loop.variable, "last"), loop.last, last)

    def _loop_variable(self, entry: Moment) -> str | None:
        return next((loop.variable for loop in self.run.loops if loop.at == entry.at), None)

    def _value(
        self, moment: Moment, name: str, about: tuple[str, ...], facts: Facts, **marks: bool
    ) -> Iterator[Observation]:
        value = self._held(moment).get(name)
        if value and is_typable(value):
            told = {**facts, "name": quoted(name), "shown": quoted(value.text)}
            yield Observation("value", (name, *about), value.text, told, **marks)

    def _held(self, moment: Moment) -> dict[str, Value]:
        return self.run.named(moment.stack[-1].variables)

    def _is_as_given(self, name: str, value: Value) -> bool:
        given = self.run.named(self.run.arguments).get(name)
        return given is not None and given.text == value.text

    def _before(self, moment: Moment) -> dict[str, Value]:
        """The variables as the line starts."""
        if not moment.changed:
            return self._held(moment)
        earlier = list(takewhile(lambda other: other is not moment, self.moments))
        return self._held(earlier[-1]) if earlier else {}

    def _state(self, held: dict[str, Value], moment: Moment) -> str | None:
        names = [name for name in self.focus.names_on(moment.at) if name in held]
        if not all(is_typable(held[name]) for name in names):
            return None
        return listed([f"`{name}` is `{held[name].text}`" for name in names]) or None

    def _facts(self, frame: Frame | None = None, **facts: str | bool | None) -> Facts:
        """A question names the check's own call where that is this one, and else the call as it was made."""
        frame = frame or self.moments[0].stack[-1]
        calls = {m.stack[-1].number for m in self.run.moments if m.stack[-1].function == frame.function}
        is_only = len(calls) == 1 and not self.run.is_cut
        if frame.function is None or (is_only and self.focus.call):
            return {"call": self._checked_call if frame.function else None, **facts}
        call = quoted(frame.call)
        return {"call": call, "is_vague": not (call or is_only), **facts}
