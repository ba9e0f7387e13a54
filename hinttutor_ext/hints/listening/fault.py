"""What the tutor knows of a bug's cause: its signs, and how near each term of the code is to it."""

import ast
import re
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from keyword import iskeyword
from token import EXACT_TOKEN_TYPES

from hinttutor_ext.diagnosis.changes import Change, changed_lines
from hinttutor_ext.diagnosis.code.listing import Listing, last_line
from hinttutor_ext.diagnosis.code.names import changed_names, reads
from hinttutor_ext.diagnosis.evidence.run import Comparison, Run
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.exercises.submission import key_of as key_of_code
from hinttutor_ext.hints.edits import is_small
from hinttutor_ext.hints.listening.contrasts import signs_of_runs
from hinttutor_ext.hints.listening.ideas import Idea, ideas, umbrellas
from hinttutor_ext.hints.listening.signs import signs_of_changes
from hinttutor_ext.hints.listening.terms import Term, listing_of, terms_of
from hinttutor_ext.hints.meanings import key_of
from hinttutor_ext.hints.own_changes import own_changes
from hinttutor_ext.notebook.text import tokens

_FEEDING = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.If, ast.For, ast.While)


class Nearness(IntEnum):
    ELSEWHERE = 0
    AFFECTED = 1
    """The faulty line feeds it, so the effect shows there; or a fix draws on it."""
    ON_THE_LINE = 2
    CHANGED = 3
    """The change takes it out, or the failure is about it."""
    PUT_IN = 4
    """The student's own change puts it in."""


class Fit(IntEnum):
    """How well an idea describes a fault."""

    NONE = 0
    LOOSE = 1
    """It is of the right family, or describes another fix: that speaks neither for nor against it."""
    CLOSE = 2


@dataclass(frozen=True)
class Fault:
    submission: Submission
    diagnosis: Diagnosis
    changes: tuple[Change, ...] = ()
    """Those that mend it: the tutor's fix, or the student's own."""
    run: Run | None = None
    mended_run: Run | None = None
    is_over: bool = False
    """The student has mended it, so what the changes put in is no secret."""

    @cached_property
    def listing(self) -> Listing:
        """With the cells that were not run, where those parse: a sentence may be about them."""
        whole = listing_of(self.submission.with_cells_not_run)
        return whole if whole.text else listing_of(self.submission.code)

    @cached_property
    def terms(self) -> list[Term]:
        terms = terms_of(self.listing)
        place, known = self.diagnosis.place, {term.text for term in terms}
        # A cell that was never run is no part of the program, and a syntax error leaves no program at all.
        unlisted = _words(tokens(place.code if place else "")) | self.removed
        unlisted |= self._added if self.is_over else set()
        return terms + [Term("variable", text, self.lines) for text in sorted(unlisted - known)]

    @cached_property
    def lines(self) -> frozenset[int]:
        """All lines of the statements at fault."""
        place = self.diagnosis.place
        lines = {self.submission.offset(place.cell) + place.line} if place else set()
        lines |= changed_lines(change for change in self.changes if change.before or not lines)
        for statement in filter(None, [self.listing.statement_at(line) for line in lines]):
            body = getattr(statement, "body", None)
            lines.update(range(statement.lineno, body[0].lineno if body else last_line(statement) + 1))
        return frozenset(lines)

    @cached_property
    def signs(self) -> frozenset[str]:
        diagnosis, error = self.diagnosis, self.diagnosis.outcome.first_error
        signs = {f"pattern:{diagnosis.pattern}", f"error:{error and key_of(error)}"}
        cause = diagnosis.cause if diagnosis.status == "failed" else None
        if diagnosis.pattern == "stale_state" or cause:  # Its errors are those of any bug, and say nothing.
            lapses = [cause.reason] if cause else ["never_ran", "ran_twice"]
            signs = {"edit:lapse", *(f"lapse:{lapse}" for lapse in lapses)}
        if diagnosis.pattern and diagnosis.evidence.detail:
            signs.add(f"detail:{diagnosis.evidence.detail}")
        signs.update(signs_of_changes(self.changes))
        signs.update(signs_of_runs(self.run, self.mended_run, diagnosis))
        return frozenset(signs)

    def fit(self, idea: Idea) -> Fit:
        if any(f"{kind}:{name}" in self.signs for name in idea.unless for kind in ("edit", "run")):
            return Fit.NONE
        met = idea.signs & self.signs
        if not met:
            return (
                Fit.LOOSE
                if idea.signs & self._other_fixes_signs or self.signs.intersection(idea.near)
                else Fit.NONE
            )
        return Fit.LOOSE if met <= self._refined else Fit.CLOSE

    @cached_property
    def _refined(self) -> frozenset[str]:
        """The pattern and the error, where the change or the run picks out one of their ideas."""
        broad = {sign for sign in self.signs if sign in umbrellas() or sign.startswith("error:")}
        picked = [idea for idea in ideas().values() if idea.signs & (self.signs - broad)]
        return frozenset(sign for idea in picked for sign in idea.signs & broad)

    def nearness(self, term: Term) -> Nearness:
        if term.kind == "loop":
            loop = self.listing.statement_at(min(term.lines))
            is_moved = "edit:moved" in self.signs  # A line that belongs in the loop stands just after it.
            is_around = loop and any(loop.lineno <= line <= last_line(loop) + is_moved for line in self.lines)
            return Nearness.ON_THE_LINE if is_around else Nearness.ELSEWHERE
        is_here = not self.lines.isdisjoint(term.lines)
        if self.is_over and term.text in self._added and term.text not in self._on_the_lines:
            return Nearness.PUT_IN
        if (is_here and term.text in self.removed) or term.text in self._singled_out:
            return Nearness.CHANGED
        if is_here:
            return Nearness.ON_THE_LINE
        is_affected = term.kind in ("variable", "label", "function") and term.text in self._affected
        is_affected |= term.text in self._added or not self._other_fixes_lines.isdisjoint(term.lines)
        is_affected |= not self._governed_lines.isdisjoint(term.lines)
        return Nearness.AFFECTED if is_affected else Nearness.ELSEWHERE

    def is_at(self, line: int) -> bool:
        """Whether the line is at fault, or another fix as good would change it."""
        return line in self.lines or line in self._other_fixes_lines

    @cached_property
    def _other_fixes(self) -> tuple[Change, ...]:
        fix = None if self.is_over else self.diagnosis.fix
        return fix.alternatives if fix and self.diagnosis.basis == "proven" else ()

    @cached_property
    def _other_fixes_lines(self) -> set[int]:
        partners = self.diagnosis.place.partners if self.diagnosis.place and not self.is_over else ()
        return changed_lines(self._other_fixes).union(partners)

    @cached_property
    def _other_fixes_signs(self) -> set[str]:
        return {sign for change in self._other_fixes for sign in signs_of_changes((change,))}

    @cached_property
    def _governed_lines(self) -> set[int]:
        """Those whose running a faulty line decides, the one that decides its own, and those it passes."""
        blocks: list[ast.stmt] = self.listing.find(ast.If, ast.For, ast.While)
        spans = [(block.lineno, last_line(block)) for block in blocks if block.lineno in self.lines]
        around = (b for b in blocks if any(b.lineno < line <= last_line(b) for line in self.lines))
        spans += [(header, header) for header in sorted(block.lineno for block in around)[-1:]]
        if "edit:moved" in self.signs:
            spans.append((self.changes[0].line, self.changes[-1].line))
        return {line for first, last in spans for line in range(first, last + 1)}

    @cached_property
    def _replacements(self) -> list[tuple[list[str], list[str]]]:
        return [pair for change in self.changes if is_small(change) for pair in change.replacements]

    @cached_property
    def removed(self) -> set[str]:
        return _words([token for old, _ in self._replacements for token in old])

    @cached_property
    def _added(self) -> set[str]:
        return _words([token for _, new in self._replacements for token in new])

    @cached_property
    def means(self) -> set[str]:
        """What the change puts in. Of an open bug, only calls and signs: the rest could be fished for."""
        if self.is_over:
            return self._added
        called = {name for c in self.changes for name in re.findall(r"(\w+)(?:\(|=(?!=))", "".join(c.after))}
        return {
            token
            for token in self._added
            if token in called or iskeyword(token) or token in EXACT_TOKEN_TYPES
        }

    @cached_property
    def _on_the_lines(self) -> set[str]:
        return _words([token for change in self.changes for token in tokens("\n".join(change.before))])

    @cached_property
    def _singled_out(self) -> set[str]:
        """The name or label that the failure is about."""
        data, error = self.diagnosis.evidence.data, self.diagnosis.outcome.first_error
        unknown = re.search(r"(?:name|variable|named) '(\w+)'", error.message) if error else None
        return set(filter(None, (data.sought if data else None, unknown[1] if unknown else None)))

    @cached_property
    def _affected(self) -> set[str]:
        """What the faulty lines set, and all that is worked out from that."""
        statements = self.listing.find(*_FEEDING)
        found: set[str] = set()
        for statement in sorted(statements, key=lambda s: s.lineno) * 2:  # A loop feeds lines above, too.
            head = getattr(statement, "test", None) or getattr(statement, "iter", None) or statement
            if statement.lineno in self.lines or found.intersection(reads(head)):
                found |= changed_names(statement)
                targets = getattr(statement, "targets", ())
                found.update(t.strip("'\"") for target in targets for t in tokens(self.listing.of(target)))
                if function := self.listing.function(statement):
                    found.add(function.name)
        return found


def _words(code: list[str]) -> set[str]:
    """The tokens that a sentence could name, without their quotes."""
    return {token.strip("'\"") for token in code if token not in "()[]{}.,:;="} - {""}


def open_fault(submission: Submission, diagnosis: Diagnosis) -> Fault:
    """A bug that the student is still looking for."""
    fix = diagnosis.fix
    changes, mended = (fix.changes, fix.run) if fix else ((), None)
    return Fault(submission, diagnosis, changes, diagnosis.evidence.run, mended)


def mended_fault(
    before: Submission, after: Submission, diagnosis: Diagnosis, runs: Comparison | None
) -> Fault:
    """A bug that the student has mended. The diagnosis counts only if their change bears it out."""
    changes, place = own_changes(before, after), diagnosis.place
    if place and not place.is_touched_by(changes, before.offset(place.cell), diagnosis.basis):
        diagnosis = replace(diagnosis, pattern=None, place=None)
    elif not changes and (before.lapses or _is_the_same_code(before, after)):
        diagnosis = replace(diagnosis, pattern="stale_state")
    old, new = (runs.old, runs.new) if runs else (diagnosis.evidence.run, None)
    return Fault(before, diagnosis, changes, old, new, is_over=True)


def _is_the_same_code(before: Submission, after: Submission) -> bool:
    """An edit can take its own line out of the slice, or be in a cell that is known only by its values."""
    return not before.variables and key_of_code(before.with_cells_not_run) == key_of_code(
        after.with_cells_not_run
    )
