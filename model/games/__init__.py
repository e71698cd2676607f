"""The shipped games, a folder each."""
