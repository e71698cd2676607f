"""The meaning of a step, and the runners that take it."""
