"""A document of headings, paragraphs, lists and tables, for a terminal or as Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence
from textwrap import fill

from msgspec import Struct

WIDTH = 100


class Heading(Struct, frozen=True):
    text: str
    level: int = 2


class Bullets(Struct, frozen=True):
    items: Sequence[str]


class Columns(Struct, frozen=True):
    """A table. A `literal` one holds users' text, in which a backtick does not mark code."""

    titles: Sequence[str]
    rows: Sequence[Sequence[str]]
    literal: bool = False


Block = str | Heading | Bullets | Columns
"""The only markup in any of them is `code` between backticks."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def as_text(blocks: Iterable[Block]) -> str:
    return "\n\n".join("\n".join(_text_lines(block)) for block in blocks)


def _text_lines(block: Block) -> Iterator[str]:
    if isinstance(block, Heading):
        title = block.text.replace("`", "")
        yield title
        if block.level < 3:
            yield "=-"[block.level - 1] * len(title)
    elif isinstance(block, Bullets):
        yield from (_filled(item.replace("`", ""), "  - ") for item in block.items)
    elif isinstance(block, Columns):
        yield from _aligned(block)
    else:
        yield _filled(block.replace("`", ""), "")


def _filled(text: str, lead: str) -> str:
    return fill(
        text or lead.rstrip(),
        max(WIDTH, len(lead) + 40),
        initial_indent=lead if text else "",
        subsequent_indent=" " * len(lead),
        break_on_hyphens=False,
        break_long_words=False,
    )


def _aligned(table: Columns) -> Iterator[str]:
    """The last column wraps, except in a literal table, where each row stays one line."""
    rows = [table.titles, *table.rows]
    if not table.literal:
        rows = [[cell.replace("`", "") for cell in row] for row in rows]
    widths = [min(max(map(len, column)), 60) for column in zip(*rows, strict=True)]
    for *first, last in rows:
        lead = "  " + "".join(
            f"{cell:{width}}  " for cell, width in zip(first, widths, strict=False)
        )
        yield (lead + last).rstrip() if table.literal or not last else _filled(last, lead)


def as_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join("\n".join(_markdown_lines(block)) for block in blocks)


def _markdown_lines(block: Block) -> Iterator[str]:
    if isinstance(block, Heading):
        yield f"{'#' * block.level} {_marked(block.text)}"
    elif isinstance(block, Bullets):
        yield from (f"- {_marked(item)}" for item in block.items)
    elif isinstance(block, Columns):
        cell = escaped if block.literal else _marked
        for row in (block.titles, ["---"] * len(block.titles), *block.rows):
            yield "| " + " | ".join(cell(each).replace("|", "\\|") for each in row) + " |"
    else:
        yield _marked(block)


def _marked(text: str) -> str:
    parts = re.split(r"(`[^`\n]+`)", text)
    return "".join(part if at % 2 else escaped(part) for at, part in enumerate(parts))


def escaped(text: str) -> str:
    text = re.sub(r"[\\`*\[\]~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text.replace("\n", " "))
    return re.sub(r"&(?=#?\w+;)", "&amp;", text).replace("<", "&lt;").replace(">", "&gt;")
