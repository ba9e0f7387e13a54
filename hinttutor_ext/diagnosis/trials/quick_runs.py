"""Scores the candidates of plain programs with nothing recorded, several times quicker than a `Session`."""

import ast
from collections.abc import Callable
from functools import lru_cache, partial
from operator import length_hint
from types import CodeType
from typing import Any, NamedTuple, Self, TypeVar

from hinttutor_ext.diagnosis.code.listing import within
from hinttutor_ext.diagnosis.trials import work
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.plan import Test
from hinttutor_ext.diagnosis.trials.profile import Profile, score_error, score_values
from hinttutor_ext.diagnosis.trials.program import STUDENT_FILE, Program
from hinttutor_ext.diagnosis.trials.session import blank_namespace, setup_code
from hinttutor_ext.exercises.claims import is_literal, read_claim
from hinttutor_ext.exercises.readings import UNSET
from hinttutor_ext.exercises.running import CHECK_FILE, Namespace
from hinttutor_ext.notebook.text import parse

Result = TypeVar("Result")
Codes = list[CodeType | None]
"""For each block; None for a check."""
Scorer = Callable[[int, int], float]
"""Takes the index of a test and a limit on its steps."""

_GOT, _EXPECTED, _HOLDS = "_hinttutor_got", "_hinttutor_expected", "_hinttutor_holds"
_REMEMBERED_TYPES = {int, float, bool, str, list, tuple}
_REMEMBERED_LENGTH = 60
_SPARE_STEPS = 1000


class _Claim(NamedTuple):
    code: CodeType
    """Sets `_HOLDS`, and on the way `_GOT` and `_EXPECTED`."""
    expected: object
    """Where the code does not set it."""
    scores: dict[str, float] | None
    """By the `repr` of a wrong value, where the expected one never varies. Most candidates repeat one."""


class QuickRuns:
    """For one parent's candidates. Each test gets a fresh run of the code, and then its one assert."""

    def __init__(self, harness: Harness, version: Version, claims: list[_Claim]) -> None:
        self._harness, self._claims, self._blocks = harness, claims, version.program.blocks
        self._setup = setup_code(harness.submission.setup) if harness.submission.setup else None
        self._blank = blank_namespace(())
        self._codes = [None if block.is_check else _compile(block.text) for block in self._blocks]
        self._checks = {index for index, block in enumerate(self._blocks) if block.is_check}
        self._ends = [len(self._blocks) if test.check else test.position for test in version.tests]
        """For each test, how many blocks come before it."""
        self._extra_steps = [0] * len(claims)
        """What a session counts besides, such as the lines of an assert in the cell."""

    @classmethod
    def of(cls, harness: Harness, version: Version, profile: Profile) -> Self | None:
        """None unless such runs give the parent the scores that its profile has."""
        claims = [_claim_of(version, test) for test in version.tests] if harness.is_plain else [None]
        if not all(claims):
            return None
        runs = cls(harness, version, list(filter(None, claims)))
        agrees = runs.trial(runs._codes, partial(runs._agrees, profile), 1 + 5 * profile.seconds)
        return runs if agrees else None

    def suits(self, program: Program) -> bool:
        """Whether it leaves the checks' blocks alone."""
        return self._checks.isdisjoint(program.changed)

    def compiled(self, program: Program) -> Codes | None:
        """For one that was patched from the parent. None if it does not compile."""
        codes = self._codes.copy()
        try:
            for index in program.changed:
                codes[index] = _compile(program.blocks[index].text)
        except (SyntaxError, ValueError):
            return None
        return codes

    def trial(self, codes: Codes, use: Callable[[Scorer], Result], seconds: float) -> Result | None:
        """As `Harness.trial`."""
        self._harness.charge(work.TRIAL + work.BLOCK * len(codes))
        scorer = partial(self._score, codes, self._harness.counter.hangs)
        return self._harness.quick_trial(partial(use, scorer), seconds)

    def _agrees(self, profile: Profile, score: Scorer) -> bool:
        counter = self._harness.counter
        for index, verdict in enumerate(profile.verdicts):
            if not verdict.was_stopped:
                before, limit = counter.steps, 2 * verdict.steps + _SPARE_STEPS
                own = score(index, limit)
                self._extra_steps[index] = verdict.steps - (counter.steps - before)
                if own != profile.scores[index] and score(index, limit) != profile.scores[index]:
                    return False
        return True

    def _score(self, codes: Codes, hangs: int, index: int, limit: int) -> float:
        counter, claim, namespace = self._harness.counter, self._claims[index], self._blank.copy()
        if counter.hangs > hangs:
            return 0.0  # The trial's time is up.
        before, due = counter.steps, (self._setup, *codes[: self._ends[index]], claim.code)
        try:
            counter.run(partial(_execute, due, namespace), limit, None)
        except AssertionError:
            return score_values(UNSET, UNSET)
        except BaseException as error:  # Also `Stopped`, and the student's `exit()`.
            return score_error(error, counter.steps - before + self._extra_steps[index])
        if namespace[_HOLDS]:
            return 1.0
        got, expected = namespace.get(_GOT, UNSET), namespace.get(_EXPECTED, claim.expected)
        if claim.scores is None or (key := _key_of(got)) is None:
            return score_values(got, expected)
        if key not in claim.scores:
            claim.scores[key] = score_values(got, expected)
        return claim.scores[key]


@lru_cache(maxsize=2048)  # Parents that differ in one function have the same edits to the others.
def _compile(text: str) -> CodeType:
    return compile(text, STUDENT_FILE, "exec", dont_inherit=True)


def _execute(codes: tuple[CodeType | None, ...], namespace: Namespace) -> None:
    for code in codes:
        if code:
            exec(code, namespace)


def _key_of(value: object) -> str | None:
    if type(value) not in _REMEMBERED_TYPES or length_hint(value) > _REMEMBERED_LENGTH:
        return None
    try:
        return repr(value)
    except Exception:  # An item's own `__repr__`, or a number with too many digits.
        return None


def _claim_of(version: Version, test: Test) -> _Claim | None:
    item = test.chain[test.position]
    if isinstance(item, int):
        return _read_claim(version.program.blocks[item].text) if version.program.is_stateless else None
    if item is None or item.kind != "script" or item.continues or item.inputs is not None:
        return None
    return _read_claim(item.source)


@lru_cache(maxsize=1024)
def _read_claim(source: str) -> _Claim | None:
    """None unless the script ends in its one assert."""
    module = parse(source)
    if not (module and module.body and isinstance(check := module.body[-1], ast.Assert)):
        return None
    if source.count("assert") > 1 and len(within(module, ast.Assert)) > 1:
        return None
    claim = read_claim(check.test)
    names = {claim.subject: _GOT} | ({} if isinstance(claim.expected, bool) else {claim.expected: _EXPECTED})
    holds = ast.UnaryOp(ast.Not(), ast.UnaryOp(ast.Not(), _Namer(names).visit(check.test)))
    module.body[-1] = ast.Assign([ast.Name(_HOLDS, ast.Store())], holds)
    try:
        code = compile(ast.fix_missing_locations(module), CHECK_FILE, "exec", dont_inherit=True)
    except SyntaxError:  # It awaits.
        return None
    is_fixed = isinstance(claim.expected, bool) or is_literal(claim.expected)
    return _Claim(
        code, claim.expected if isinstance(claim.expected, bool) else UNSET, {} if is_fixed else None
    )


class _Namer(ast.NodeTransformer):
    def __init__(self, names: dict[ast.expr, str]) -> None:
        self._names = names

    def visit(self, node: Any) -> Any:
        if node in self._names:
            return ast.NamedExpr(ast.Name(self._names[node], ast.Store()), node)
        return self.generic_visit(node)
