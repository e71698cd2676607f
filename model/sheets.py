"""Card sheets on disk."""

import csv
from pathlib import Path

from rulechart.events import limits
from rulechart.events.files import read_bytes
from rulechart.model.cards import Card, Row, Sheet, read_cards


def load_cards(sheet: Sheet, path: Path) -> tuple[Card, ...]:
    reader = csv.DictReader(read_bytes(path, limits.TEXT_BYTES).decode().splitlines(), restval="")
    rows = [Row(cells, str(path), reader.line_num) for cells in reader]
    return read_cards(sheet, rows, str(path))
