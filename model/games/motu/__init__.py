"""Masters of the Universe: an unofficial model of the Warpspawn card game."""
