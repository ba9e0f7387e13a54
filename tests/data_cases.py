"""The mistakes of `hints/data_cases.toml`, each as a submission and its diagnosis."""

import io
import tomllib
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import pandas as pd

from hinttutor_ext.diagnosis.changes import changes_between
from hinttutor_ext.diagnosis.records import DataEvidence, Diagnosis, Evidence, Fix, Place, Region
from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.outcome import Outcome, Raised
from hinttutor_ext.exercises.running import run_check
from hinttutor_ext.exercises.sketches import sketch
from hinttutor_ext.exercises.submission import Cell, Submission

CASES = tomllib.loads((Path(__file__).parent / "hints" / "data_cases.toml").read_text("utf-8"))


def data_case(name):
    case = CASES[name]
    *earlier, last = case["cells"]
    names = (source.strip().splitlines()[-1].split()[0] for source in earlier)
    cells = [Cell(source, f"the cell that defines `{n}`") for source, n in zip(earlier, names, strict=True)]
    checks = tuple(Check(case[key]) for key in case.keys() & {"check"})
    plain = Submission((*cells, Cell(last)), checks)
    bug = next(number for number, line in enumerate(plain.code.splitlines(), 1) if line.endswith("# bug"))
    outcome, data = _run(case, plain, bug)
    cell, line = plain.locate(bug)
    code = plain.code.splitlines()[bug - 1].removesuffix("  # bug")
    place = Place(cell, line, code, Region("cell", 1, plain.cells[cell].line_count))
    fixed = plain.code.replace(code, code.replace(*case["fix"])) if "fix" in case else None
    diagnosis = Diagnosis(
        "failed",
        name.partition("-")[0],
        case.get("basis", "proven" if checks else "observed"),
        place,
        Evidence(next(iter(outcome.failures), None), data=data),
        outcome,
        fix=fixed and Fix(fixed, changes_between(plain.code, fixed)),
    )
    return Submission(plain.cells, checks, is_doubted=not outcome.failed), diagnosis


def _run(case, submission, bug):
    namespace, error, before, after = {"io": io, "np": np, "pd": pd}, None, (), ()

    def sketches(pieces):
        return tuple((piece, sketch(eval(piece, namespace))) for piece in pieces)

    for number, line in enumerate(submission.code.splitlines(), 1):
        before = sketches(case.get("before", ())) if number == bug else before
        try:
            with redirect_stdout(io.StringIO()):
                exec(line, namespace)
        except Exception as raised:
            error = Raised(type(raised).__name__, str(raised), number)
            break
        after = sketches([case["after"]]) if number == bug and "after" in case else after
    results = tuple(run_check(check, namespace).result(lambda *_: None) for check in submission.checks)
    data = DataEvidence(sketches(case.get("used", ())), case.get("sought"), before, next(iter(after), None))
    return Outcome(results, error), data
