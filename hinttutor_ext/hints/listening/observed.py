"""The failing run, looked up by the terms of the code."""

import ast
import re

from hinttutor_ext.diagnosis.code.names import called_name, defined_functions
from hinttutor_ext.diagnosis.evidence.run import At, Passes, Piece, Run, Value
from hinttutor_ext.exercises.sketches import Sketch
from hinttutor_ext.hints.facts.place import calls_own_function
from hinttutor_ext.hints.listening.fault import Fault
from hinttutor_ext.hints.listening.sentence import Sentence
from hinttutor_ext.hints.listening.terms import Term
from hinttutor_ext.hints.wording import quoted
from hinttutor_ext.notebook.text import parse


def is_one_call(code: str, fault: Fault) -> bool:
    """Whether it gives just what the student's function returns, which `len(f(x))` and `f(x)[0]` do not."""
    match getattr(parse(code), "body", None):
        case [ast.Expr(value=value)]:
            return called_name(value) in defined_functions(fault.listing)
    return False


def case_of(fault: Fault) -> str | None:
    """What the run was on, as code, if that calls one of the student's functions."""
    call = fault.run.call if fault.run else ""
    return quoted(call) if calls_own_function(call, fault.listing.text) else None


class Observed:
    def __init__(self, fault: Fault, sentence: Sentence) -> None:
        self.sentence = sentence
        self.fault, self.run = fault, fault.run or Run()
        self.error = fault.diagnosis.outcome.first_error
        checks = (*fault.diagnosis.outcome.failures, fault.diagnosis.evidence.check)
        self.results = {c.got: c.call for c in checks if c and c.got and not (c.hidden or c.passed)}
        """What the visible failing checks got, each with the call that gave it."""
        self.is_whole = bool(self.run.values) and not self.run.is_cut

    def at(self, line: int) -> At:
        return At(*self.fault.submission.locate(line))

    def pieces(self, term: Term) -> list[Piece]:
        """The calls of a function or method that finished."""
        call = re.compile(rf"[\w.]*\b{re.escape(term.text)}[(\[]")
        return [piece for piece in self.run.pieces if not piece.name and call.match(piece.link or piece.code)]

    def values(self, term: Term | None) -> list[Value]:
        """All that a variable held or a call gave, in order. With no term, all values of the run."""
        run = self.run
        if term is None:
            return list(run.values)
        if term.kind == "function":
            ends = (m.returned for m in run.moments if m.stack[-1].function == term.text)
            return [run.values[position] for position in ends if position is not None]
        if term.kind != "variable":
            return [run.values[piece.value] for piece in self.pieces(term)]
        held = [*run.arguments, *(pair for moment in run.moments for pair in moment.stack[-1].variables)]
        held += [(piece.name or piece.code, piece.value) for piece in run.pieces]
        values = (run.values[n] for name, n in (*held, *run.last) if name.removeprefix("self.") == term.text)
        return [value for value in values if value.sketch.kind not in ("class", "module")]

    def is_the_result(self, term: Term) -> bool:
        """Whether the variable ends as what a failing check got."""
        return term.kind == "variable" and any(value.text in self.results for value in self.values(term)[-1:])

    def tables_with(self, term: Term) -> list[Sketch]:
        return [value.sketch for value in self.run.values if term.text in value.sketch.columns]

    def passes(self, loop: Term, run: Run | None = None) -> Passes | None:
        """How the loop went. Of the mended run, only where that has as many loops."""
        loops, at = self.run.loops, self.at(min(loop.lines))
        others = run.loops if run else loops
        pairs = zip(loops, others, strict=True) if len(loops) == len(others) else ()
        return next((other for own, other in pairs if own.at == at), None)

    def never_runs(self, line: int) -> bool:
        """Whether a statement starts on the line, which does something and which the run never gets to."""
        statement = self.fault.listing.statement_at(line)
        is_counted = isinstance(
            statement, ast.Assign | ast.AugAssign | ast.Return | ast.If | ast.For | ast.Expr
        )
        is_own = statement and statement.lineno == line and self.fault.listing.is_editable(statement)
        return bool(is_counted and is_own) and self.visits(line) == 0

    def visits(self, line: int) -> int | None:
        return dict(self.run.visits).get(self.at(line), 0) if self.run.moments else None
