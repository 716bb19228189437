"""The benchmarks behind every measurement in the docs. Run them all with `make bench`."""
