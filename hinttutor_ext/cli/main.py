"""The entry point. Each subcommand is imported only when it is asked for."""

import pkgutil
from difflib import get_close_matches
from importlib import import_module
from keyword import iskeyword
from typing import cast

import click

from hinttutor_ext import cli
from hinttutor_ext.exercises.files.mistakes import FileMistake
from hinttutor_ext.tutor.refusals import Unavailable


class _Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (module.name for module in pkgutil.iter_modules(cli.__path__))
        return sorted(name.removesuffix("_") for name in names if name != "main" and not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        # A command that is a Python keyword, such as `import`, has a file that ends in an underscore.
        module = import_module(f"{cli.__name__}.{cmd_name}{'_' * iskeyword(cmd_name)}")
        return cast(click.Command, module.command)

    def invoke(self, ctx: click.Context) -> object:
        """Run the subcommand. Trouble that the user can mend is one line, and no traceback."""
        try:
            return super().invoke(ctx)
        except (FileMistake, OSError, Unavailable) as trouble:
            raise click.ClickException(str(trouble)) from trouble

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Suggest the nearest command, which Click does only among those that are loaded."""
        names = self.list_commands(ctx)
        meant = get_close_matches(args[0], names, 1)
        if meant and args[0] not in names and not ctx.resilient_parsing:
            ctx.fail(f"No such command {args[0]!r}. Did you mean {meant[0]!r}?")
        return super().resolve_command(ctx, args)


@click.group(cls=_Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="hinttutor-ext")
def main() -> None:
    """A debugging tutor for Jupyter that asks questions and never gives the answer."""
