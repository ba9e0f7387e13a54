"""What a family of edits has to go on in data work: also the live value of each expression."""

import ast
import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from numbers import Number

from hinttutor_ext.diagnosis.code.listing import Located, Node, last_line, within
from hinttutor_ext.diagnosis.code.names import called_name
from hinttutor_ext.diagnosis.code.patches import Patch, operand
from hinttutor_ext.diagnosis.context import Edit, EditContext
from hinttutor_ext.diagnosis.costs import EVIDENT, PLAIN, Costing, Rows
from hinttutor_ext.diagnosis.findings import Finding
from hinttutor_ext.diagnosis.reference.alignment import Reference
from hinttutor_ext.diagnosis.trail.lineage import Lineage
from hinttutor_ext.diagnosis.trail.replay import Trail
from hinttutor_ext.diagnosis.trail.slips import SEEN_ON_THE_TRAIL, find_slips
from hinttutor_ext.diagnosis.trials.installed import is_from_a_library
from hinttutor_ext.diagnosis.trials.profile import Profile

_SHOWING = ("print", "display", "head", "tail", "show", "info", "describe")
COST = Rows("names")
_DATA_ITEMS = 3
_HOLDERS = (ast.List, ast.Dict, ast.Tuple, ast.keyword)
_FOR_DATA_TOO = frozenset(
    {"wrong_operator", "boundary", "off_by_one", "wrong_condition", "precedence", "extra_step", "scope"}
    | {"discarded_result", "in_place_result", "missing_return", "print_for_return", "early_return"}
)


class DataContext(EditContext):
    def __init__(self, trail: Trail, profile: Profile, reference: Reference | None = None) -> None:
        super().__init__(trail.listing, profile, reference)
        self.trail, self.lineage = trail, Lineage(trail)
        self.value, self.sketch = trail.value, trail.sketch
        by_rules = [finding for finding in self.findings if finding.pattern not in SEEN_ON_THE_TRAIL]
        self.findings = by_rules + [slip for slip in self.slips if slip.pattern == "in_place_result"]

    @cached_property
    def slips(self) -> list[Finding]:
        return find_slips(self.lineage)

    def ran(self, *kinds: type[Node]) -> list[Node]:
        """The nodes of the statements that ran, or that raised, other than mere display and typed-in data."""
        return [node for node in self.listing.find(*kinds) if node in self._in_play]

    def has_raised(self, node: ast.AST) -> bool:
        """Whether it is the operation that raised, or a direct part of that."""
        failed = self.trail.failed_at
        return failed is not None and failed in (node, *list(self.listing.ancestors(node))[:2])

    def library_calls(self) -> Iterator[tuple[ast.Call, object]]:
        calls = ((call, self.value(call.func)) for call in self.ran(ast.Call))
        return ((call, callee) for call, callee in calls if is_from_a_library(callee))

    def name_of(self, module: str) -> str | None:
        """What the student calls a module."""
        modules = ((name, seen.value) for name, seen in self.trail.variables().items())
        return next(
            (name for name, value in modules if inspect.ismodule(value) and value.__name__ == module), None
        )

    def suits(self, edit: Edit) -> bool:
        """Whether an edit that was made for plain Python is worth a try here."""
        if edit.node in self._typed_in and edit.cost > EVIDENT:
            return False
        if edit.cost <= PLAIN and edit.pattern != "missing_call":
            return True
        if edit.node not in self._in_play:
            return self.listing.function(edit.node) is not None or isinstance(edit.node, ast.stmt)
        parts = [edit.node, getattr(edit.node, "func", None), getattr(edit.node, "value", None)]
        is_on_data = any(self.sketch(p).is_data or _is_a_librarys_own(self.value(p)) for p in parts if p)
        is_a_label = isinstance(self.value(edit.node), str) and self._is_on_a_line_of_data(edit.node)
        return not is_a_label and (not is_on_data or edit.pattern in _FOR_DATA_TOO)

    def weighed(self, edit: Edit) -> Edit:
        """The edit, dearer if it goes against the result's name: `by_shop` is meant to use `shop`."""
        statement = self.listing.statement(edit.node)
        targets = getattr(statement, "targets", ())
        meant = _words(" ".join(self.text(getattr(target, "slice", target)) for target in targets))
        old = _words(" ".join(self.listing.text[patch.start : patch.end] for patch in edit.patches))
        new = _words(" ".join(patch.text for patch in edit.patches))
        if edit.cost <= PLAIN:
            return edit
        return edit.plus(COST.against * bool(meant & old - new) - COST.as_named * bool(meant & new - old))

    def wrap(self, pattern: str, cost: Costing, node: ast.expr, shape: str) -> Edit:
        """Puts the expression in the `{}` of a shape such as `{}.T`."""
        text = self.text(node)
        return self.replace(
            pattern, cost, node, shape.replace("{}", text if "({}" in shape else operand(text))
        )

    def with_keyword(self, call: ast.Call, name: str, value: str) -> Patch:
        for keyword in call.keywords:
            if keyword.arg == name:
                return Patch(*self.listing.span(keyword.value), value)
        end = self.listing.span(call)[1] - 1
        needs_comma = self.listing.text[:end].rstrip()[-1] not in "(,"
        return Patch(end, end, f"{', ' * needs_comma}{name}={value}")

    def with_arguments(self, call: ast.Call, arguments: list[str]) -> Patch:
        return Patch(self.listing.span(call.func)[1], self.listing.span(call)[1], f"({', '.join(arguments)})")

    def arguments(self, call: ast.Call) -> list[str]:
        keywords = (
            f"{word.arg}={self.text(word.value)}" if word.arg else ast.unparse(word) for word in call.keywords
        )
        return [*map(self.text, call.args), *keywords]

    def _is_on_a_line_of_data(self, node: Located) -> bool:
        return any(self.sketch(other).is_data for other in within(self.listing.statement(node), ast.expr))

    @cached_property
    def _in_play(self) -> set[ast.AST]:
        listing, failed = self.listing, self.trail.failed_at
        crashed = {listing.statement(failed)} if failed else set()
        statements = {listing.statement(node) for node in self.trail.seen} | set(self.trail.after) | crashed
        shown = {s for s in statements if _only_shows(s) and not self._is_printing_checked} - crashed
        nodes = {node for s in statements - shown for node in ast.walk(s) if listing.statement(node) is s}
        return nodes - self._typed_in

    @cached_property
    def _typed_in(self) -> set[ast.AST]:
        """The lists and dicts that are the data itself, with all that is in them."""
        collections: list[ast.List | ast.Dict] = self.listing.find(ast.List, ast.Dict)
        long = (node for node in collections if len(within(node, ast.Constant)) >= _DATA_ITEMS)
        return {inner for node in long if self._becomes_data(node) for inner in ast.walk(node)}

    def _becomes_data(self, node: ast.AST) -> bool:
        """Whether data is made of it. A list that names columns or labels is given to data instead."""
        outer = next(one for one in self.listing.ancestors(node) if not isinstance(one, _HOLDERS))
        match outer:
            case ast.Assign(targets=[ast.Name(id=name)]):
                uses = (use for use in self.listing.uses(name) if use.lineno > last_line(outer))
                return any(map(self._becomes_data, uses))
        made, given = self.sketch(outer), self.lineage.data_given_to(outer)
        return made.is_data and not any(link.sketch.columns or link.sketch.rows for link in given)

    @property
    def _is_printing_checked(self) -> bool:
        return any(reading.call == "the printed output" for reading in self.wrong_answers)


def _is_a_librarys_own(value: object) -> bool:
    """A library's number behaves as any other does."""
    return is_from_a_library(value) and not isinstance(value, Number)


def _words(code: str) -> set[str]:
    return {word.casefold() for word in re.findall(r"[A-Z]?[a-z]{3,}", code)}


def _only_shows(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.Expr):
        return False
    return called_name(statement.value) in _SHOWING or isinstance(statement.value, ast.Name | ast.Attribute)
