"""What a compiled rulebook needs while it is played. None of it needs the compiler."""
