"""Card game rules as state charts: replay games, draw the rules, test rule edits."""

__version__ = "0.1.0"
