"""The entry point. Each subcommand is imported only when it is asked for."""

import pkgutil
from difflib import get_close_matches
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

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Suggest the nearest command, which Click does only among those that are loaded."""
        names = self.list_commands(ctx)
        if (
            args[0] not in names
            and not ctx.resilient_parsing
            and (meant := get_close_matches(args[0], names, 1))
        ):
            ctx.fail(f"No such command {args[0]!r}. Did you mean {meant[0]!r}?")
        return super().resolve_command(ctx, args)


@click.group(cls=_Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="hinttutor-ext")
def main() -> None:
    """A debugging tutor for Jupyter that asks questions and never gives the answer."""
