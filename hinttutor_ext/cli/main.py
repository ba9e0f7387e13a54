"""The entry point. Each subcommand is imported only when it is asked for."""

import pkgutil
from importlib import import_module
from keyword import iskeyword

import click

from hinttutor_ext import cli


class _Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (module.name for module in pkgutil.iter_modules(cli.__path__))
        return sorted(name.removesuffix("_") for name in names if name != "main" and not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        # A command that is a Python keyword, such as `import`, has a file that ends in an underscore.
        command: click.Command = import_module(
            f"{cli.__name__}.{cmd_name}{'_' * iskeyword(cmd_name)}"
        ).command
        return command


@click.group(cls=_Subcommands)
@click.version_option(package_name="hinttutor-ext")
def main() -> None:
    """A debugging tutor for Jupyter that asks questions and never gives the answer."""
