"""From rules that stand alone to one program in the core."""
