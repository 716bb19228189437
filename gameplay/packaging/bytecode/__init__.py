"""Bundling of Python modules: import analysis, compatibility checks and compilation."""
