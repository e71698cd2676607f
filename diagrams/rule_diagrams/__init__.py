"""A chart as a picture."""
