"""The rule language: text, then names and types, then a small core, then a chart."""
