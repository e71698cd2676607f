"""The search that tries every position."""
