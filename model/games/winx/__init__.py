"""The Winx Club card game: an unofficial model, with cards and a die of our own."""
