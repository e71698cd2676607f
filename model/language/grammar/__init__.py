"""From the text of a rulebook and its amendments to one tree."""
