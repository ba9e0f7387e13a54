"""A loop that notes how good its best item is, but not which item that was."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.names import assigns, reads_after
from hinttutor_ext.diagnosis.code.patches import operand
from hinttutor_ext.diagnosis.edit import Edit
from hinttutor_ext.diagnosis.scene import Scene


def propose(scene: Scene) -> Iterator[Edit]:
    flagged = set(scene.flagged("wrong_name", ast.Name))
    for loop in scene.find(ast.For) if flagged else ():
        uses = reads_after(scene.listing, loop, scene.text(loop.target))
        if flagged.isdisjoint(uses):
            continue
        item = uses[0].id
        picked = f"picked_{item}"
        renamed = [scene.patch.replace(use, picked) for use in uses]
        start = scene.patch.before(loop, f"{picked} = {operand(scene.text(loop.iter))}[0]")
        for branch in loop.body:
            if isinstance(branch, ast.If) and assigns(branch):
                note = scene.patch.after(branch.body[-1], f"{picked} = {item}")
                yield scene.edit("wrong_name", 3.0, uses[0], note, *renamed)
                yield scene.edit("wrong_name", 3.3, uses[0], start, note, *renamed)
