"""`pin`: a few short games that tell a rulebook from each slip that could be made in it."""
