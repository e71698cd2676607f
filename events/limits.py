"""The most that rulechart accepts. Each is far above real use, and far below trouble."""

LOG_BYTES = 64 * 2**20
TEXT_BYTES = 8 * 2**20
"""A rules file, a card sheet or a game in notation."""
LINE_BYTES = 4 * 2**20
UNPACKED_BYTES = 64 * 2**20
"""The contents of an xlsx or ods file."""
NESTING = 32
CARD_NAMES = 5_000
COPIES = 1_000
CARDS = 50_000
NAME_LENGTH = 120
DIE_FACES = 1_000
TURNS = 10_000
STEPS_IN_A_TURN = 20_000
"""A turn that takes more transitions than this is halted as endless."""
