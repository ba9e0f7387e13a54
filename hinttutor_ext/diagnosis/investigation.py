"""One version of the student's code that fails in its trials: its search, and the diagnosis that results."""

from dataclasses import replace
from functools import cached_property
from operator import attrgetter

from hinttutor_ext.diagnosis.changes import changed_lines, changes_between
from hinttutor_ext.diagnosis.context import Edit
from hinttutor_ext.diagnosis.costs import GRADE
from hinttutor_ext.diagnosis.evidence.gathering import Experiments, failing_tests, gather_evidence
from hinttutor_ext.diagnosis.evidence.run import Run
from hinttutor_ext.diagnosis.places import place_of
from hinttutor_ext.diagnosis.records import SURE, Diagnosis, Fix, RankedFix
from hinttutor_ext.diagnosis.reference.alignment import Reference
from hinttutor_ext.diagnosis.reference.gaps import GAP_PATTERNS, Gap, find_gap
from hinttutor_ext.diagnosis.reference.oracle import Oracle
from hinttutor_ext.diagnosis.search.bare_answers import asks_for_a_bare_answer
from hinttutor_ext.diagnosis.search.best_first import Candidate, Move, Search, SearchResult, strength_of
from hinttutor_ext.diagnosis.search.blame import blame, first_move, weight_of_a_fix, weight_of_a_lead
from hinttutor_ext.diagnosis.search.certainty import Certainty, has_checks
from hinttutor_ext.diagnosis.search.judge import Judge
from hinttutor_ext.diagnosis.selection import select
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.diagnosis.trail.causes import cause_on
from hinttutor_ext.diagnosis.trail.lineage import Lineage
from hinttutor_ext.diagnosis.trail.replay import take_trail
from hinttutor_ext.diagnosis.trail.slips import find_slips
from hinttutor_ext.diagnosis.trials.baseline import fails_reliably
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.installed import is_from_a_library, libraries_imported
from hinttutor_ext.diagnosis.trials.profile import Profile, blank_lines_reached, excusing, visible_calls
from hinttutor_ext.diagnosis.trials.verdict import summarise

_ALTERNATIVES_KEPT = 5
_CALLS_ALIGNED_ON = 3
_MAX_PROPOSED_LINES = 3
_FIRST_STEP = 0.97
_SHARES_FOR_A_LEAD, _SHARES_IF_OBSERVED = 3, 20


class Investigation:
    def __init__(self, harness: Harness, version: Version, profile: Profile) -> None:
        self._harness, self._version, self._profile = harness, version, profile
        self.outcome = summarise(version.tests, profile.verdicts, version.lines)
        self._oracle, self._reference = self._consult_reference()
        self.judge = Judge(harness, version, profile, self._oracle)
        self._has_checks = has_checks(version.tests)
        self._lineage = self._follow_values()
        self._causes = [*filter(None, [cause_on(self._lineage)])] if self._lineage else []

    def _follow_values(self) -> Lineage | None:
        """Take the trail of data work, and of any crash that has no checks to go by."""
        kinds = {kind for seen in self._profile.types.values() for kind in seen}
        source = f"{self._harness.submission.setup}\n{self._version.listing.text}"
        if self._has_checks and not (libraries_imported(source) or any(map(is_from_a_library, kinds))):
            return None
        return self._take_trail()

    def _take_trail(self) -> Lineage | None:
        test = min((self._version.tests[n] for n in self._profile.failing), key=attrgetter("is_hidden"))
        trail = take_trail(self._harness, self._version, test)
        if trail and trail.is_data_work:
            self._harness.expect_data(trail.size)
        return Lineage(trail) if trail else None

    def _consult_reference(self) -> tuple[Oracle | None, Reference | None]:
        text = self._harness.submission.reference
        reference = self._harness.version(text + "\n") if text else None
        if reference is None:
            return None, None
        calls = list(dict.fromkeys(visible_calls(self._version, self._profile)))
        aligned = Reference.aligned(self._harness, reference, self._version, calls[:_CALLS_ALIGNED_ON])
        return Oracle.of(self._harness, reference.program, calls), aligned

    @cached_property
    def _gap(self) -> Gap | None:
        if self._reference is None:
            return None
        calls = list(dict.fromkeys(visible_calls(self._version, self._profile)))
        return find_gap(self._harness, self._reference.listing, self._version, calls)

    def search(self, budget: int) -> SearchResult:
        if not self._may_search():
            return SearchResult()
        strength = strength_of(self._version.tests, self._profile)
        search = Search(self._harness, self.judge, self._reference, strength)
        if self._harness.expects_data and not self._has_checks:  # It can find no more than a lead.
            is_explained = any(cause.basis == "observed" for cause in self._causes)
            budget //= _SHARES_IF_OBSERVED if is_explained else _SHARES_FOR_A_LEAD
        return search.run(
            self._version, self._profile, self._lineage.trail if self._lineage else None, budget
        )

    def weigh(self, text: str) -> SearchResult:
        """Judge a fix that came from outside the search."""
        listing, changes = self._version.listing, changes_between(self._version.listing.text, text)
        size = sum(max(len(change.before), len(change.after)) for change in changes)
        is_allowed = 0 < size <= _MAX_PROPOSED_LINES and self._may_search()
        if not is_allowed or self.judge.objection(text) is None:
            return SearchResult()
        statement = listing.statement_at(changes[0].line) or listing.tree.body[-1]
        pattern = "unclassified" if changes[0].before else "missing_step"
        edit, mended = Edit(pattern, GRADE.evident, statement, ()), frozenset(self._profile.failing)
        move = Move(edit, listing, mended, helps_others=False)
        return SearchResult([Candidate(text, (move,))])

    def ranking(self, found: SearchResult) -> list[RankedFix]:
        return [
            RankedFix(
                first_move(self._version.listing, self._profile, fix)[1],
                fix.cost,
                (*(term for move in fix.moves for term in move.edit.costing.terms), *fix.objection.terms),
            )
            for fix in found.fixes
        ]

    def _may_search(self) -> bool:
        version, profile = self._version, self._profile
        return fails_reliably(self._harness, version) and not asks_for_a_bare_answer(version, profile)

    def conclude(self, found: SearchResult) -> Diagnosis:
        listing, submission = self._version.listing, self._harness.submission
        best = next(iter(found.fixes), None)
        if best and len(best.moves) > 1:
            best = found.fixes[0] = replace(best, text=self.judge.pruned(best.text))
        blanks = {} if best else blank_lines_reached(listing, self._profile)
        if len(blanks) == len(self._profile.failing):
            profile, suspect = self._profile, Suspect("not_started", min(blanks.values()), "rule", 1)
        else:
            profile = excusing(self._profile, set(blanks))
            gaps = [self._gap.suspect] if not best and self._gap else []
            suspect = self._select(profile, self._searched(found, profile) + gaps, set(blanks))
        if best and suspect.basis != "proven" and not _is_at(suspect.line, submission.code, best.text):
            best = None  # It only goes round the cause.
        fixed = self._harness.version(best.text) if best else None
        experiments = Experiments(self._harness, self._version, profile, self._lineage, self._oracle)
        evidence, fixed_run = gather_evidence(experiments, suspect, fixed)
        # A detail would describe the input that was replayed, which is hidden if all that fail are.
        detail = suspect.detail if failing_tests(self._version, profile, None) else None
        evidence = replace(evidence, detail=detail)
        if suspect.pattern in GAP_PATTERNS and self._gap:
            evidence = replace(evidence, task_part=self._gap.task_part)
        place = place_of(submission, suspect, listing)
        others = [other.text for other in found.fixes[1:]]
        fix = make_fix(submission.code, best.text, others, fixed_run) if best else None
        if fix and best and len(changed_lines(fix.changes)) > 1:
            fix = replace(fix, slips=len(best.moves))
        return Diagnosis("failed", suspect.pattern, suspect.basis, place, evidence, self.outcome, fix=fix)

    def _searched(self, found: SearchResult, profile: Profile) -> list[Suspect]:
        """What the best fix points at, or else the lead."""
        if not (candidate := next(iter(found.fixes), found.lead)):
            return []
        listing, certainty = self._version.listing, Certainty(self._harness, self._version, profile)
        move, line = first_move(listing, profile, candidate)
        if found.fixes:
            basis = certainty.of_fix(found.fixes, move, line)
            meets_checks = self._has_checks and (any(profile.errors) or not self._harness.expects_data)
            weight = 1 if basis == "proven" else weight_of_a_fix(move, meets_checks=meets_checks)
        else:
            basis = certainty.of_lead(move)
            weight = _FIRST_STEP if basis == "observed" else weight_of_a_lead(move, profile)
        return [blame(listing, profile, move, line, basis, weight)]

    def _select(self, profile: Profile, searched: list[Suspect], excused: set[int]) -> Suspect:
        version, kept = self._version, [n for n in range(len(profile.verdicts)) if n not in excused]
        tests, verdicts = [version.tests[n] for n in kept], [profile.verdicts[n] for n in kept]
        outcome = summarise(tests, verdicts, version.lines)
        slips = find_slips(self._lineage) if self._lineage and self._harness.expects_data else None
        is_open = not any(one.basis in SURE for one in searched) and not (self._lineage or excused)
        causes = self._seen_behind_a_crash() if is_open and outcome.first_error else self._causes
        return select(version.listing, outcome, searched + causes, profile, slips)

    def _seen_behind_a_crash(self) -> list[Suspect]:
        """Plain code with checks needs no trail, unless it crashes and the search is not sure why."""
        lineage = self._take_trail()
        cause = cause_on(lineage) if lineage else None
        return [cause] if cause and cause.basis == "observed" else []


def _is_at(line: int, original: str, fixed: str) -> bool:
    return line in changed_lines(changes_between(original, fixed))


def make_fix(original: str, fixed: str, others: list[str], run: Run | None = None) -> Fix:
    alternatives = [
        change for other in others[:_ALTERNATIVES_KEPT] for change in changes_between(original, other)
    ]
    return Fix(fixed, changes_between(original, fixed), tuple(alternatives), run)
