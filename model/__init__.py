"""What a game is, and how it is read, edited and run."""
