"""Benchmarks. The package times skillfit beside its peers; `editor`, `scan` and `serve` each run alone."""
