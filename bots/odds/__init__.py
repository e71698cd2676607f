"""`odds`: each winner's chance, from a position or an unfinished game."""
