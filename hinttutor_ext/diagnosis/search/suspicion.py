"""Ranks the edits for one version of the program."""

from collections.abc import Callable, Iterator
from functools import cache
from math import sqrt

from hinttutor_ext.diagnosis.discovery import collect
from hinttutor_ext.diagnosis.edit import Edit
from hinttutor_ext.diagnosis.scene import Scene
from hinttutor_ext.diagnosis.trials.profile import Profile

_UNREACHED = 2.0
_LEAST_SUSPECT = 1.0
_RAISED_HERE = -0.6
_FLAGGED_HERE = -0.5


@cache
def families() -> list[Callable[[Scene], Iterator[Edit]]]:
    return collect("hinttutor_ext.diagnosis.edits", "propose")


def ranked_edits(scene: Scene) -> list[tuple[float, Edit]]:
    """Each edit with its cost, raised where its line is unlikely to be at fault; cheapest first."""
    penalties = {line: _LEAST_SUSPECT * (1 - value) for line, value in suspicion(scene.profile).items()}
    for line in {error.line for error in scene.errors if error.line and error.kind != "Endless"}:
        penalties[line] = penalties.get(line, 0) + _RAISED_HERE
    for finding in scene.findings:
        penalties[finding.node.lineno] = (
            penalties.get(finding.node.lineno, _UNREACHED) + _FLAGGED_HERE * finding.certainty
        )

    def penalty(edit: Edit) -> float:
        statement = scene.listing.statement(edit.node)
        if edit.is_structural:  # These bring code into play, so their line need not have run.
            return min(penalties.get(statement.lineno, 0.3), 0.3)
        return penalties.get(edit.node.lineno, penalties.get(statement.lineno, _UNREACHED))

    edits = [(edit.cost + penalty(edit), edit) for propose in families() for edit in propose(scene)]
    return sorted(edits, key=lambda pair: pair[0])


def suspicion(profile: Profile) -> dict[int, float]:
    """Ochiai's measure for each line that a failing test ran, scaled so that the highest is 1."""
    failing = set(profile.failing)
    in_failing: dict[int, int] = {}
    in_any: dict[int, int] = {}
    for index, lines in enumerate(profile.coverage):
        for line in lines:
            in_any[line] = in_any.get(line, 0) + 1
            if index in failing:
                in_failing[line] = in_failing.get(line, 0) + 1
    values = {line: count / sqrt(len(failing) * in_any[line]) for line, count in in_failing.items()}
    highest = max(values.values(), default=1)
    return {line: value / highest for line, value in values.items()}
