"""Comparing two games, or two rule sets."""
