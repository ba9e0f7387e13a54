"""The cells that have run, and which of them each name came from."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, takewhile

from hinttutor_ext.kernel.watch.signs import is_check
from hinttutor_ext.notebook.statements import Statement, statements_of
from hinttutor_ext.notebook.text import as_python, read_tutor_cell, split_lines

MAX_CELLS = 1000
_SNAPSHOTS_KEPT = 50


@dataclass(eq=False)
class Entry:
    """The latest run of one text. Nothing is parsed until a check asks."""

    text: str
    first_seen: int = 0
    stopped_at: int | None = None
    """The line of the frame at which it failed; 0 if it never started."""
    is_test: bool = False
    is_slow: bool = False
    inputs: list[str] = field(default_factory=list)
    before: bytes = b""
    """Variables that the run may have changed, pickled as it found them."""

    @cached_property
    def source(self) -> str:
        return as_python(self.text)

    @cached_property
    def statements(self) -> list[Statement]:
        return statements_of(self.source)

    @cached_property
    def checks(self) -> frozenset[Statement]:
        return frozenset(filter(is_check, self.statements))

    @cached_property
    def work(self) -> list[Statement]:
        return [statement for statement in self.statements if statement not in self.checks]

    @cached_property
    def lines_dropped(self) -> int:
        """IPython drops blank lines at the top, so frames count from lower down than the editor does."""
        blank = takewhile(lambda line: not line.strip(), split_lines(self.text))
        return 0 if read_tutor_cell(self.text) else len(list(blank))

    @property
    def done(self) -> list[Statement]:
        """The work that ran to its end."""
        return [statement for statement in self.work if self.has_finished(statement)]

    def has_finished(self, statement: Statement) -> bool:
        if self.stopped_at is None:
            return True
        return self.stopped_at > 0 and statement.lines.stop < self.stopped_at + self.lines_dropped

    def binding(self, name: str) -> list[Statement]:
        return [statement for statement in self.work if name in statement.binds | statement.changes]


class Journal:
    """Cells have no identity that lasts, so an edited cell replaces its earlier text by binding its names."""

    def __init__(self) -> None:
        self._entries: dict[str, Entry] = {}
        self._clock = count()

    def add(self, entry: Entry) -> None:
        earlier = self._entries.pop(entry.text, None)
        entry.first_seen = earlier.first_seen if earlier else next(self._clock)
        self._entries[entry.text] = entry
        entries = self.entries
        if len(entries) > _SNAPSHOTS_KEPT:
            entries[-_SNAPSHOTS_KEPT - 1].before = b""
        if len(entries) > MAX_CELLS:
            del self._entries[entries[0].text]

    @property
    def entries(self) -> list[Entry]:
        """In the order of their latest runs."""
        return list(self._entries.values())

    def source_of(
        self, name: str, *, other_than: Entry | None = None, in_tests: bool = False
    ) -> Entry | None:
        """The last cell that meant to bind or change the name, whether or not it got that far."""
        entries = (e for e in reversed(self._entries.values()) if e is not other_than and name in e.text)
        return next((e for e in entries if (in_tests or not e.is_test) and e.binding(name)), None)

    def arrival_of(self, name: str) -> int:
        """Names first arrive in the notebook's order, however often their cells are edited later."""
        entries = (entry for entry in self._entries.values() if name in entry.text and not entry.is_test)
        return min((entry.first_seen for entry in entries if entry.binding(name)), default=-1)
