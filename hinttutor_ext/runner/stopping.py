"""How a supervisor gets `Stopped` raised inside a trial."""

import signal
import sys
from threading import Thread
from time import sleep

import psutil

from hinttutor_ext.exercises.readings import Stopped
from hinttutor_ext.runner.ledger import Ledger

if sys.platform == "win32":
    _STOP = signal.SIGINT  # The one signal that wakes a sleeping program there.
else:
    _STOP = signal.SIGUSR1


def ask_to_stop(process: psutil.Process) -> None:
    if sys.platform != "win32":
        process.send_signal(_STOP)


def obey_stops(ledger: Ledger) -> None:
    def stop(*_: object) -> None:
        if ledger.trial and ledger.trial == ledger.stop:  # The trial may have ended meanwhile.
            raise Stopped

    signal.signal(_STOP, stop)
    if sys.platform == "win32":
        Thread(target=_relay_stops, args=(ledger,), daemon=True).start()


def _relay_stops(ledger: Ledger) -> None:
    """Windows has no signals between processes, so a thread reads the request from the ledger."""
    relayed = 0
    while True:
        sleep(0.01)
        if ledger.stop != relayed:
            relayed = ledger.stop
            signal.raise_signal(_STOP)
