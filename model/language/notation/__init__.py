"""How a rulebook's game is written down, with nothing more from its author."""
