"""What is particular to scikit-learn."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations, product

from hinttutor_ext.diagnosis.code.names import called_name
from hinttutor_ext.diagnosis.context import Edit
from hinttutor_ext.diagnosis.costs import GRADE
from hinttutor_ext.diagnosis.data_context import DataContext
from hinttutor_ext.diagnosis.findings import Finding
from hinttutor_ext.diagnosis.library import Library, Option
from hinttutor_ext.diagnosis.trail.lineage import Lineage, Link
from hinttutor_ext.diagnosis.trials.installed import package_of

_HELD_OUT = re.compile(r"(?i)test|val")


def _propose(context: DataContext) -> Iterator[Edit]:
    for slip in context.slips:
        if isinstance(slip.node, ast.Tuple):
            for one, other in combinations(slip.node.elts, 2):
                yield context.exchange(slip.pattern, GRADE.evident, slip.node, one, other)
    for call, callee in context.library_calls():
        if package_of(callee) == "sklearn" and len(call.args) >= 2:
            yield from _other_part(context, call)
    for features, target in _targets_among_features(context.lineage):
        if isinstance(features.node, ast.expr):
            yield context.wrap("wrong_label", GRADE.plain, features.node, f"{{}}.drop(columns={target!r})")


def _other_part(context: DataContext, call: ast.Call) -> Iterator[Edit]:
    """Both the features and the target from another part of the data."""
    known = {name: seen.sketch for name, seen in context.trail.variables(call).items() if seen.sketch.is_data}

    def alike(argument: ast.expr) -> list[str]:
        given = context.sketch(argument)
        return [n for n, one in known.items() if (one.kind, one.shape[1:]) == (given.kind, given.shape[1:])]

    for features, target in product(*map(alike, call.args[:2])):
        if features != target and known[features].rows == known[target].rows:
            patches = map(context.patch.replace, call.args, (features, target))
            yield context.edit("wrong_name", GRADE.occasional, call, *patches)


def _find_slips(lineage: Lineage) -> Iterator[Finding]:
    trail = lineage.trail
    for assignment in trail.listing.find(ast.Assign):
        names = assignment.targets[0]
        if called_name(assignment.value) == "train_test_split" and isinstance(names, ast.Tuple):
            are_held_out = [bool(_HELD_OUT.search(trail.listing.of(name))) for name in names.elts]
            if any(are_held_out[::2]) and not all(are_held_out):  # Each array gives its training part first.
                yield Finding("wrong_name", names, 0.9)
    for features, _ in _targets_among_features(lineage):
        yield Finding("wrong_label", features.node, 0.8)


def _targets_among_features(lineage: Lineage) -> Iterator[tuple[Link, str]]:
    """The step that chose a model's features, where they hold the very column that it is to predict."""
    for call in lineage.trail.listing.find(ast.Call):
        if called_name(call) == "fit" and len(call.args) == 2 and (features := lineage.link(call.args[0])):
            target = lineage.trail.sketch(call.args[1]).columns
            if len(target) == 1 and target[0] in features.sketch.columns:
                history = [features, *lineage.history(features)]
                steps = (link for link in history if isinstance(link.node, ast.Call | ast.Subscript))
                same = [link for link in steps if link.sketch.columns == features.sketch.columns]
                yield (same or history)[0], target[0]


LIBRARY = Library(
    packages=("sklearn",),
    symptoms=(
        (r"^NotFittedError|has no attribute '\w+_'", "missing_step"),
        (
            r"Expected (a )?2|inconsistent numbers of samples|is expecting \d+ features|1d array",
            "shape_mismatch",
        ),
        (r"feature names should match", "shape_mismatch"),
        (r"Input \w* ?contains NaN", "missing_values"),
        (r"Unknown label type|mix of|could not convert string", "wrong_dtype"),
        (r"^InvalidParameterError", "wrong_arguments"),
    ),
    relatives=(
        ("wrong_function", "fit_transform transform"),
        ("wrong_function", "fit fit_transform"),
        ("wrong_function", "predict predict_proba"),
    ),
    options={"shuffle": Option("wrong_arguments", cost=GRADE.rare)},
    propose=_propose,
    find_slips=_find_slips,
)
