"""HTML pages: the viewer, and the reports."""
