"""Weighs a sentence against a fault: what speaks for it, what against, and what the run says of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from hinttutor_ext.hints.listening.claims import TESTS, Finding, Observed
from hinttutor_ext.hints.listening.fault import Fault, Fit, Nearness
from hinttutor_ext.hints.listening.ideas import ideas, wordings_of
from hinttutor_ext.hints.listening.sentence import Mention, Sentence, Statement
from hinttutor_ext.hints.prose import named_lines, stem

_REACH_BACK, _REACH_AHEAD = 4, 3
"""How many words may stand between a claim and its subject."""
_WORDS_IN_A_CLAIM = 4
_FOR_THE_CAUSE, _MOST_FOR_CUES, _FOR_CHANGED_CODE = 3, 2, 2
_FOR_ANOTHER_CAUSE, _FOR_A_REFUTATION, _FOR_ANOTHER_LINE = 1, 1, 2
_ENOUGH, _ASTRAY = 3, 1
_BY_POSITION = {"outer": slice(1), "first": slice(1), "second": slice(1, 2), "inner": slice(-1, None)}
_TYPES_BY_NOUN = {
    "list": ("list",),
    "string": ("str",),
    "array": ("ndarray",),
    **dict.fromkeys(("dict", "dictionary"), ("dict",)),
    **dict.fromkeys(("table", "dataframe"), ("DataFrame", "Table")),
}


@dataclass(frozen=True)
class Tested:
    """A claim, with what the run says of each thing that it could be about."""

    statement: Statement
    findings: tuple[tuple[Mention | None, Finding], ...]

    @property
    def holds(self) -> bool | None:
        """None where that depends on which is meant."""
        answers = {finding.holds for _, finding in self.findings}
        return answers.pop() if len(answers) == 1 else None


class Weighing:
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
    def tested(self) -> list[Tested]:
        found: dict[tuple[tuple[Mention | None, Finding], ...], Tested] = {}
        for statement in self.sentence.statements:
            key = ideas()[statement.idea].test
            if key and statement.strength == "claims" and statement.is_asserted:
                checked = (
                    (m, TESTS[key].check(self.seen, m.term if m else None))
                    for m in self._subjects(statement, key)
                )
                if findings := tuple((mention, finding) for mention, finding in checked if finding):
                    found.setdefault(findings, Tested(statement, findings))
        return list(found.values())

    def _subjects(self, statement: Statement, key: str) -> list[Mention | None]:
        """What the claim may be about: all that its nearest name or noun can stand for."""
        span, kinds = statement.span, TESTS[key].subjects
        mentions = [m for m in (*self.sentence.mentions, *self._nouns()) if m.term.kind in kinds]
        mentions = [
            m for m in mentions if m.term.kind == "loop" or m.span.start not in (span.start, span.stop - 1)
        ]

        def distance(mention: Mention) -> tuple[bool, int]:
            before, after = span.start - mention.span.stop, mention.span.start - span.stop
            is_near = mention.term.kind == "loop" or (before <= _REACH_BACK and after <= _REACH_AHEAD)
            return not is_near, max(before, 2 * after + 2 * (after >= 0), 0) + 2 * (not mention.is_exact)

        nearest = min(mentions, key=distance, default=None)
        if nearest is None or distance(nearest)[0]:
            return [None]
        rivals = list({m.term: m for m in mentions if m.span.start == nearest.span.start}.values())
        word_before = self.sentence.prose.words[nearest.span.start - 1]
        for narrowed in (
            [m for m in rivals if m.term.lines & self.lines],
            [m for m in rivals if m.term.kind == {"column": "label"}.get(word_before, word_before)],
            [m for m in rivals if m.is_exact],
            sorted(rivals, key=lambda m: min(m.term.lines))[_BY_POSITION.get(word_before, slice(0))],
            [m for m in rivals if self.seen.is_the_result(m.term)],
        ):
            rivals = narrowed or rivals
        return [*rivals]

    def _nouns(self) -> Iterator[Mention]:
        """ "The list" may be any variable that holds one."""
        for noun, types in _TYPES_BY_NOUN.items():
            for span in self.sentence.prose.spans(f"the|my|this {noun}"):
                for term in self.fault.terms:
                    if term.kind == "variable" and any(
                        v.sketch.type in types for v in self.seen.values(term)
                    ):
                        yield Mention(term, range(span.start + 1, span.stop), is_exact=False)

    @cached_property
    def refuted(self) -> Tested | None:
        return next((tested for tested in self.tested if tested.holds is False), None)

    @cached_property
    def confirmed(self) -> Tested | None:
        true = [tested for tested in self.tested if tested.holds]
        return max(true, key=lambda tested: self._fit(tested.statement), default=None)

    @cached_property
    def named(self) -> list[tuple[Nearness, Mention]]:
        """What it names. Of the terms that one word can stand for, that nearest to the fault is meant."""
        ranked = sorted(
            ((self.fault.nearness(mention.term), mention) for mention in self.sentence.mentions),
            key=lambda pair: (pair[0], pair[1].is_exact),
            reverse=True,
        )
        found, taken = [], set[int]()
        in_ideas = {position for statement in self._fitting for position in statement.span}
        for nearness, mention in ranked:
            is_telling = nearness >= Nearness.CHANGED or mention.term.kind not in ("module", "number")
            is_an_idea = (
                nearness is Nearness.ELSEWHERE and not mention.is_exact and mention.span.start in in_ideas
            )
            if is_telling and not is_an_idea and taken.isdisjoint(mention.span):
                found.append((nearness, mention))
            taken.update(mention.span)
        return found

    @property
    def is_in_place(self) -> bool:
        """Whether it points at the faulty line, by its number or by something on it."""
        return any(map(self.fault.is_at, self.lines)) or any(
            near >= Nearness.ON_THE_LINE for near, _ in self.named
        )

    @cached_property
    def suspects(self) -> list[Mention]:
        """What it names that has no part in the fault, the surest first."""
        elsewhere = [mention for nearness, mention in self.named if nearness is Nearness.ELSEWHERE]
        return sorted(elsewhere, key=_weight, reverse=True)

    @cached_property
    def is_english(self) -> bool:
        return self.sentence.prose.is_english(self.fault.submission.code) or self.states_the_cause

    @cached_property
    def is_vague(self) -> bool:
        prose = self.sentence.prose
        return len(prose.words) < _WORDS_IN_A_CLAIM or prose.mentions_any(wordings_of("vague"))

    @cached_property
    def states_the_cause(self) -> bool:
        """A vague sentence that only names a piece of the code states nothing."""
        names = [m.span for m in self.sentence.mentions if m.is_exact and self.is_vague]
        return any(s.strength != "cues" and s.span not in names for s in self._fitting)

    @cached_property
    def states_another_cause(self) -> bool:
        said = {n for s in self._fitting if s.strength != "cues" for n in s.span}
        return any(
            s.strength == "claims"
            and ideas()[s.idea].is_a_cause
            and not self._fit(s)
            and said.isdisjoint(s.span)
            for s in self.sentence.statements
        )

    @cached_property
    def support(self) -> int:
        """Points for what bears on the cause."""
        prose, said = self.sentence.prose, [s for s in self._fitting if s.strength != "cues"]
        taken = {position for statement in said for position in statement.span}
        cues = {stem(prose.words[s.span.start]) for s in self._fitting if taken.isdisjoint(s.span)}
        points = min(len(cues), _MOST_FOR_CUES) + (
            _FOR_THE_CAUSE + (len({s.idea for s in said}) > 1) if said else 0
        )
        changed = [(near, mention) for near, mention in self.named if near >= Nearness.CHANGED]
        if any(mention.term.is_code for _, mention in changed):
            points += _FOR_CHANGED_CODE
        elif any(near is Nearness.PUT_IN for near, _ in changed):
            points += 1
        return points + (points > 0 and prose.mentions_any(wordings_of("reasoning")))

    @cached_property
    def doubt(self) -> int:
        """Points for what is beside the cause, or untrue."""
        points = max(map(_weight, self.suspects), default=0)
        points += _FOR_ANOTHER_CAUSE * self.states_another_cause + _FOR_A_REFUTATION * bool(self.refuted)
        points += not self.states_the_cause and any(s.idea == "cannot" for s in self.sentence.statements)
        return points + _FOR_ANOTHER_LINE * (bool(self.lines) and not any(map(self.fault.is_at, self.lines)))

    @property
    def is_convincing(self) -> bool:
        return self.support - self.doubt >= _ENOUGH

    @property
    def is_astray(self) -> bool:
        is_specific = not self.is_vague or self.states_another_cause or any(m.is_exact for m in self.suspects)
        return is_specific and not self.states_the_cause and self.doubt - self.support >= _ASTRAY

    @cached_property
    def _fitting(self) -> list[Statement]:
        """Its statements of ideas that describe the fault, unless the run has refuted them."""
        untrue = {tested.statement.idea for tested in self.tested if tested.holds is False}
        return [s for s in self.sentence.statements if self._fit(s) is Fit.CLOSE and s.idea not in untrue]

    def _fit(self, statement: Statement) -> Fit:
        return self.fault.fit(ideas()[statement.idea])


def _weight(mention: Mention) -> int:
    """How plainly a mention blames its term. Data may only be named as where the effect shows."""
    return 2 * mention.is_exact + mention.term.is_code
