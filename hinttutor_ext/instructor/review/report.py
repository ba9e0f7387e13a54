"""Sums a review up and writes its files. Whatever came from a student stays text in each of them."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from hinttutor_ext.diagnosis.records import SURE
from hinttutor_ext.hints.catalog import lesson_of, title_of
from hinttutor_ext.instructor.charts import (
    Bar,
    Stack,
    Tone,
    bar_chart,
    chart_styles,
    stacked_chart,
    with_code,
)
from hinttutor_ext.instructor.review.rows import Row

_STATUSES: dict[str, tuple[str, Tone]] = {
    "passed": ("Pass", "good"),
    "failed": ("Fail", "poor"),
    "syntax_error": ("Syntax error", "fair"),
    "not_started": ("Not started", "muted"),
    "error": ("Not run", "plain"),
}
_COLUMNS = (
    "file",
    "exercise",
    "status",
    "group",
    "pattern",
    "basis",
    "cell",
    "line",
    "code",
    "hint",
    "trouble",
)
_PATTERNS_CHARTED = 8
_VERDICTS = {"passed": "These checks pass.", "not_started": "This is not started yet."}


@dataclass(frozen=True)
class AlikeAnswers:
    """Answers with the same kind of bug, which fail the same checks."""

    number: int
    rows: tuple[Row, ...]
    """Those whose fix was proven come first, then those whose cause was observed."""


@dataclass(frozen=True)
class ExerciseSummary:
    name: str
    statuses: Counter[str]
    patterns: Counter[str]
    groups: tuple[AlikeAnswers, ...]
    """The largest first."""
    files: dict[str, list[str]]
    """Those with nothing to hint at, under a heading for each reason."""

    @property
    def alone(self) -> list[Row]:
        return [group.rows[0] for group in self.groups if len(group.rows) == 1]


def summarise(rows: Iterable[Row]) -> list[ExerciseSummary]:
    by_exercise: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        if row.exercise:
            by_exercise[row.exercise].append(row)
    reviewed = {row.file for own in by_exercise.values() for row in own}
    return [_summary(name, own, reviewed) for name, own in sorted(by_exercise.items())]


def _summary(name: str, rows: list[Row], reviewed: set[str]) -> ExerciseSummary:
    alike: dict[tuple[str, tuple[str, ...]], list[Row]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: (row.basis not in SURE, row.basis != "proven")):
        if row.pattern:
            alike[row.pattern, row.failing].append(row)
    ranked = enumerate(sorted(alike.values(), key=len, reverse=True), 1)
    groups = tuple(AlikeAnswers(number, tuple(members)) for number, members in ranked)
    patterns = Counter(row.pattern for row in rows if row.pattern)
    files = {
        "Passed": [row.file for row in rows if row.status == "passed"],
        "Not started": [row.file for row in rows if row.status == "not_started"],
        "No answer to it": sorted(reviewed - {row.file for row in rows}),
    }
    return ExerciseSummary(name, Counter(row.status for row in rows), patterns, groups, files)


def write_report(rows: list[Row], out: Path) -> list[Path]:
    """Returns the hints that an earlier review left there, and that this one has not replaced."""
    earlier = set((out / "hints").rglob("*.txt"))
    summaries = summarise(rows)
    _write(out / "report.html", _page(rows, summaries))
    _write_table(out / "report.csv", rows, summaries)
    by_file: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        by_file[row.file].append(row)
    for file, own in by_file.items():
        path = out / "hints" / file
        # A name may already be as long as the file system allows.
        name = path.name.encode(errors="replace")[-250:].decode(errors="ignore")
        _write(path := path.with_name(f"{name}.txt"), "\n".join(map(_note, own)))
        earlier.discard(path)
    return sorted(earlier)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8", errors="replace")


def _note(row: Row) -> str:
    title = (row.exercise or row.file) + (f" (cell {row.cell})" if row.cell else "")
    return f"{title}\n{row.hint or _VERDICTS.get(row.status, f'Not reviewed: {row.trouble}.')}\n"


def _page(rows: list[Row], summaries: list[ExerciseSummary]) -> str:
    loader = PackageLoader(__package__, ".")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {"title_of": title_of, "lesson_of": lesson_of, "with_code": with_code}
    stacks = [Stack(one.name, [one.statuses[status] for status in _STATUSES]) for one in summaries]
    widest = sorted(
        ((count, pattern, one) for one in summaries for pattern, count in one.patterns.items() if count > 1),
        key=lambda entry: -entry[0],
    )
    return environment.get_template("report.html").render(
        styles=Markup(chart_styles()),
        files=len({row.file for row in rows}),
        summaries=summaries,
        widest=widest[:5],
        overview=stacked_chart("Answers to each exercise", list(_STATUSES.values()), stacks),
        pattern_chart=_pattern_chart,
        troubled=[row for row in rows if row.trouble],
    )


def _pattern_chart(summary: ExerciseSummary) -> Markup:
    total = summary.statuses.total()
    ranked = summary.patterns.most_common()
    bars = [Bar(title_of(name), n, total, f"{n} of {total}") for name, n in ranked[:_PATTERNS_CHARTED]]
    if rest := sum(n for _, n in ranked[_PATTERNS_CHARTED:]):
        bars.append(Bar("other kinds", rest, total, f"{rest} of {total}", "muted"))
    return bar_chart("Answers with each kind of bug", bars)


def _write_table(path: Path, rows: list[Row], summaries: list[ExerciseSummary]) -> None:
    groups = {row: group.number for one in summaries for group in one.groups for row in group.rows}
    # Excel takes a file for UTF-8 only if it has the byte order mark.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        table = csv.writer(file)
        table.writerow(_COLUMNS)
        for row in rows:
            values = vars(row) | {"group": groups.get(row)}
            table.writerow(_inert(values[column]) for column in _COLUMNS)


def _inert(value: object) -> object:
    """A spreadsheet would run a text that starts like a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value
