"""Hosts with no window and a fixed clock, for videos, thumbnails, tests and benchmarks."""
