"""The rules in force, printed for people to read."""
