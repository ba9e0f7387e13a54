"""How sure the tutor may be of the place that the search's best candidate points at."""

import re
from collections.abc import Sequence
from math import log2

from hinttutor_ext.diagnosis.changes import changed_lines, changes_between
from hinttutor_ext.diagnosis.code.names import value_returns
from hinttutor_ext.diagnosis.costs import PLAIN
from hinttutor_ext.diagnosis.records import Basis
from hinttutor_ext.diagnosis.reference.oracle import results_of
from hinttutor_ext.diagnosis.search.best_first import Candidate, Move
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.plan import Test
from hinttutor_ext.diagnosis.trials.profile import Profile, visible_calls
from hinttutor_ext.diagnosis.variations import vary
from hinttutor_ext.exercises.readings import UNSET, Reading
from hinttutor_ext.exercises.shown import show

_COMMON, _LONG_SHOT = 2.0, 4.8
_AS_LIKELY, _WORTH_A_TRY = 0.3, 0.6
"""How much dearer a fix at another place may be, and be a rival: on its face, and if it behaves otherwise."""
_RIVALS_TRIED = 3
_ABOUT_THE_RESULT = ("missing_return", "print_for_return")
_BITS_FOR_A_UNIT_OF_COST, _BITS_OF_A_WORD, _BITS_OF_A_CRASH = 2.0, 5.0, 3.0
_BITS_FOR_A_CHECK_KEPT, _BITS_FOR_PLAIN_CODE = 0.5, 2.0
"""Plain code offers fewer edits than a table does, and most of them break a check that passed."""


class Certainty:
    def __init__(self, harness: Harness, own: Version, profile: Profile) -> None:
        self._harness, self._own, self._profile = harness, own, profile

    def of_fix(self, fixes: Sequence[Candidate], move: Move, line: int) -> Basis:
        """For the move of the best fix that the student is told about, which is at that line."""
        best, *others = fixes
        if not has_checks(self._own.tests):
            return "rule"
        if is_plainly_right(move):
            return "proven"
        rivals = [
            one for one in others if one.cost < best.cost + _WORTH_A_TRY and not self._shares(one, line)
        ]
        is_in_doubt = (
            _is_one_stated_value(self._own.tests)
            or move.edit.cost + best.objection.total / len(best.moves) >= _LONG_SHOT
            or (best.cost > _COMMON and self._may_be_luck(best))
            or any(self._contests(one, best) for one in rivals[:_RIVALS_TRIED])
        )
        return "rule" if is_in_doubt else "proven"

    def of_lead(self, move: Move) -> Basis:
        """An edit that is plainly right, and that brought the checks nearer, is a sure first step."""
        return "observed" if has_checks(self._own.tests) and is_plainly_right(move) else "guess"

    def _shares(self, fix: Candidate, line: int) -> bool:
        return line in changed_lines(changes_between(self._own.listing.text, fix.text))

    def _contests(self, rival: Candidate, best: Candidate) -> bool:
        """Whether the two are as likely, or part ways on inputs that no check has."""
        if self._harness.expects_data or rival.cost < best.cost + _AS_LIKELY:
            return best.cost > _COMMON and rival.cost < best.cost + _AS_LIKELY
        calls = vary(visible_calls(self._own, self._profile))
        versions = (self._harness.version(fix.text) for fix in (best, rival))
        one, other = (results_of(self._harness, it.program, calls) if it else [] for it in versions)
        pairs = zip(one, other, strict=False)
        return any(theirs is not UNSET and show(own) != show(theirs) for own, theirs in pairs)

    def _may_be_luck(self, fix: Candidate) -> bool:
        """Whether so many edits cost this much that one would meet the checks by chance.

        There are hundreds of small changes, and a count such as 6 is soon hit by one of them.
        """
        profile = self._profile
        bits = sum(max(_bits(profile.verdicts[index].failed_reading), 1) for index in profile.failing)
        if not self._harness.expects_data:
            kept = sum(max(check.count("assert "), 1) for check in profile.checks) - len(profile.failing)
            crashes = sum(error is not None for error in profile.errors)
            bits += _BITS_FOR_PLAIN_CODE + _BITS_FOR_A_CHECK_KEPT * kept + _BITS_OF_A_CRASH * crashes
        return bits < _BITS_FOR_A_UNIT_OF_COST * (fix.cost - 1)


def has_checks(tests: list[Test]) -> bool:
    """Whether anything is asked of the code, other than that it runs."""
    return not all(test.is_bare_run or (test.check and test.check.is_call) for test in tests)


def is_plainly_right(move: Move) -> bool:
    """Whether it mends what is wrong on its face, such as a misspelt name or a function with no `return`."""
    function = move.listing.function(move.edit.node)
    gives_nothing = function is not None and not value_returns(function)
    return move.edit.cost <= PLAIN or (gives_nothing and move.edit.pattern in _ABOUT_THE_RESULT)


def _is_one_stated_value(tests: list[Test]) -> bool:
    asked = [test.check for test in tests if has_checks([test])]
    return len(asked) == 1 and asked[0] is not None and asked[0].is_stated


def _bits(reading: Reading | None) -> float:
    """About how hard the expected value is to hit."""
    if reading is None or reading.expected is UNSET:
        return _BITS_OF_A_WORD
    expected = show(reading.expected)
    if reading.relation not in ("", "about ") or expected in ("True", "False", "None"):
        return 1
    numbers = re.findall(r"\d+", expected)
    in_numbers = sum(log2(int(digits[:6]) + 1) + 1 for digits in numbers)
    return in_numbers + _BITS_OF_A_WORD * len(re.findall(r"[^\W\d]+", expected))
