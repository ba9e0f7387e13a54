"""`hinttutor import`: exercises from an nbgrader or otter notebook."""

import os
from pathlib import Path

import click

from hinttutor_ext.exercises.files.course import KEYS, SHEETS
from hinttutor_ext.exercises.files.records import AnswerKey
from hinttutor_ext.exercises.files.saving import WHY_KEPT, keep_keys_from_nbgrader, save_imported
from hinttutor_ext.exercises.graders.importing import import_notebook
from hinttutor_ext.exercises.graders.nbgrader import is_for_nbgrader
from hinttutor_ext.notebook.files import NotebookError, read_notebook


@click.command()
@click.argument("notebook", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--out",
    required=True,
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    help=f"The course folder. It gets {SHEETS}/ and {KEYS}/.",
)
@click.option("--force", is_flag=True, help="Also replace files that were edited or came from elsewhere.")
def command(notebook: Path, out: Path, force: bool) -> None:
    """Make exercises from an nbgrader or otter notebook, source or release. Nothing in it is run."""
    try:
        read = read_notebook(notebook)
        imported = import_notebook(read, notebook.parent)
        has_keys = any(spec.key != AnswerKey() for spec in imported.specs)
        keys_apart = keep_keys_from_nbgrader(out) if has_keys and is_for_nbgrader(read) else None
        for spec in imported.specs:
            for path, saved in save_imported(spec, out, notebook.name, force=force).items():
                kept = WHY_KEPT.get(saved)
                click.echo(f"kept {path}: {kept}. --force replaces it" if kept else f"{saved} {path}")
    except NotebookError as error:
        raise click.ClickException(f"{notebook}: {error}") from error
    for skipped in imported.skipped:
        click.echo(f"skipped {skipped}")
    if not imported.specs:
        raise click.ClickException(f"{notebook}: no answer in it has tests, so there is nothing to import")
    click.echo(f"\nStudents get {out / SHEETS}, with any helpers and data that the notebook reads.")
    if keys_apart:
        click.echo(f"The solutions and the hidden tests are in {os.path.relpath(keys_apart)}.")
        click.echo(f"{out / KEYS} is a link to that folder, which nbgrader does not release.")
    elif (out / KEYS).exists():
        click.echo(f"Keep {out / KEYS} from them: it holds the solutions and the hidden tests.")
