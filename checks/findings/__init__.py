"""What can be wrong with a set of rules, and the witness and report that show it."""
