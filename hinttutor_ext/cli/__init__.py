"""The `hinttutor` command, one file a subcommand."""
