"""Which tests an edit can matter to. One that never runs the edited lines need not be run again."""

import ast
from typing import NamedTuple

from hinttutor_ext.diagnosis.code.listing import Listing, blocks_of, last_line
from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.trials.profile import Profile


class _Stretch(NamedTuple):
    """The rest of a block, none of which ran."""

    start: int
    end: int
    indent: str


class Reach:
    """It holds where each test has a run of its own, so that no earlier test's lines count."""

    def __init__(self, listing: Listing, profile: Profile) -> None:
        self._listing, self._profile = listing, profile
        self._idle: dict[int, list[_Stretch]] = {}

    def misses(self, test: int, patches: tuple[Patch, ...]) -> bool:
        """Whether the test is sure to go as it did before the patches."""
        if (stretches := self._idle.get(test)) is None:
            stretches = self._idle[test] = self._idle_in(test)
        for patch in patches:
            for stretch in stretches:
                if stretch.start <= patch.start and patch.end <= stretch.end and self._stays(patch, stretch):
                    break
            else:
                return False
        return bool(patches)

    def _stays(self, patch: Patch, stretch: _Stretch) -> bool:
        """Whether the new text is part of the same block, and leaves that block in being."""
        text = self._listing.text
        if text[patch.start - 1] != "\n":
            return "\n" not in patch.text and text[patch.start] not in " \t" and patch.end < stretch.end
        lines = patch.text.splitlines()
        is_indented = all(line.startswith(stretch.indent) for line in lines)
        return patch.start > stretch.start and is_indented and text[patch.end - 1] == "\n"

    def _idle_in(self, test: int) -> list[_Stretch]:
        verdict = self._profile.verdicts[test]
        # A line that never runs still decides which names are local.
        if verdict.was_stopped or isinstance(verdict.exception, NameError):
            return []
        reached, listing, found = self._profile.coverage[test], self._listing, []
        pending = [node.body for node in listing.tree.body if isinstance(node, ast.FunctionDef)]
        while pending:
            block = pending.pop()
            end = last_line(block[-1])
            latest = max((line for line in reached if line <= end), default=0)
            for statement in block:
                if statement.lineno > latest and not listing.is_elif(statement):
                    bounds = listing.line_start(statement.lineno), listing.line_start(end + 1)
                    is_own_line = len(indent := listing.indent(statement)) == statement.col_offset
                    found += [_Stretch(*bounds, indent)] * is_own_line
                    break
                pending += blocks_of(statement)
        return found
