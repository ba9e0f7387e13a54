"""The life of a job's own process: settle in, be confined, run the job, post the reply."""

import gc
import os
import site
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from inspect import signature
from pathlib import Path
from pkgutil import resolve_name
from traceback import extract_tb
from typing import Any, NoReturn

import msgspec

from hinttutor_ext.runner.confinement import confine
from hinttutor_ext.runner.files import real
from hinttutor_ext.runner.files.redirects import redirected_files
from hinttutor_ext.runner.ledger import MAX_REPLY_BYTES, Ledger, ledger_at
from hinttutor_ext.runner.messages import Order, Reply, Start, failed
from hinttutor_ext.runner.stopping import obey_stops
from hinttutor_ext.runner.trials import TimedTrials, Trials
from hinttutor_ext.runner.warmth import importing

_NICENESS = 15
_OBJECTS_BETWEEN_COLLECTIONS = 10_000


def main() -> None:
    """Where a spawned process begins. It loads a job's module before it is needed."""
    ledger, starts = ledger_at(sys.argv[1]), os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    ledger.pid = os.getpid()
    with importing(), suppress(Exception):  # The job then reports it.
        load_job(sys.argv[2])
    prepare = _prepare
    for line in starts:
        start, modules = msgspec.json.decode(line, type=Start), set(sys.modules)
        _carry_out(start, ledger, prepare)
        imported = {name.partition(".")[0] for name in sys.modules.keys() - modules}
        if not start.order.is_contained or imported - {*sys.stdlib_module_names, "hinttutor_ext"}:
            break
        real.chdir(Path(sys.executable).anchor)  # Windows cannot delete a folder that a process is in.
        prepare, ledger.is_free = _prepare_again, True
    os._exit(0)


@cache
def load_job(name: str) -> tuple[Callable[[Any, Trials], object], msgspec.json.Decoder[Any]]:
    """The function, and a decoder for the type of its first parameter."""
    redirected_files()
    function = resolve_name(name)
    first, *_ = signature(function, eval_str=True).parameters.values()
    return function, msgspec.json.Decoder(Any if first.annotation is first.empty else first.annotation)


def run_job(start: Start, ledger: Ledger) -> NoReturn:
    _carry_out(start, ledger, _prepare)
    os._exit(0)  # Student code may have left threads and exit handlers behind.


def _carry_out(start: Start, ledger: Ledger, prepare: Callable[[Start, Ledger], Trials]) -> None:
    order = start.order
    post = order.reply_file.open("wb", buffering=0).write if order.sealed else ledger.post
    try:
        function, decoder = load_job(order.job)
        argument = decoder.decode(order.argument_file.read_bytes() if order.sealed else order.argument)
        trials = prepare(start, ledger)
    except Exception as error:
        reply = failed(f"the job could not be started: {error}")
    else:
        reply = _call(function, argument, trials)
    encoded = msgspec.json.encode(reply)
    if len(encoded) > MAX_REPLY_BYTES:
        encoded = msgspec.json.encode(failed(f"the job's result is over {MAX_REPLY_BYTES >> 20} MB"))
    post(encoded)


def _give_way() -> None:
    """The service shares its cores with sealed jobs, and its answers are more urgent."""
    os.nice(_NICENESS)
    with suppress(OSError):  # Linux may share the cores among sessions first, and the worker has its own.
        Path("/proc/self/autogroup").write_text(str(_NICENESS))


def _prepare(start: Start, ledger: Ledger) -> Trials:
    order = start.order
    if order.sealed:
        _give_way()
    empty, temporary = order.writable / "empty", order.writable / "temporary"
    for made in (empty, temporary):
        made.mkdir(parents=True, exist_ok=True)
    os.chdir(order.folder or empty)
    tempfile.tempdir = os.environ["TMPDIR"] = str(temporary)
    _extend_import_path(order)
    overlay = redirected_files()
    overlay.switch_on(order.writable / "copies")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    obey_stops(ledger)
    confine(start, ledger)
    return TimedTrials(ledger, start.skipped, overlay.restore)


def _prepare_again(start: Start, ledger: Ledger) -> Trials:
    """The confinement of its first job holds still, and leaves this one no folder to write to."""
    if start.order.folder:
        real.chdir(start.order.folder)
    return TimedTrials(ledger, start.skipped, restore_files=lambda: None)


def _extend_import_path(order: Order) -> None:
    """As in IPython, the folder comes after the standard library and before installed packages."""
    installed = {*site.getsitepackages(), site.getusersitepackages()}
    position = next((index for index, entry in enumerate(sys.path) if entry in installed), len(sys.path))
    sys.path[position:position] = [str(Path.cwd()), *(e for e in order.import_path if e not in sys.path)]
    sys.dont_write_bytecode = True


def _call(function: Callable[[Any, Trials], object], argument: object, trials: Trials) -> Reply:
    try:
        return Reply(msgspec.Raw(msgspec.json.encode(function(argument, trials))))
    except BaseException as error:
        # The message is left out: it could quote a fix, and a failure may be shown to the student.
        where = extract_tb(error.__traceback__)[-1]
        place = f"{Path(where.filename).name}, line {where.lineno}"
        return failed(f"the job raised {type(error).__name__} ({place})")
