"""The run time of a variant's `scene`. Only a bundle that has a scene carries this package."""

from gameplay.ui.scene.scene import Scene

__all__ = ["Scene"]
