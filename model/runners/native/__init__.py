"""A rulebook, under one set of rules, as WebAssembly."""

BATCH = 4096
"""The most games that a machine plays at once."""
