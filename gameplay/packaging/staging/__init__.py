"""Staging: converts a variant to the files that the game reads at run time, for one host."""

from gameplay.packaging.staging.stage import StagedBuild, Stager

__all__ = ["StagedBuild", "Stager"]
