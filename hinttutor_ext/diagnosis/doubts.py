"""Looks for a silent slip in code that raises nothing and fails no check, but whose result looks wrong."""

import ast

from hinttutor_ext.diagnosis.evidence.data import gather_data
from hinttutor_ext.diagnosis.evidence.gathering import in_the_editor, whole_run
from hinttutor_ext.diagnosis.places import place_of
from hinttutor_ext.diagnosis.records import Diagnosis, Evidence
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.diagnosis.trail.lineage import Lineage, line_of
from hinttutor_ext.diagnosis.trail.replay import take_trail
from hinttutor_ext.diagnosis.trail.slips import PLAIN, find_slips
from hinttutor_ext.diagnosis.trials.harness import Harness, Version


def diagnose_doubt(harness: Harness, version: Version) -> Diagnosis:
    """The first of the plainest slips on the trail. The status is `passed` where there is none."""
    trail = take_trail(harness, version, version.tests[-1])
    slips = find_slips(Lineage(trail)) if trail else []
    if not (trail and slips):
        return Diagnosis("passed")
    slip = min(slips, key=lambda slip: (slip.certainty < PLAIN, slip.node.lineno, -slip.certainty))
    # A line may only have been there to show its result, so that one is never sure.
    is_sure = slip.certainty >= PLAIN and slip.pattern != "discarded_result"
    suspect = Suspect(
        slip.pattern,
        line_of(slip.node),
        "observed" if is_sure else "rule",
        slip.certainty,
        version.listing.of(slip.node) if isinstance(slip.node, ast.expr) else None,
        slip.variable,
    )
    place = place_of(harness.submission, suspect, version.listing)
    run = whole_run(harness, version, version.tests[-1], in_the_editor(harness.submission), trail)
    evidence = Evidence(data=gather_data(Lineage(trail), suspect), run=run)
    return Diagnosis("failed", suspect.pattern, suspect.basis, place, evidence)
