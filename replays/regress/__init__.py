"""Feeding logged games to edited rules, and saying what became of each."""
