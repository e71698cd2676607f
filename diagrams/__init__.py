"""Charts, games and differences as pictures and pages."""
