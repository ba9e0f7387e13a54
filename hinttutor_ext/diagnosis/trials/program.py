"""A program as top-level blocks, so that a candidate fix compiles only the block that it changes."""

import ast
from bisect import bisect
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import accumulate
from types import CodeType
from typing import NamedTuple

from hinttutor_ext.diagnosis.code.listing import Listing, is_docstring, last_line
from hinttutor_ext.diagnosis.code.patches import Patch, apply_patches
from hinttutor_ext.exercises.probes import probe_asserts
from hinttutor_ext.exercises.running import Namespace, compile_cell
from hinttutor_ext.notebook.names import DefinitionNode
from hinttutor_ext.notebook.statements import is_inline_check

STUDENT_FILE = "<student>"
_LAZY_ANNOTATIONS = "from __future__ import annotations"


class Block(NamedTuple):
    text: str
    is_check: bool = False
    only_defines: bool = False


@dataclass(frozen=True)
class Program:
    blocks: tuple[Block, ...]
    changed: tuple[int, ...] = field(default=(), compare=False, kw_only=True)
    """The indexes of the blocks in which it differs from the program that it was `patched` from."""

    @classmethod
    def of(cls, listing: Listing) -> "Program":
        groups: list[list[ast.stmt]] = []
        for statement in listing.tree.body:
            if groups and statement.lineno == last_line(groups[-1][-1]):
                groups[-1].append(statement)
            else:
                groups.append([statement])
        ends = [listing.line_start(last_line(group[-1]) + 1) for group in groups[:-1]] + [len(listing.text)]
        return cls(
            tuple(
                Block(listing.text[start:end], any(map(is_inline_check, group)), all(map(_defines, group)))
                for group, start, end in zip(groups or [[]], [0, *ends], ends, strict=False)
            )
        )

    @property
    def text(self) -> str:
        return "".join([block.text for block in self.blocks])

    @property
    def is_stateless(self) -> bool:
        """Whether it holds only definitions and checks."""
        return all(block.is_check or block.only_defines for block in self.blocks)

    @property
    def size_of_changes(self) -> int:
        """The characters in the `changed` blocks."""
        return sum([len(self.blocks[index].text) for index in self.changed])

    def patched(self, patches: tuple[Patch, ...]) -> "Program":
        blocks, by_block = list(self.blocks), dict[int, list[Patch]]()
        for patch in patches:
            by_block.setdefault(self._block_of(patch), []).append(patch)
        for index, own in by_block.items():
            text, is_check, only_defines = blocks[index]
            blocks[index] = Block(apply_patches(text, own, self._starts[index]), is_check, only_defines)
        return Program(tuple(blocks), changed=tuple(by_block))

    def _block_of(self, patch: Patch) -> int:
        """Lines that are added between two blocks continue the first, unless only that is a check."""
        index = bisect(self._starts, patch.start) - 1
        if index and patch.end == self._starts[index] and patch.text.endswith("\n"):
            return index - (self.blocks[index].is_check or not self.blocks[index - 1].is_check)
        return index

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(block.text) for block in self.blocks[:-1])]

    def compiled(self) -> list[CodeType]:
        """Each block's code, with the program's line numbers. Raises SyntaxError."""
        codes, line, header = [], 0, ""
        for block in self.blocks:
            codes.append(_compile(header + "\n" * line + block.text, block.is_check))
            line += block.text.count("\n")
            if _LAZY_ANNOTATIONS in block.text:
                header = _LAZY_ANNOTATIONS
        return codes

    def skipped(self, index: int, namespace: Namespace) -> None:
        """Called in place of running a block whose results the namespace has been given."""


def _defines(statement: ast.stmt) -> bool:
    return isinstance(statement, DefinitionNode | ast.Import | ast.ImportFrom) or is_docstring(statement)


@lru_cache(maxsize=4096)
def _compile(text: str, is_check: bool) -> CodeType:
    if not is_check:
        return compile_cell(text, STUDENT_FILE)
    module = ast.parse(text)
    module.body = [probe_asserts(statement) for statement in module.body]
    return compile_cell(module, STUDENT_FILE)
