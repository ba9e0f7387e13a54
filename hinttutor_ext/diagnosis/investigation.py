"""One version of the student's code that fails on the bench: its search, and the diagnosis that results."""

from dataclasses import replace

from hinttutor_ext.diagnosis.changes import changes_between
from hinttutor_ext.diagnosis.context import Edit
from hinttutor_ext.diagnosis.evidence.gathering import gather_evidence
from hinttutor_ext.diagnosis.places import place_of
from hinttutor_ext.diagnosis.records import Diagnosis, Fix
from hinttutor_ext.diagnosis.reference.alignment import Reference
from hinttutor_ext.diagnosis.reference.oracle import Oracle
from hinttutor_ext.diagnosis.search.bare_answers import asks_for_a_bare_answer
from hinttutor_ext.diagnosis.search.best_first import Found, Search
from hinttutor_ext.diagnosis.search.blame import blame
from hinttutor_ext.diagnosis.search.judge import Judge, prune
from hinttutor_ext.diagnosis.search.trail import Move, Trail, strength_of
from hinttutor_ext.diagnosis.selection import select
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.diagnosis.trials.baseline import fails_reliably
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.profile import Profile
from hinttutor_ext.diagnosis.trials.verdict import summarise
from hinttutor_ext.diagnosis.unwritten import blank_lines_reached, excusing
from hinttutor_ext.exercises.checks import Check

_ALTERNATIVES_KEPT = 5
_CALLS_ALIGNED_ON = 3
_MAX_PROPOSED_LINES = 3


class Investigation:
    def __init__(self, harness: Harness, version: Version, profile: Profile) -> None:
        self._harness, self._version, self._profile = harness, version, profile
        self.outcome = summarise(version.tests, profile.verdicts, version.lines)
        self._oracle, self._answer = self._consult_reference()
        self.judge = Judge(harness, version, profile, self._oracle)

    def _consult_reference(self) -> tuple[Oracle | None, Reference | None]:
        text = self._harness.submission.reference
        reference = self._harness.version(text + "\n") if text else None
        if reference is None:
            return None, None
        pairs = zip(self._version.tests, self._profile.verdicts, strict=True)
        calls = list(
            dict.fromkeys(r.call for test, verdict in pairs if not test.is_hidden for r in verdict.readings)
        )
        answer = Reference.aligned(self._harness, reference, self._version, calls[:_CALLS_ALIGNED_ON])
        return Oracle.of(self._harness, reference.program, calls), answer

    def search(self, budget: int) -> Found:
        if not self._may_search():
            return Found()
        strength = strength_of(self._version.tests, self._profile)
        return Search(self._harness, self.judge, self._answer, strength).run(
            self._version, self._profile, budget
        )

    def weigh(self, text: str) -> Found:
        """Judge a fix that came from outside the search."""
        listing, changes = self._version.listing, changes_between(self._version.listing.text, text)
        size = sum(max(len(change.before), len(change.after)) for change in changes)
        is_allowed = 0 < size <= _MAX_PROPOSED_LINES and self._may_search()
        if not is_allowed or self.judge.objection(text) is None:
            return Found()
        statement = listing.statement_at(changes[0].line) or listing.tree.body[-1]
        pattern = "unclassified" if changes[0].before else "missing_step"
        move = Move(
            Edit(pattern, 0, statement, ()), listing, frozenset(self._profile.failing), helps_others=False
        )
        return Found([Trail(text, (move,))])

    def _may_search(self) -> bool:
        return fails_reliably(self._harness, self._version) and not asks_for_a_bare_answer(
            self._version, self._profile
        )

    def conclude(self, found: Found) -> Diagnosis:
        listing, submission = self._version.listing, self._harness.submission
        best = self._pruned(found.fixes[0]) if found.fixes else None
        blanks = {} if best else blank_lines_reached(listing, self._profile)
        if len(blanks) == len(self._profile.failing):
            profile, suspect = self._profile, Suspect("not_started", min(blanks.values()), "rule", 1)
        else:
            profile = excusing(self._profile, set(blanks))
            suspect = self._select(profile, best or found.lead, set(blanks), is_proven=best is not None)
        fixed = self._harness.version(best.text) if best else None
        evidence = gather_evidence(self._harness, self._version, profile, suspect, fixed, self._varied(fixed))
        place = place_of(submission, suspect, listing)
        fix = (
            make_fix(submission.code, best.text, [other.text for other in found.fixes[1:]]) if best else None
        )
        return Diagnosis("failed", suspect.pattern, suspect.basis, place, evidence, self.outcome, fix=fix)

    def _select(
        self, profile: Profile, trail: Trail | None, excused: set[int], *, is_proven: bool
    ) -> Suspect:
        version, kept = self._version, [n for n in range(len(profile.verdicts)) if n not in excused]
        outcome = summarise(
            [version.tests[n] for n in kept], [profile.verdicts[n] for n in kept], version.lines
        )
        searched = blame(version.listing, profile, trail, is_proven) if trail else None
        return select(version.listing, outcome, searched, profile.reached_by_failures)

    def _pruned(self, fix: Trail) -> Trail:
        if len(fix.moves) < 2:
            return fix
        text = prune(
            self._version.listing.text, fix.text, lambda text: self.judge.objection(text) is not None
        )
        return replace(fix, text=text)

    def _varied(self, fixed: Version | None) -> list[Check]:
        if self._oracle is None or fixed is None:
            return []
        mended = self._oracle.agreed(fixed.program) - self._oracle.agreed(self._version.program)
        return [check for check in self._oracle.checks if check in mended]


def make_fix(original: str, fixed: str, others: list[str]) -> Fix:
    alternatives = [
        change for other in others[:_ALTERNATIVES_KEPT] for change in changes_between(original, other)
    ]
    return Fix(fixed, changes_between(original, fixed), tuple(alternatives))
