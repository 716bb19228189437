"""The browser editor for a variant and its levels, which runs the solver after every edit."""
