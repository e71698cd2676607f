"""Spreading work over processes and clusters."""
