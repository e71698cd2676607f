"""Replay, notation, diff and regression."""
