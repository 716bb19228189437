"""The editor's HTTP routes, view model and exports."""
