"""The search that plays a sample of games."""
