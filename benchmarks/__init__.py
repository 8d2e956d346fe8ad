"""Benchmarks. `make bench` runs all of them, and `python -m benchmarks NAME...` a selection."""
