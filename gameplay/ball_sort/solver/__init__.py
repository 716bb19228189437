"""The hint solver, which pages bundle. `studio.astar` finds shortest solutions."""
