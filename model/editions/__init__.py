"""Finding a game, and loading, editing and exporting its rules."""
