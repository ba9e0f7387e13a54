"""Takes from a job's process, for good, the means to change files, reach the network or start programs."""

import sys

from hinttutor_ext.runner.confinement.audit import add_audit_hook
from hinttutor_ext.runner.confinement.limits import set_limits
from hinttutor_ext.runner.ledger import Ledger
from hinttutor_ext.runner.messages import Start

if sys.platform == "linux":
    from hinttutor_ext.runner.confinement.linux import restrict
elif sys.platform == "darwin":
    from hinttutor_ext.runner.confinement.macos import restrict
elif sys.platform == "win32":
    from hinttutor_ext.runner.confinement.windows import restrict
else:

    def restrict(start: Start) -> list[str]:
        return []


_SEAL = ("Landlock", "seccomp")

barriers: list[str] = []
"""What the operating system enforces on this process, once it is confined."""


def confine(start: Start, ledger: Ledger) -> None:
    set_limits(start.order, ledger)
    barriers.extend(restrict(start))
    if start.order.sealed and (lacking := [name for name in _SEAL if name not in barriers]):
        raise OSError(f"this system does not offer {' or '.join(lacking)}, which the sandbox needs")
    add_audit_hook(start.order.writable, ledger)
