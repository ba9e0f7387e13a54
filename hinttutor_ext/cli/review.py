"""`hinttutor review`: hints and a class report for a folder of submissions."""

from collections import Counter
from pathlib import Path

import click
from tqdm import tqdm

from hinttutor_ext.exercises.files.course import SHEETS, Course, UnknownExercise
from hinttutor_ext.exercises.identity import Exercise, assignment_of
from hinttutor_ext.instructor.batch import on_all_cores
from hinttutor_ext.instructor.course_check import visible_files
from hinttutor_ext.instructor.review.report import write_report
from hinttutor_ext.instructor.review.rows import Review, review_file
from hinttutor_ext.instructor.review.submitted import SUFFIXES

_FILES_NAMED = 10
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("folder", type=_FOLDER)
@click.option(
    "--course", type=_FOLDER, help=f"The folder that holds {SHEETS}/. [default: FOLDER, or else this one]"
)
@click.option("--exercise", metavar="NAME", help="Review only this exercise.")
@click.option(
    "--out",
    default="review",
    show_default=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the report and the hints.",
)
@click.option(
    "--scheduler", default="", help="The address of a Dask scheduler, whose workers see the same folders."
)
def command(folder: Path, course: Path | None, exercise: str | None, out: Path, scheduler: str) -> None:
    """Write a hint for each .ipynb, .py and otter .zip file under FOLDER, and one report on the class."""
    if scheduler:  # Its workers have another current folder.
        folder, course = folder.absolute(), course and course.absolute()
    review = _review_of(folder, course, exercise)
    files = visible_files(folder)
    if not (paths := [path for path in files if path.suffix.lower() in SUFFIXES]):
        raise click.ClickException(f"{folder} holds no .ipynb, .py or .zip file")
    out.mkdir(parents=True, exist_ok=True)
    reviewed = on_all_cores(lambda runner, path: review_file(runner, review, path), paths, scheduler)
    rows = [row for own in tqdm(reviewed, total=len(paths), unit="file", mininterval=0.5) for row in own]
    stale = write_report(rows, out)
    statuses = Counter(row.status.replace("_", " ") for row in rows).most_common()
    click.echo(f"Files: {len(paths)}. Answers: {', '.join(f'{count} {name}' for name, count in statuses)}.")
    click.echo(f"Wrote {out / 'report.html'}, {out / 'report.csv'} and {out / 'hints'}.")
    others = [path for path in files if not path.resolve().is_relative_to(out.resolve())]
    _mention("Not reviewed, as not .ipynb, .py or .zip", sorted(set(others) - set(paths)))
    _mention("Left from an earlier review", stale)


def _mention(title: str, paths: list[Path]) -> None:
    if paths:
        names = [click.format_filename(path) for path in paths[:_FILES_NAMED]]
        more = f" and {len(paths) - _FILES_NAMED} more" if paths[_FILES_NAMED:] else ""
        click.echo(f"{title}: {', '.join(names)}{more}.", err=True)


def _review_of(folder: Path, named: Path | None, exercise: str | None) -> Review:
    courses = [Course.around(one) for one in ([named] if named else [folder, Path.cwd()])]
    course = next((one for one in courses if one.sheets()), courses[0])
    sheets = course.sheets()
    if not sheets and named:
        raise click.ClickException(f"{named} holds no {SHEETS}/NAME.toml")
    names = [exercise] if exercise else list(sheets)
    assignments = {name: assignment_of(Exercise("", name), course, with_key=True) for name in names}
    if exercise and exercise not in sheets:
        raise click.ClickException(str(assignments[exercise].unknown or UnknownExercise(exercise, None)))
    if not names:
        click.echo("Found no exercises, so each file is held to its own checks.", err=True)
    return Review(folder, assignments, course.settings(), sheets[names[0]].parent.parent if names else folder)
