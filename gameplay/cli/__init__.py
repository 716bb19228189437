"""The `playable` command: a module for each subcommand."""
