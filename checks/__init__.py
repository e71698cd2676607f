"""The search for contradictions."""
