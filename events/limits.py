"""The most that rulechart accepts. Each is far above real use, and far below trouble."""

LOG_BYTES = 128 * 2**20
"""Also the most that is written. Ten thousand turns with full hands come to about 100 MB."""
TEXT_BYTES = 8 * 2**20
"""A card sheet, or a game in notation."""
RULES_BYTES = 2**20
LINE_BYTES = 4 * 2**20
NESTING = 32
NOTED_STEPS = 1_000_000
"""The lines in one game's notes, and also their moves, draws and rolls. No log holds more."""

UNPACKED_BYTES = 32 * 2**20
"""The contents of an xlsx or ods file, and also the text of all its cells."""
WORKBOOK_CELLS = 1_000_000
"""From A1 to the last filled row and column, over all the tabs of an xlsx or ods file."""
WORKBOOK_BLANKS = 4_000_000
"""Empty cells that an ods file formats, beside the filled ones."""
WORKBOOK_TABS = 200
WORKBOOK_TAGS = 1_000_000
WORKBOOK_NESTING = 100
TITLE_ROWS = 100
"""Filled rows above a sheet's header."""
COLUMNS = 1_000
CELL_LENGTH = 1_000

DECKS = 100
CARD_NAMES = 5_000
COPIES = 1_000
CARDS = 50_000
NAME_LENGTH = 120
DIE_FACES = 1_000

TURNS = 10_000
STEPS_IN_A_TURN = 20_000
"""A turn that takes more transitions than this is halted as endless."""

PROBLEMS = 200
"""Reading a file stops once it has shown this many faults."""
