"""All that a sealed job may read, apart from its own folder."""

import site
import sys
import sysconfig
from pathlib import Path

_OF_THE_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/usr/share/zoneinfo", "/etc/localtime", "/dev/null", "/dev/urandom"),
)


def library_paths() -> list[Path]:
    """Not `sys.path`, which may hold a checkout or a home folder."""
    of_python = (
        *map(sysconfig.get_path, ("stdlib", "platstdlib")),
        *site.getsitepackages(),
        site.getusersitepackages(),
        f"{sys.base_prefix}/lib",
        str(Path(__file__).parents[2]),
    )
    return [path for path in map(Path, (*_OF_THE_SYSTEM, *of_python)) if path.exists()]
