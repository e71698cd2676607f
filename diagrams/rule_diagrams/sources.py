"""What a rulebook's own lines say of its rules, where the compiled chart no longer tells."""

from collections.abc import Iterator
from functools import lru_cache

from rulechart.events.header import Rulebook, Text
from rulechart.model.language.grammar.amending import amend
from rulechart.model.language.grammar.syntax import Node, parse
from rulechart.model.language.mistakes import Mistakes
from rulechart.model.language.names.book import Book
from rulechart.model.language.names.declaring import declare


@lru_cache(maxsize=16)
def book_of(rulebook: Rulebook) -> Book:
    """The declarations of a rulebook that has compiled, with its amendments made."""
    mistakes, texts = Mistakes(), [Text(rulebook.name, rulebook.text), *rulebook.amendments]
    tree, *amendments = (parse(text.text, text.name, mistakes) for text in texts)
    for amendment in amendments:
        amend(tree, amendment[1:], mistakes)
    return declare(tree, [text.name for text in texts], mistakes)


def names_in(node: Node) -> Iterator[str]:
    """The names in one line, less those that follow a dot."""
    if node.kind == "NAME":
        yield node.text
    for part in node.parts[: 1 if node.kind in ("attribute", "id") else None]:
        if isinstance(part, Node):
            yield from names_in(part)


def declarations_of(book: Book) -> dict[str, list[str]]:
    """The lines of each zone, move, value and the like."""
    named = [*book.names.items(), *book.doings.items()]
    return {
        f"{node.kind} {name}": [line.text for line in node.lines()]
        for name, node in named
        if node.kind not in ("setting_of", "ruling")
    }
