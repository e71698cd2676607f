"""Writing the rules in force as files to edit, which load back to the same rules."""

import os
import re
from collections.abc import Iterator
from itertools import count, zip_longest
from pathlib import Path
from textwrap import wrap

from rulechart.events.errors import InputError, printable
from rulechart.events.files import make_folder, refuse_to_overwrite, write_files
from rulechart.model.chart.cards import OWN, Sheet
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.clauses import OPEN, Ruling, Setting
from rulechart.model.chart.game import Game
from rulechart.model.chart.ruleset import Rules
from rulechart.model.editions.flattoml import toml_key, toml_value
from rulechart.model.editions.rulebooks import packed
from rulechart.model.sheets.grid import write_csv
from rulechart.model.sheets.reading import listing_of_text

RULES_FILE = "rules.toml"
SHEET_FILE = "cards.csv"


def export_rules(chart: Chart, folder: str | Path, *, overwrite: bool = False) -> list[Path]:
    """Write a commented rules file, and the game's card sheet and rulebook. Returns the paths."""
    game, rules, sheet = chart.game, chart.rules, SHEET_FILE
    texts: dict[str, bytes] = {}
    opening = [f"game = {toml_value(game.name)}"]
    if game.rulebook is not None:
        sheet, texts, opening = _rulebook_files(game)
    contents = {RULES_FILE: rules_text(game, rules, opening, sheet).encode()}
    if game.sheet is not None:
        contents[sheet] = sheet_bytes(game.sheet, rules)
    files = {Path(folder, name): content for name, content in (contents | texts).items()}
    make_folder(Path(folder))
    there = [path for path in files if os.path.lexists(path)]
    if there and not overwrite:
        raise InputError.of(each for path in there for each in refuse_to_overwrite(path).problems)
    write_files(files, overwrite=overwrite)
    return list(files)


def _rulebook_files(game: Game) -> tuple[str, dict[str, bytes], list[str]]:
    """The name for the sheet of the cards in force, the other files, and the lines that name them.

    One sheet serves both the rulebook and the rules file, if the rulebook can read it so.
    """
    edition, own = packed(game), game.plan.sheet
    files = {f"{game.name}.rules": edition.rulebook.text.encode()}
    for text in edition.rulebook.as_logged().amendments:
        stem = re.sub(r"[^\w.-]", "_", Path(text.name).stem)
        names = (f"{stem}{f'-{number}' * (number > 1)}.rules" for number in count(1))
        taken = {name.lower() for name in files}
        files[next(name for name in names if name.lower() not in taken)] = text.text.encode()
    rulebook, *amendments = files
    lines = _comment("The rulebook beside this file. The values below win over its own.")
    lines.append(f"game = {toml_value(rulebook)}")
    if amendments:
        lines += [*_comment("Its amendments, in turn."), f"amend = {toml_value(tuple(amendments))}"]
    if edition.strategy is not None:
        files[f"{game.name}.strategy"] = edition.strategy.text.encode()
    if own.lower().endswith(".csv") and not game.plan.tables and not game.plan.has_pack:
        return own, files, lines
    files.update([edition.sheet] if edition.sheet else [])
    return f"all-{SHEET_FILE}" if own.lower().startswith(SHEET_FILE) else SHEET_FILE, files, lines


def sheet_bytes(sheet: Sheet, rules: Rules) -> bytes:
    cells = [card.cells() for card in rules.cards]
    own = (key for row in cells for key in row) if OWN in sheet.card.__struct_fields__ else ()
    columns = list(dict.fromkeys([*sheet.columns, *own]))
    data = write_csv([columns, *([row.get(key, "") for key in columns] for row in cells)])
    # A game's own `read` and `cells` have to agree, or the export would change the cards.
    again = listing_of_text(sheet, data.decode("utf-8-sig"), SHEET_FILE).cards
    for card, read in zip_longest(rules.cards, again):
        if card != read:
            cause = "the card's `cells` must write what the sheet's `read` reads"
            raise InputError(f"cannot export {card}, which would load back as {read}: {cause}")
    return data


def rules_text(game: Game, rules: Rules, naming: list[str], sheet: str) -> str:
    """Every key is written out, so the file means the same if a default later changes."""
    opening = _comment(
        f"Rules for {game.title or game.name}. Change a value, then give this file to any "
        "rulechart command with --rules. A key that you delete takes its default."
    )
    parts = [[*opening, *naming]]
    if game.sheet is not None:
        parts.append(_cards(game.sheet, sheet))
    parts += [["# ---- Numbers and switches ----"], *_settings(game, rules)]
    if game.rulings:
        opened = _comment(f'Set any of them to "{OPEN}", and a referee picks when play gets there.')
        parts.append(["# ---- Rulings: what the rulebook leaves open ----", *opened])
        parts += [_ruling(ruling, rules) for ruling in game.rulings]
    return "\n\n".join("\n".join(lines) for lines in parts) + "\n"


def _comment(text: str, indent: str = "") -> list[str]:
    return wrap(
        printable(" ".join(text.split())),
        92,
        initial_indent=f"# {indent}",
        subsequent_indent=f"# {indent * 2}",
        break_on_hyphens=False,
    )


def _cards(sheet: Sheet, file: str) -> list[str]:
    lines = _comment("The card sheet (CSV, TSV, xlsx or ods), by its path from this file's folder.")
    for column in sheet.columns:
        need = "" if column in sheet.required else " (optional)"
        about = f": {sheet.legend[column]}" if column in sheet.legend else ""
        lines += _comment(f"{column}{need}{about}", "  ")
    return [*lines, f"cards = {toml_value(file)}"]


def _settings(game: Game, rules: Rules) -> Iterator[list[str]]:
    """A member of a group stays commented out while it agrees, or it would override the group."""
    groups = {}
    for setting in game.all_settings:
        value = rules[setting.key]
        if setting.group and setting.group not in groups:
            members = [each for each in game.all_settings if each.group == setting.group]
            alike = {(type(each.default), each.low, each.high, each.item) for each in members}
            groups[setting.group] = value if len(alike) == 1 else None
            if len(alike) == 1:
                about = (
                    f"Sets the {len(members)} keys below. Remove the # to set one of them apart."
                )
                yield [*_comment(about), f"{toml_key(setting.group)} = {toml_value(value)}"]
        hidden = "# " if groups.get(setting.group) == value else ""
        about = f"{setting.about} {_bounds(setting)} Default: {toml_value(setting.default)}."
        yield [*_comment(about), f"{hidden}{toml_key(setting.key)} = {toml_value(value)}"]


def _bounds(setting: Setting) -> str:
    if isinstance(setting.default, bool | str):
        return ""
    unit = " items" if isinstance(setting.default, tuple) else ""
    return f"From {setting.low} to {setting.high}{unit}."


def _ruling(ruling: Ruling, rules: Rules) -> list[str]:
    source = ruling.kind + (f"; rulebook: {ruling.section}" if ruling.section else "")
    lines = _comment(f"{ruling.question} ({source})")
    for option, meaning in ruling.options.items():
        lines += _comment(f"{option}{' (default)' * (option == ruling.default)}: {meaning}", "  ")
    return [*lines, f"{toml_key(ruling.key)} = {toml_value(rules[ruling.key])}"]
