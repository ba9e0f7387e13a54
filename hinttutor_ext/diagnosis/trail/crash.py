"""An error on the trail: the operation that raised it, and what that was given."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from hinttutor_ext.diagnosis.code.listing import Listing, Located, within
from hinttutor_ext.diagnosis.code.names import reads
from hinttutor_ext.diagnosis.records import Basis, Detail
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.diagnosis.trail.lineage import Lineage, Link, line_of
from hinttutor_ext.diagnosis.trail.replay import Trail
from hinttutor_ext.notebook.names import root_name

_WEIGHTS = {"observed": 0.97, "rule": 0.8}


@dataclass(frozen=True)
class Crash:
    lineage: Lineage
    error: BaseException
    node: Located | None
    """None where a check raised. Its operands are then the variables that the check reads."""
    operands: list[Link]

    @classmethod
    def of(cls, lineage: Lineage) -> "Crash | None":
        node, error = lineage.trail.failed_at, lineage.trail.verdict.exception
        if error is None:
            return None
        return cls(lineage, error, node, lineage.operands(node) if node else checked(lineage))

    @property
    def trail(self) -> Trail:
        return self.lineage.trail

    @property
    def listing(self) -> Listing:
        return self.lineage.trail.listing

    @property
    def data(self) -> list[Link]:
        """The tables and arrays that it worked on, also through `.loc`, `.str` or a grouping."""
        return self.lineage.nearest(self.operands, is_data)

    @property
    def calls_under_way(self) -> list[ast.Call]:
        """Those that had begun and never ended, such as the `apply` that ran the function which raised."""
        begun = (call for call in self.listing.find(ast.Call) if self.trail.of(call.func))
        return [call for call in begun if not self.trail.of(call)]

    @property
    def ingredients(self) -> list[Link]:
        """Each value that the operation was given, followed by all that went into it."""
        return [link for given in self.operands for link in (given, *self.lineage.history(given))]

    @property
    def steps(self) -> list[Link | Located]:
        """The operation that raised, and all that went into what it was given."""
        behind = (link for given in self.operands for link in self.lineage.history(given))
        return [*filter(None, [self.node]), *behind]

    def says(self, wording: str) -> bool:
        return bool(re.search(wording, f"{type(self.error).__name__}: {self.error}"))

    def mentions(self, word: str) -> bool:
        """Whether the error has the word, as it is or as Python quotes it."""
        forms = "|".join(map(re.escape, (word, repr(word)[1:-1])))
        return bool(word.strip()) and self.says(rf"(?<!\w)({forms})(?!\w)")

    def here(self, pattern: str, basis: Basis = "observed", sought: str | None = None) -> Suspect | None:
        """Blames the operation that raised, unless that is a check."""
        return self.blame(self.node, pattern, basis, sought) if self.node else None

    def blame(
        self, step: Link | Located, pattern: str, basis: Basis = "observed", sought: str | None = None
    ) -> Suspect:
        node = step.node if isinstance(step, Link) else step
        statement = self.listing.statement(node)
        targets = [root_name(target) for target in getattr(statement, "targets", ())]
        itself = self._variables(node) if isinstance(node, ast.Name) else []
        names = [getattr(step, "name", None), *itself, *targets, *self._variables(node)]
        variable = next(filter(None, names), None)
        expression = self.listing.of(node) if isinstance(node, ast.expr) else None
        return Suspect(pattern, line_of(node), basis, _WEIGHTS[basis], expression, variable, sought)

    def between(
        self,
        step: Link | Located | None,
        others: Iterable[Link | Located],
        pattern: str,
        detail: Detail | None = None,
        sought: str | None = None,
    ) -> Suspect | None:
        """Blames a step that is seen not to fit some others, any of which may be the one to change."""
        if step is None:
            return None
        suspect = self.blame(step, pattern, sought=sought)
        lines = {one.line if isinstance(one, Link) else line_of(one) for one in others} - {suspect.line}
        return replace(suspect, detail=detail, partners=tuple(sorted(lines)))

    def literal(self, text: str) -> ast.Constant | None:
        """Where the student typed a text that the operation was given."""
        links = [*self.operands, *(link for given in self.operands for link in self._behind(given))]
        typed = (node for link in links for node in within(link.node, ast.Constant))
        return next((node for node in typed if node.value == text), None)

    def _behind(self, link: Link) -> list[Link]:
        return [] if link.sketch.is_data else [e for e in self.lineage.history(link) if not is_data(e)]

    def _variables(self, node: Located) -> list[str]:
        known = self.trail.variables()
        return [name for name in reads(node) if name in known and known[name].sketch.kind != "module"]


def is_data(link: Link) -> bool:
    return link.sketch.is_data


def is_table(link: Link) -> bool:
    return link.sketch.kind == "table"


def names_checked(trail: Trail) -> list[str]:
    """The student's variables that the failing check reads."""
    reading, known = trail.verdict.failed_reading, trail.variables()
    words = dict.fromkeys(re.findall(r"(?<![\w.'\"])\w+", reading.call if reading else ""))
    return [word for word in words if word in known and known[word].sketch.kind not in ("module", "function")]


def checked(lineage: Lineage) -> list[Link]:
    return [link for name in names_checked(lineage.trail) if (link := lineage.maker(name, None))]
