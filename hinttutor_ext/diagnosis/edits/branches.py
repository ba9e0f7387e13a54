"""`if`, `elif`, `else` and `while` in place of one another."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.names import changed_names, reads
from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.edit import Edit
from hinttutor_ext.diagnosis.scene import Scene


def propose(scene: Scene) -> Iterator[Edit]:
    for branch in scene.find(ast.If):
        yield from _keywords(scene, branch)
        yield from _swapped(scene, branch)
    for loop in scene.find(ast.While):
        yield scene.edit("branch_structure", 3.6, loop.test, scene.patch.keyword(loop, "while", "if"))
    for choice in scene.find(ast.IfExp):
        yield scene.edit("wrong_condition", 3.4, choice, *scene.patch.exchange(choice.body, choice.orelse))
    jumps: list[ast.Break | ast.Continue | ast.Pass] = scene.find(ast.Break, ast.Continue, ast.Pass)
    for jump in jumps:
        for word in ("break", "continue") if scene.listing.loops(jump) else ():
            yield scene.replace(
                "early_return" if isinstance(jump, ast.Break) else "missing_step", 3, jump, word
            )


def _keywords(scene: Scene, branch: ast.If) -> Iterator[Edit]:
    siblings = scene.listing.siblings(branch)
    previous = siblings[siblings.index(branch) - 1] if branch is not siblings[0] else None
    is_elif = scene.listing.is_elif(branch)
    if is_elif:
        yield scene.edit("branch_structure", 2.8, branch.test, scene.patch.keyword(branch, "elif", "if"))
    elif isinstance(previous, ast.If):
        yield scene.edit("branch_structure", 2.3, branch.test, scene.patch.keyword(branch, "if", "elif"))
    if not is_elif and not branch.orelse and changed_names(branch) & set(reads(branch.test)):
        cost = 2.2 if not scene.listing.loops(branch) else 2.8
        yield scene.edit("branch_structure", cost, branch.test, scene.patch.keyword(branch, "if", "while"))
    if not branch.orelse and (is_elif or isinstance(previous, ast.If)):
        header = (
            scene.listing.span(branch)[0],
            scene.listing.text.index(":", scene.listing.span(branch.test)[1]),
        )
        yield scene.edit("branch_structure", 3.6, branch.test, Patch(*header, "else"))


def _swapped(scene: Scene, branch: ast.If) -> Iterator[Edit]:
    """A general case that is tested before a special one hides it."""
    later = branch
    while later.orelse and isinstance(later.orelse[0], ast.If) and scene.listing.is_elif(later.orelse[0]):
        later = later.orelse[0]
        spans = [(scene.listing.span(b.test)[0], scene.listing.span(b.body[-1])[1]) for b in (branch, later)]
        one, other = (scene.listing.text[start:end] for start, end in spans)
        yield scene.edit("branch_structure", 2.9, branch.test, Patch(*spans[0], other), Patch(*spans[1], one))
