"""The most that rulechart accepts. Each is far above real use, and far below trouble."""

LOG_BYTES = 128 * 2**20
"""Also the most that is written. A turn with full hands takes about 20 KB."""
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
EVENTS = 2_000_000
"""A game with more events than this is halted as endless."""
STEPS_IN_A_TURN = 20_000
"""A turn that takes more transitions than this is halted as endless."""

RULEBOOK_BYTES = 256 * 2**10
RULEBOOK_LINES = 5_000
RULEBOOK_LINE = 2_000
"""Letters on a line, and words on a line with those that carry it on."""
RULEBOOK_NESTING = 16
RULEBOOK_SIZE = 100_000
"""Words of expressions, and 10 for an instruction, spelt out wherever each one applies."""
BRANCHES = 40
"""In one `if`, and sentences of one event."""
STATEMENTS_OF_ORDER = 2_000
TRANSITIONS = 5_000
RULEBOOK_CODE = 60_000
RULEBOOK_CALLS = 50
"""Sequences and triggers inside each other, and values that read each other."""
RULES = 400
"""Counting phases too."""
AMENDMENTS = 20
SEATS = 20
NUMBER = 1_000_000_000
LIST = 10_000
WAITING = 200
ORDERS = 30
"""Orders of waiting rules that are tried, to see whether they agree."""
WORK = 2_000_000
"""From one question to the next. Reading one value is 1, and an event about 20."""

PROBLEMS = 200
"""Reading a file stops once it has shown this many faults."""
