"""A student's account of a bug, beside the fault: what it names and states, and what the run says of it."""

from functools import cached_property

from hinttutor_ext.hints.listening.claims import Claim, claims_in
from hinttutor_ext.hints.listening.fault import Fault, Fit, Nearness
from hinttutor_ext.hints.listening.ideas import directions, ideas
from hinttutor_ext.hints.listening.observed import Observed
from hinttutor_ext.hints.listening.sentence import Mention, Sentence, Statement
from hinttutor_ext.hints.prose import named_lines

_WORDS_IN_A_CLAIM, _REACH_OF_A_TURN = 4, 3
_NO_CAUSES = ("cannot", "value")


class Account:
    def __init__(self, text: str, fault: Fault, pointed: int | None = None) -> None:
        """`pointed` is a line of `Submission.code` that the student has picked."""
        self.fault, self.sentence, self._pointed = fault, Sentence(text, fault.terms), pointed
        self.seen = Observed(fault, self.sentence)

    @cached_property
    def lines(self) -> set[int]:
        """Those that it gives by number, counted in the cell of the bug or the one just run."""
        if self._pointed:
            return {self._pointed}
        submission, named = self.fault.submission, named_lines(self.sentence.text)
        labelled = [
            n
            for n, cell in enumerate(submission.cells)
            if cell.label and cell.label.lower() in self.sentence.text.lower()
        ]
        place = self.fault.diagnosis.place
        cells = labelled or {len(submission.cells) - 1, *([place.cell] if place else [])}
        return {
            submission.offset(cell) + line
            for cell in cells
            for line in range(1, submission.cells[cell].line_count + 1)
            if any(line in lines for lines in named)
        }

    @cached_property
    def claims(self) -> list[Claim]:
        return claims_in(self.seen, self.lines)

    @cached_property
    def refuted(self) -> Claim | None:
        return next((claim for claim in self.claims if claim.holds is False), None)

    @cached_property
    def confirmed(self) -> Claim | None:
        true = [claim for claim in self.claims if claim.holds]
        return max(true, key=lambda claim: self.fit(claim.statement), default=None)

    @cached_property
    def named(self) -> list[tuple[Nearness, Mention]]:
        """What it names. Of the terms that one word can stand for, that nearest to the fault is meant."""
        ranked = sorted(
            ((self.fault.nearness(mention.term), mention) for mention in self.sentence.mentions),
            key=lambda pair: (pair[0], pair[1].is_exact),
            reverse=True,
        )
        found, taken = [], set[int]()
        for nearness, mention in ranked:
            if taken.isdisjoint(mention.span) and self._is_telling(nearness, mention):
                found.append((nearness, mention))
            taken.update(mention.span)
        return found

    def _is_telling(self, nearness: Nearness, mention: Mention) -> bool:
        term = mention.term
        if nearness >= Nearness.CHANGED:
            return True
        if term.kind in ("module", "number"):
            return nearness is Nearness.ON_THE_LINE and term.kind == "number" and term.text not in ("0", "1")
        if nearness > Nearness.ELSEWHERE or mention.is_exact:
            return True
        # Everyday words for an operator or a keyword, such as "same" or "returns", blame nothing.
        is_an_idea = any(mention.span.start in statement.span for statement in self.fitting)
        return term.kind not in ("operator", "keyword") and not is_an_idea

    @cached_property
    def on_the_line(self) -> list[Mention]:
        """What it names of the faulty line. An everyday word for a sign or a number there names nothing."""
        return [
            mention
            for nearness, mention in self.named
            if nearness >= Nearness.ON_THE_LINE
            and (mention.is_exact or mention.term.kind not in ("operator", "number"))
        ]

    @property
    def is_in_place(self) -> bool:
        """Whether it points at the faulty line, by its number or by something on it."""
        return any(map(self.fault.is_at, self.lines)) or bool(self.on_the_line)

    @cached_property
    def suspects(self) -> list[Mention]:
        """What it names that has no part in the fault, the surest first."""
        elsewhere = [mention for nearness, mention in self.named if nearness is Nearness.ELSEWHERE]
        blamed = [mention for mention in elsewhere if mention.span.start not in self.sentence.effect]
        return sorted(blamed, key=lambda mention: (mention.is_exact, mention.term.is_code), reverse=True)

    @cached_property
    def is_english(self) -> bool:
        return self.sentence.prose.is_english(self.fault.submission.code) or self.states_the_cause

    @property
    def is_understood(self) -> bool:
        """Whether the tutor finds in it anything of the code, or any idea that it knows."""
        return bool(self.named or self.sentence.statements)

    @property
    def blames_something(self) -> bool:
        """Whether it plainly names or states something, and that is not the cause."""
        is_plain = any(m.is_literal for _, m in self.named) or bool(self.stated(Fit.NONE))
        return is_plain and not self.states_the_cause

    @property
    def is_borne_out(self) -> bool:
        """Whether all that it says is a claim that the run confirms, and that describes the cause."""
        claim = self.confirmed
        if claim is None or claim.is_passing:
            return False
        return claim.statement in self.stated(Fit.CLOSE) and self.is_all_about(claim)

    @property
    def states_the_cause(self) -> bool:
        return bool(self.stated(Fit.CLOSE))

    @cached_property
    def is_backwards(self) -> bool:
        """Whether it has the fault the wrong way round, as "inside the loop" has for a line outside."""
        prose = self.sentence.prose
        for direction in (one for one in directions() if not self.fault.signs.isdisjoint(one.signs)):
            turns = [span.start for phrase in direction.unless_after for span in prose.spans(phrase)]
            for span in (span for phrase in direction.said for span in prose.spans(phrase)):
                if not any(span.start - _REACH_OF_A_TURN <= turn < span.stop for turn in turns):
                    return True
        return False

    def is_all_about(self, claim: Claim) -> bool:
        return self.is_all_in(claim.statement)

    def is_all_in(self, statement: Statement) -> bool:
        return len(self.sentence.prose.words) <= len(statement.span) + _WORDS_IN_A_CLAIM

    def stated(self, fit: Fit) -> list[Statement]:
        """Its plain statements of the causes that fit so well. To name a piece of the code states nothing."""
        names = [
            m.span
            for m in self.sentence.mentions
            if m.is_literal and (m.term.is_code or fit is not Fit.CLOSE)
        ]
        return [
            statement
            for statement in (self.fitting if fit is Fit.CLOSE else self.sentence.statements)
            if statement.strength != "cues" and statement.span not in names
            if self.fit(statement) is fit and statement.idea not in _NO_CAUSES
        ]

    @cached_property
    def fitting(self) -> list[Statement]:
        """Its statements of ideas that describe the fault, unless it denies them or the run refutes them."""
        untrue = [claim.statement for claim in self.claims if claim.holds is False]
        return [
            s
            for s in self.sentence.statements
            if self.fit(s) is Fit.CLOSE
            and not any(s.idea == other.idea or set(s.span) <= set(other.span) for other in untrue)
            and not (s.is_denied and s.strength == "claims" and len(s.span) > 1)
        ]

    def fit(self, statement: Statement) -> Fit:
        return self.fault.fit(ideas()[statement.idea])
