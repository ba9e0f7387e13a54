"""Puts what `examine` found into words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from hinttutor_ext.diagnosis.audit.records import Audit, PlantedBug
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.outcome import Outcome, Raised
from hinttutor_ext.instructor.vetting import Examination, Preview
from hinttutor_ext.runner.client import Failure

_MISSES_SHOWN = 8


@dataclass(frozen=True)
class Remark:
    kind: Literal["ok", "note", "warning", "error", "preview"]
    text: str
    details: tuple[str, ...] = ()


def remarks_on(examination: Examination) -> Iterator[Remark]:
    audit = examination.audit
    yield _of_reference(audit)
    yield _of_starter(examination.starter)
    if isinstance(audit, Audit) and audit.bugs:
        yield _of_checks(audit)
    yield from map(_of_preview, examination.previews)


def _of_reference(audit: Audit | Failure | None) -> Remark:
    if audit is None:
        return Remark("note", "no reference for it or for an answer that it uses, so its checks are untested")
    if isinstance(audit, Failure):
        return Remark("error", f"the reference could not be run: {audit.reason}")
    outcome = audit.reference
    if outcome.failed:
        return Remark("error", "the reference fails", tuple(_failures(outcome)))
    if not outcome.checks:
        return Remark("warning", "there are no checks")
    hidden = sum(check.hidden for check in outcome.checks)
    return Remark(
        "ok", f"the reference passes (checks: {len(outcome.checks) - hidden} visible, {hidden} hidden)"
    )


def _of_starter(starter: Diagnosis) -> Remark:
    if starter.status == "error":
        return Remark("error", f"the starter could not be run: {starter.trouble}")
    if starter.status != "passed":
        return Remark("ok", "the starter does not pass")
    if starter.outcome.checks:
        return Remark("error", "the starter already passes every check that students have")
    return Remark("warning", "the starter runs, and nothing checks it")


def _of_checks(audit: Audit) -> Remark:
    missed = sorted((bug for bug in audit.bugs if not bug.caught_by), key=lambda bug: not bug.witness)
    tried = len(audit.bugs)
    text = f"the checks catch {tried - len(missed)} of {tried} small changes to the reference"
    if hidden := sum(bug.caught_by == "hidden" for bug in audit.bugs):
        text += f" ({hidden} by hidden checks alone)"
    text += "; there was no time to try more" * audit.is_cut_short
    details = [_missed(bug) for bug in missed[:_MISSES_SHOWN]]
    details += [f"and {len(missed) - _MISSES_SHOWN} more"] * (len(missed) > _MISSES_SHOWN)
    return Remark("warning" if missed else "ok", text, tuple(details))


def _missed(bug: PlantedBug) -> str:
    advice = f"This would catch it: {bug.witness}" if bug.witness else "It may be harmless."
    return f"missed, line {bug.line}: {bug.change}. {advice}"


def _of_preview(preview: Preview) -> Remark:
    about = f"line {preview.bug.line}: {preview.bug.change}"
    return Remark("preview", about, tuple(f"{hint.level}. {hint.text}" for hint in preview.hints))


def _failures(outcome: Outcome) -> Iterator[str]:
    if outcome.error:
        yield _raised(outcome.error)
    for check in outcome.failures:
        wrong = f"expected {check.expected}, got {check.got}"
        yield f"{check.call}: {_raised(check.error) if check.error else wrong}"


def _raised(error: Raised) -> str:
    return f"{error.kind}: {error.message}".removesuffix(": ")
