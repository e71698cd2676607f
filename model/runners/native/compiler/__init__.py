"""From the core of a rulebook, and the run-time, to the text of a module."""
