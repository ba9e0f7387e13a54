"""What has to run before each check."""

import ast
from dataclasses import dataclass

from hinttutor_ext.diagnosis.trials.program import Program
from hinttutor_ext.exercises.checks import Check, chains_of, docstring_checks

Item = int | Check | None
"""A block of the program by its index, a check from outside it, or the end of the program."""


@dataclass(frozen=True)
class Test:
    """The item at `position`, judged after the items before it have run in one namespace."""

    __test__ = False

    chain: tuple[Item, ...]
    position: int

    @property
    def check(self) -> Check | None:
        item = self.chain[self.position]
        return item if isinstance(item, Check) else None

    @property
    def is_hidden(self) -> bool:
        return self.check is not None and self.check.hidden

    @property
    def is_bare_run(self) -> bool:
        return self.chain[self.position] is None


def plan_tests(program: Program, tree: ast.Module, checks: tuple[Check, ...]) -> list[Test]:
    """The cell's asserts in the cell's order, then its doctests, then the checks from outside."""
    whole: tuple[Item, ...] = (*range(len(program.blocks)), None)
    tests = [Test(whole, index) for index, block in enumerate(program.blocks) if block.is_check]
    outside = plan_checks(program, [*_readable_doctests(tree), *checks])
    ends_in_code = bool(tests) and not program.blocks[-1].is_check
    if ends_in_code or not (tests or outside):
        tests.append(Test(whole, len(program.blocks)))
    return tests + outside


def plan_checks(program: Program, checks: list[Check]) -> list[Test]:
    code = [index for index, block in enumerate(program.blocks) if not block.is_check]
    chains: list[tuple[Item, ...]] = [(*code, *group) for group in chains_of(checks)]
    return [Test(chain, position) for chain in chains for position in range(len(code), len(chain))]


def _readable_doctests(tree: ast.Module) -> list[Check]:
    try:
        return docstring_checks(tree)
    except ValueError:
        return []
