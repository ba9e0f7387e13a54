"""`hinttutor serve` as the Hub starts it."""

import os
import shutil
import subprocess

from hub_servers import HINTTUTOR
from released.cells import restore

from hinttutor_ext.hub.classroom.config import free_ports


def test_the_service_stops_at_once_on_a_store_that_it_cannot_write(hub, missing, tmp_path):
    store = tmp_path / "store.sqlite"
    restore("hub", store)
    store.chmod(0o400)
    command = [*HINTTUTOR, "serve", "--dir", tmp_path]
    if os.geteuid() == 0:  # Root writes to any file, unless it gives up that power.
        setpriv = shutil.which("setpriv") or missing("needs util-linux's setpriv, when run as root")
        command = [setpriv, "--bounding-set=-dac_override", "--inh-caps=-dac_override", *command]
    address = {"JUPYTERHUB_SERVICE_URL": f"http://127.0.0.1:{free_ports(1)[0]}"}
    done = subprocess.run(
        command, env=os.environ | hub.environment | address, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 1
    assert done.stderr.startswith(f"Error: The store {store} is read-only.")
