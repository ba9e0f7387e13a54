"""Weighs a sentence against a fault: what speaks for it, what against, and what the run says of it."""

from dataclasses import dataclass
from functools import cache, cached_property

from hinttutor_ext.hints.lexicon import read_data
from hinttutor_ext.hints.listening.claims import Claim, claims_in
from hinttutor_ext.hints.listening.fault import Fault, Fit, Nearness
from hinttutor_ext.hints.listening.ideas import directions, ideas, wordings_of
from hinttutor_ext.hints.listening.observed import Observed
from hinttutor_ext.hints.listening.resemblance import rarity_of, resemblances
from hinttutor_ext.hints.listening.sentence import Mention, Sentence, Statement
from hinttutor_ext.hints.prose import named_lines, stem

_WORDS_IN_A_CLAIM = 4
_MOST_CUES, _USUAL_WORDS, _REACH_OF_A_TURN = 3, 18, 3
_PLAIN_BLAME = ("blames_other_code", "is_about_something_else", "claims_another_cause")
_LOOSE_BLAME = ("is_mostly_another_cause", "blames_other_data", "prescribes", "says_python_cannot")
_NO_CAUSES = ("cannot", "value")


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
    def claims(self) -> list[Claim]:
        return claims_in(self.seen, self.lines)

    @cached_property
    def refuted(self) -> Claim | None:
        return next((claim for claim in self.claims if claim.holds is False), None)

    @cached_property
    def confirmed(self) -> Claim | None:
        true = [claim for claim in self.claims if claim.holds]
        return max(true, key=lambda claim: self._fit(claim.statement), default=None)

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
        is_an_idea = any(mention.span.start in statement.span for statement in self._fitting)
        return term.kind not in ("operator", "keyword") and not is_an_idea

    @property
    def is_in_place(self) -> bool:
        """Whether it points at the faulty line, by its number or by something on it."""
        return self._points_at_the_line(self.named)

    def _points_at_the_line(self, named: list[tuple[Nearness, Mention]]) -> bool:
        return any(map(self.fault.is_at, self.lines)) or any(
            near >= Nearness.ON_THE_LINE for near, _ in named
        )

    @cached_property
    def suspects(self) -> list[Mention]:
        """What it names that has no part in the fault, the surest first."""
        elsewhere = [mention for nearness, mention in self.named if nearness is Nearness.ELSEWHERE]
        blamed = [mention for mention in elsewhere if mention.span.start not in self.sentence.effect]
        return sorted(blamed, key=lambda mention: (mention.is_exact, mention.term.is_code), reverse=True)

    @cached_property
    def is_english(self) -> bool:
        return self.sentence.prose.is_english(self.fault.submission.code) or self.states_the_cause

    @cached_property
    def is_vague(self) -> bool:
        prose = self.sentence.prose
        return len(prose.words) < _WORDS_IN_A_CLAIM or prose.mentions_any(wordings_of("vague"))

    @property
    def states_the_cause(self) -> bool:
        return bool(self._stated(Fit.CLOSE))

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

    @cached_property
    def clues(self) -> dict[str, float]:
        """All that speaks for the sentence or against it. `weights.toml` says what each clue is worth."""
        found = {**self._clues_in_ideas(), **self._clues_in_terms(), **self._clues_in_examples()}
        # "`and` does not work on a column" is the cause itself.
        excused = {*self.sentence.effect, *(n for s in self._stated(Fit.CLOSE) for n in s.span)}
        found |= {
            "is_refuted": bool(self.refuted),
            "says_python_cannot": any(
                s.idea == "cannot" and excused.isdisjoint(s.span) for s in self.sentence.statements
            ),
            "prescribes": self.sentence.prose.mentions_any(wordings_of("prescribing")),
            "contrasts": self.is_in_place and self.sentence.prose.mentions_any(wordings_of("contrast")),
            "gives_a_reason": (self.is_in_place or self.states_the_cause)
            and self.sentence.prose.mentions_any(wordings_of("reasoning")),
        }
        return {name: float(amount) for name, amount in found.items()}

    @cached_property
    def score(self) -> float:
        """How much speaks for it. A very long sentence meets more clues by chance, so it needs more."""
        points = weights().start + sum(weights().clues[name] * amount for name, amount in self.clues.items())
        points -= weights().for_each_word * max(len(self.sentence.prose.words) - _USUAL_WORDS, 0)
        return min(points, weights().near) if self.is_backwards else points

    def is_all_about(self, claim: Claim) -> bool:
        return len(self.sentence.prose.words) <= len(claim.statement.span) + _WORDS_IN_A_CLAIM

    @property
    def says_something(self) -> bool:
        """Whether it does more than point."""
        return self.states_the_cause or not self.is_vague

    @property
    def is_near(self) -> bool:
        only_points = not self.says_something and not self.suspects and not self._stated(Fit.NONE)
        return (self.states_the_cause or self._names_the_place) and (
            only_points or self.score >= weights().near
        )

    @property
    def _names_the_place(self) -> bool:
        """An everyday word that could stand for a sign or a number there, such as "one", names nothing."""
        return self._points_at_the_line(
            [(near, m) for near, m in self.named if m.is_exact or m.term.kind not in ("operator", "number")]
        )

    @property
    def is_astray(self) -> bool:
        """Whether it plainly blames something else. A sentence that was merely not understood does not."""
        clues = self.clues
        is_plain = any(clues[name] for name in _PLAIN_BLAME)
        is_loose = not self.is_vague and any(clues[name] for name in _LOOSE_BLAME)
        # A crash has few causes, and the ideas cover them. A wrong value can be described in endless ways.
        limit = weights().beside if is_plain or self.fault.is_a_crash else weights().loosely_beside
        return (is_plain or is_loose) and not self.states_the_cause and self.score <= limit

    @property
    def falls_with_its_claim(self) -> bool:
        """Whether the run refutes it, and it has nothing else to stand on."""
        return bool(self.refuted) and not self.states_the_cause and self.score <= weights().refuted

    def _clues_in_ideas(self) -> dict[str, float]:
        stated, words = self._stated(Fit.CLOSE), self.sentence.prose.words
        kinds = {sign.partition(":")[0] for s in stated for sign in ideas()[s.idea].signs & self.fault.signs}
        taken = {position for statement in stated for position in statement.span}
        rivals = [s for s in self._stated(Fit.NONE) if s.span.start not in self.sentence.effect]
        near = self._stated(Fit.LOOSE)
        apart = [s for s in rivals if taken.union(*(other.span for other in near)).isdisjoint(s.span)]
        cues = {stem(words[s.span.start]) for s in self._fitting if taken.isdisjoint(s.span)}

        def rarity(statement: Statement) -> float:
            return rarity_of([words[statement.span[0]], words[statement.span[-1]]]) / 5

        return {
            "states_the_cause": bool(stated),
            "states_the_pattern": bool(kinds & {"pattern", "lapse"}),
            "states_the_edit": bool(kinds & {"edit", "swap", "token"}),
            "states_it_in_a_phrase": any(len(s.span) > 1 for s in stated),
            "states_it_twice": any(a.span.stop <= b.span.start for a in stated for b in stated),
            "states_it_in_rare_words": max(map(rarity, stated), default=0),
            "states_another_in_rare_words": max(map(rarity, apart), default=0),
            "cues": min(len(cues), _MOST_CUES),
            "is_mostly_another_cause": len({n for s in apart for n in s.span}) / max(len(words), 1),
            "claims_another_cause": any(s.strength == "claims" for s in apart),
        }

    def _clues_in_terms(self) -> dict[str, float]:
        def names(nearness: Nearness, *, is_code: bool | None = None) -> bool:
            return any(near is nearness and is_code in (None, m.term.is_code) for near, m in self.named)

        exact = [(near, mention) for near, mention in self.named if mention.is_exact]
        subject = min(exact, key=lambda pair: pair[1].span.start, default=(None,))[0]
        return {
            "names_changed_code": names(Nearness.CHANGED, is_code=True),
            "names_changed_data": names(Nearness.CHANGED, is_code=False),
            "names_what_was_put_in": names(Nearness.PUT_IN),
            "names_old_and_new": names(Nearness.PUT_IN) and names(Nearness.CHANGED),
            "names_a_number_on_the_line": any(
                near >= Nearness.ON_THE_LINE and m.term.kind == "number" for near, m in self.named
            ),
            "names_what_it_affects": names(Nearness.AFFECTED),
            "other_things_named": min(sum(near is Nearness.ELSEWHERE for near, _ in self.named), 3) / 2,
            "is_about_something_else": subject is Nearness.ELSEWHERE,
            "blames_other_code": any(m.is_exact and m.term.is_code for m in self.suspects),
            "blames_other_data": any(m.is_exact and not m.term.is_code for m in self.suspects),
            "alludes_to_other_code": any(not m.is_exact and m.term.is_code for m in self.suspects),
        }

    def _clues_in_examples(self) -> dict[str, float]:
        own = {n for m in self.sentence.mentions if m.is_exact and not m.term.is_code for n in m.span}
        alike = resemblances(word for n, word in enumerate(self.sentence.prose.words) if n not in own)
        best = dict.fromkeys(Fit, 0.0)
        for name, resemblance in alike.items():
            fit = self.fault.fit(ideas()[name])
            best[fit] = max(best[fit], resemblance)
        return {
            # The fit shrinks each weight towards 0, so a clue that is seldom far from 0 is scaled up.
            "resembles_the_cause": best[Fit.CLOSE] * 4,
            "resembles_another_cause": best[Fit.NONE],
        }

    def _stated(self, fit: Fit) -> list[Statement]:
        """Its plain statements of the causes that fit so well. To name a piece of the code states nothing."""
        names = [
            m.span
            for m in self.sentence.mentions
            if m.is_literal and (m.term.is_code or fit is not Fit.CLOSE)
        ]
        return [
            statement
            for statement in (self._fitting if fit is Fit.CLOSE else self.sentence.statements)
            if statement.strength != "cues" and statement.span not in names
            if self._fit(statement) is fit and statement.idea not in _NO_CAUSES
        ]

    @cached_property
    def _fitting(self) -> list[Statement]:
        """Its statements of ideas that describe the fault, unless it denies them or the run refutes them."""
        untrue = [claim.statement for claim in self.claims if claim.holds is False]
        return [
            s
            for s in self.sentence.statements
            if self._fit(s) is Fit.CLOSE
            and not any(s.idea == other.idea or set(s.span) <= set(other.span) for other in untrue)
            and not (s.is_denied and s.strength == "claims" and len(s.span) > 1)
        ]

    def _fit(self, statement: Statement) -> Fit:
        return self.fault.fit(ideas()[statement.idea])


@dataclass(frozen=True)
class Weights:
    start: float
    for_each_word: float
    on_track: float
    on_a_lead: float
    explained: float
    near: float
    refuted: float
    beside: float
    loosely_beside: float
    clues: dict[str, float]


@cache
def weights() -> Weights:
    return read_data("listening/weights.toml", Weights)
