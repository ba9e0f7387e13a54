"""`hinttutor check`: tries a course's exercises out."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from textwrap import fill

import click

from hinttutor_ext.exercises.files.course import KEYS, SHEETS
from hinttutor_ext.instructor.course_check import Remark, check_course

_COLOURS = {"ok": "green", "warning": "yellow", "error": "red"}
_MARGIN = " " * 11


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Confirm that each reference passes and each starter does not, show the small bugs that the checks
    would miss, and preview the hints. Exits with 1 if there is an error."""
    if folder.name in (SHEETS, KEYS) and not (folder / SHEETS).is_dir():
        folder = folder.parent
    counts = Counter[str]()
    for title, remarks in check_course(folder):
        click.echo("\n".join([click.style(title, bold=True), *_lines(remarks), ""]))
        counts.update(remark.kind for remark in remarks)
    click.echo(f"Errors: {counts['error']}. Warnings: {counts['warning']}.")
    if counts["error"]:
        raise SystemExit(1)


def _lines(remarks: Iterable[Remark]) -> Iterator[str]:
    for remark in remarks:
        yield f"  {click.style(f'{remark.kind:9}', fg=_COLOURS.get(remark.kind))}{remark.text}"
        for detail in remark.details:
            yield fill(detail, 100, initial_indent=_MARGIN, subsequent_indent=_MARGIN + "   ")
