"""`hinttutor evaluate`: the whole pipeline on a case file."""

import sys
from pathlib import Path

import click
import msgspec
from tqdm import tqdm

from hinttutor_ext.cli.model import config_file, saved_model
from hinttutor_ext.hints.models.advice import Advice, summarise
from hinttutor_ext.instructor.batch import on_all_cores
from hinttutor_ext.instructor.evaluation import BadCase, evaluate_case, read_cases
from hinttutor_ext.tutor.coach import Coach, TemplateCoach, choose_coach


@click.command()
@click.argument("cases_file", metavar="CASES", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The results file."
)
@click.option("--no-model", is_flag=True, help="Use templates alone, even if a model is set up.")
def command(cases_file: Path, out: Path, no_model: bool) -> None:
    """Diagnose each case and write its four hints, with no gates. Both files are JSON Lines."""
    if out.exists() and out.samefile(cases_file):
        raise click.UsageError("--out names the case file itself, which would be overwritten.")
    coach = TemplateCoach() if no_model else _saved_coach()
    all_advice: list[Advice] = []
    try:
        cases = read_cases(cases_file)
        if cases and all(isinstance(case, BadCase) and case.id is None for case in cases):
            raise click.ClickException(
                f"No line of {cases_file} is a case. Each is one JSON object with an `id`."
            )
        with out.open("wb") as results:
            rows = on_all_cores(lambda runner, case: evaluate_case(runner, coach, case), cases)
            for result, advice in tqdm(rows, total=len(cases), unit="case", mininterval=0.5):
                results.write(msgspec.json.encode(result) + b"\n")
                all_advice += [one for one in advice if one.seconds_by_stage]
                if result.error:
                    tqdm.write(f"{result.id or 'A case'}: {result.error}", sys.stderr)
    except UnicodeDecodeError as error:
        raise click.ClickException(f"{cases_file} is not UTF-8 text. Save it as UTF-8.") from error
    for name, figure in summarise(all_advice).items():
        click.echo(f"{name}: {figure}")


def _saved_coach() -> Coach:
    saved = saved_model()
    try:
        coach = choose_coach(saved.model, saved.model_url, saved.model_timeout)
    except ValueError as error:
        raise click.ClickException(f"{config_file()}: {error}") from error
    if saved.model:
        click.echo(f"Hints are worded by {saved.model}. --no-model uses templates alone.", err=True)
    return coach
