from importlib.metadata import version
from pathlib import Path

from jupyter_core.paths import jupyter_path
from jupyterlab_server.config import get_federated_extensions


def test_installing_the_package_installs_the_extension_of_the_same_version():
    installed = get_federated_extensions(jupyter_path("labextensions"))["hinttutor"]
    assert installed["version"] == version("hinttutor-ext")
    assert Path(installed["ext_path"], installed["jupyterlab"]["_build"]["load"]).is_file()
