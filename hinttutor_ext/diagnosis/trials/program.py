"""A program as top-level blocks, so that a candidate fix compiles only the block that it changes."""

import ast
from dataclasses import dataclass
from functools import lru_cache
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
        return "".join(block.text for block in self.blocks)

    @property
    def is_stateless(self) -> bool:
        """Whether it holds only definitions and checks."""
        return all(block.is_check or block.only_defines for block in self.blocks)

    def patched(self, patches: tuple[Patch, ...]) -> "Program":
        blocks, start, pending = list(self.blocks), 0, sorted(patches, key=lambda patch: patch[:2])
        for index, block in enumerate(self.blocks):
            end = start + len(block.text)
            is_last = index == len(blocks) - 1
            here = [patch for patch in pending if is_last or _belongs(patch, end, block, blocks[index + 1])]
            if here:
                blocks[index] = block._replace(text=apply_patches(block.text, here, start))
                pending = pending[len(here) :]
            if not pending:
                break
            start = end
        return Program(tuple(blocks))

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


def _belongs(patch: Patch, end: int, block: Block, following: Block) -> bool:
    """Whether the patch is for this block. Lines between two continue the first, unless that is a check."""
    if patch.start == patch.end == end:
        return patch.text.endswith("\n") and (not block.is_check or following.is_check)
    return patch.start < end


def _defines(statement: ast.stmt) -> bool:
    return isinstance(statement, DefinitionNode | ast.Import | ast.ImportFrom) or is_docstring(statement)


@lru_cache(maxsize=4096)
def _compile(text: str, is_check: bool) -> CodeType:
    if not is_check:
        return compile_cell(text, STUDENT_FILE)
    module = ast.parse(text)
    module.body = [probe_asserts(statement) for statement in module.body]
    return compile_cell(module, STUDENT_FILE)
