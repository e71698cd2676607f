"""What a rulebook declares, and what its expressions mean."""
