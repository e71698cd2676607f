"""What every compiled rulebook shares. Python never runs these files.

`compiler/subset.py` compiles them. They mirror `model/language/play/`, and a failed `assert` hands
the game back to that.
"""
