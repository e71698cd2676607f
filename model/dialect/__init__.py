"""How a game's moves and names are written down."""
