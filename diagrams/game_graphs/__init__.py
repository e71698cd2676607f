"""Played games as pictures."""
