"""The editor's document, undo history and commands."""
