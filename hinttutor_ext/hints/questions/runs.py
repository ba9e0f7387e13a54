"""Weighs what the student's run shows: what bears on the bug, and what they could foresee."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from hinttutor_ext.diagnosis.evidence.run import Run
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.outcome import CheckResult
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.facts import facts_of
from hinttutor_ext.hints.guard.quoting import squeezed
from hinttutor_ext.hints.guard.secret import secret_of
from hinttutor_ext.hints.kinds import told_pattern
from hinttutor_ext.hints.questions.focus import Focus
from hinttutor_ext.hints.questions.observation import Observation
from hinttutor_ext.hints.questions.of_code import frame_of, observe_code
from hinttutor_ext.hints.questions.of_data import observe_data, observe_failure
from hinttutor_ext.hints.questions.topics import wordings
from hinttutor_ext.hints.records import LINE_LEVEL, data_of
from hinttutor_ext.hints.wording import Facts, first_of
from hinttutor_ext.notebook.text import tokens

_OPTIONAL = ("call", "name", "when", "ordinal", "state", "column", "row", "again", "before", "is_vague")
_ODD_IN_ANY_RUN = ("contents", "taken", "range", "truth")
"""These can surprise a student even where the fixed run has the same."""
_SELDOM_FORESEEN = ("label", "visits", "width")


@dataclass(frozen=True)
class Runs:
    """The student's run, beside that of code without the bug."""

    submission: Submission
    diagnosis: Diagnosis
    focus: Focus
    run: Run
    other: Run | None

    @classmethod
    def of(cls, submission: Submission, diagnosis: Diagnosis) -> "Runs | None":
        place, evidence, fix = diagnosis.place, diagnosis.evidence, diagnosis.fix
        is_hidden = evidence.check is not None and evidence.check.hidden
        if diagnosis.status != "failed" or not place or is_hidden or not submission.cells[place.cell].is_run:
            return None
        focus = Focus(submission, diagnosis, place)
        return cls(submission, diagnosis, focus, evidence.run or Run(), fix.run if fix else None)

    @property
    def pattern(self) -> str:
        """A guess is too weak to steer a question."""
        return "" if self.diagnosis.basis == "guess" else told_pattern(self.diagnosis) or ""

    @cached_property
    def own(self) -> list[Observation]:
        return list(self._observe(self.run, is_own=True))

    def ranked(self, level: int) -> list[Observation]:
        """Those worth asking about, the best first. A first hint gets none that would give a line away."""
        may_name = level >= LINE_LEVEL or (self.focus.is_alone and not self.focus.is_at_top_level)
        suits = self._suits

        def rank(observed: Observation) -> tuple[object, ...]:
            is_suited = observed.topic in suits
            return (
                not self.is_strong(observed, level),
                observed.is_telling and not (self.focus.error or self._differs(observed)),
                suits.index(observed.topic) if is_suited else len(suits),
                not (observed.is_telling and self.focus.error),
                not self._differs(observed),
                observed.names_the_line != (level >= LINE_LEVEL),
            )

        fit = (
            one for one in self.own if (may_name or not one.names_the_line) and not one.facts.get("is_vague")
        )
        return sorted((one for one in fit if self.bears_on_the_bug(one) or self._is_a_start(one)), key=rank)

    def bears_on_the_bug(self, observed: Observation) -> bool:
        if self._differs(observed) or observed.is_telling:
            return True
        if observed.topic == "kind" or (observed.topic, observed.answer) == ("contents", "numbers"):
            return False  # Nobody is surprised by that.
        may_be_odd = bool(self.focus.error) or self.other is None or observed.topic in _ODD_IN_ANY_RUN
        return may_be_odd and observed.topic in self._suits

    def is_strong(self, observed: Observation, level: int) -> bool:
        """Whether it bears on the bug, and a student can have an expectation that they have not been told."""
        is_told = observed.topic == "last_line" and observed.answer == str(self.focus.at.line)
        is_beside_the_line = level >= LINE_LEVEL and (is_told or self._is_far(observed))
        return self.bears_on_the_bug(observed) and self.is_foreseeable(observed) and not is_beside_the_line

    def is_foreseeable(self, observed: Observation) -> bool:
        """Whether a student could have an answer in mind, other than by reading it off the screen."""
        is_long = bool(re.search(r"\.\d{4}", observed.answer))
        return not (self._is_idle(observed) or is_long or self.is_on_screen(observed))

    def is_worth_telling(self, observed: Observation) -> bool:
        is_dull = (
            self._is_idle(observed) or self._is_far(observed) or observed.topic in ("last_line", "unset")
        )
        return self.bears_on_the_bug(observed) and not (is_dull or self.is_on_screen(observed))

    def tells_them_apart(self, observed: Observation) -> bool:
        """Whether the other run has another answer. Of a crash, it may have none."""
        return self._differs(observed) or (bool(self.focus.error) and self.bears_on_the_bug(observed))

    def is_on_screen(self, observed: Observation) -> bool:
        """Whether the failed check has shown the answer already."""
        check = self.diagnosis.evidence.check
        is_final = observed.topic in ("part", "result") or "end" in observed.about
        if check is None or not (is_final or self.focus.is_at_top_level):
            return False
        named = re.fullmatch(r"(?:round\()?(\w+)(?:, ?\d+\))?", check.call)
        is_checked = observed.topic == "value" and named is not None and named[1] == observed.about[0]
        return is_checked or observed.answer == check.got

    def intended(self, observed: Observation) -> str | None:
        """The fixed run's answer, where it differs and where to confirm it gives nothing away."""
        if self.diagnosis.basis != "proven" or not self._differs(observed):
            return None
        answer = self._others[observed.key]
        is_in_the_fix = any(
            token in secret_of(self.submission, self.diagnosis).added
            for token in tokens(answer)
            if token not in "[](),"
        )
        checks: tuple[Check | CheckResult, ...] = (*self.submission.checks, *self.diagnosis.outcome.checks)
        # A variable of the notebook may be the very thing that a hidden check compares.
        may_be_hidden = not self.focus.place.region.function and any(check.hidden for check in checks)
        return None if is_in_the_fix or may_be_hidden else answer

    def facts_for(self, observed: Observation, level: int, *, is_led: bool = True) -> Facts:
        """If it `is_led`, the sentence before has named the line, or at level 1 the call and the region."""
        has_line, loop = level >= LINE_LEVEL, self.focus.loop
        facts = {**self._facts, **dict.fromkeys(_OPTIONAL), **observed.facts, "has_line": has_line}
        facts["that_line"] = "that line" if is_led else facts["line"]
        facts["is_led"] = is_led
        is_region = not has_line and self.focus.place.region.kind == "loop"
        lines = f"lines {loop[1].start} to {loop[1][-1]}" if loop and has_line and len(loop[1]) > 1 else None
        facts["the_loop"] = "that loop" if is_region else f"the loop on {lines}" if lines else "the loop"
        if loop and not has_line and (variable := self.focus.tells_the_loop_apart):
            facts["the_loop"] = f"the loop over `{variable}`"
        if not has_line and facts["call"] and str(facts["call"]) in str(facts["symptom"]):
            facts["call"] = "that call"
        moment = facts["when"]
        facts["when"] = first_of(wordings().moments[moment], facts) if isinstance(moment, str) else None
        return facts

    @property
    def _suits(self) -> tuple[str, ...]:
        is_about_a_label = self.pattern == "wrong_axis" and data_of(self.diagnosis).sought is not None
        return wordings().suits.get("wrong_label" if is_about_a_label else self.pattern, ())

    @cached_property
    def _facts(self) -> Facts:
        return facts_of(self.submission, self.diagnosis)

    @cached_property
    def _others(self) -> dict[str, str]:
        observed = list(self._observe(self.other, is_own=False)) if self.other else []
        own = {one.key: one for one in self.own}
        # A line that the other code has moved would seem never to run.
        observed = [one for one in observed if (one.topic, one.answer) != ("visits", "0")]
        alike = (one for one in observed if one.key in own and own[one.key].is_of_the_same_thing(one))
        return {one.key: one.answer for one in alike}

    def _differs(self, observed: Observation) -> bool:
        return self._others.get(observed.key, observed.answer) != observed.answer

    def _is_far(self, observed: Observation) -> bool:
        """Whether it is a value at the end, long after the line."""
        return observed.topic == "value" and "end" in observed.about and "value" not in self._suits

    def _is_idle(self, observed: Observation) -> bool:
        """Whether it is a detail that nobody plans, unless their bug is about just that."""
        if observed.topic == "cell":
            column = [one for one in self.own if (one.topic, one.about[:-1]) == ("cell", observed.about[:-1])]
            first = next(filter(self._differs, column), column[0])
            return observed is not first or not ("cell" in self._suits or self._is_respelt(observed))
        if observed.topic == "value" and self.focus.is_literal and self.focus.is_at_top_level:
            return squeezed(observed.answer) in squeezed(self.focus.place.code.replace('"', "'"))
        if observed.topic == "fractions":
            check = self.diagnosis.evidence.check
            return check is not None and "." not in (check.expected or "")
        if observed.facts.get("when") == "last_time":
            return not observed.is_telling and not self.focus.error
        is_seldom = observed.topic in _SELDOM_FORESEEN or (
            observed.topic == "shape" and not observed.facts["is_array"]
        )
        is_never = (observed.topic, observed.answer) == ("visits", "0")
        return is_seldom and not (observed.topic in self._suits or is_never)

    def _is_respelt(self, observed: Observation) -> bool:
        """Whether the other run has the same text but for spaces or capitals."""
        own, other = (
            "".join(text.lower().split()) for text in (observed.answer, self._others.get(observed.key, ""))
        )
        return self._differs(observed) and own == other

    def _is_a_start(self, observed: Observation) -> bool:
        """The way that a call takes is worth a question. With no other run, so is a loop's course."""
        if observed.topic == "last_line":
            return self.focus.may_end_early and self.focus.place.region.kind != "loop"
        is_of_a_pass = "pass" in observed.about and not observed.facts.get("is_still")
        return self.other is None and (is_of_a_pass or observed.topic in ("taken", "truth"))

    def _observe(self, run: Run, *, is_own: bool) -> Iterator[Observation]:
        focus, data = self.focus, data_of(self.diagnosis)
        if is_own and focus.error and focus.error.kind in ("NameError", "UnboundLocalError"):
            if name := re.search(r"'(\w+)'", focus.error.message):
                yield Observation("unset", (name[1],), "0", {"name": f"`{name[1]}`"}, is_telling=True)
            return
        if self.diagnosis.evidence.data is not None:
            yield from observe_data(run, focus, data) if focus.is_at_top_level else ()
            yield from observe_failure(focus, data) if is_own else ()
        yield from observe_code(run, focus, frame_of(self.run, focus))
