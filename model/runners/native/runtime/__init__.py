"""What every compiled rulebook shares. `subset.py` compiles these files; Python never runs them.

Each mirrors its namesake in `model/language/play/`. A failed `assert` hands the game back.
"""
