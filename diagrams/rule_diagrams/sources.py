"""What a rulebook's own lines say of its rules, where the compiled chart no longer tells."""

from collections.abc import Iterator
from functools import lru_cache

from rulechart.events.header import Rulebook, Text
from rulechart.model.language.grammar.amending import amend
from rulechart.model.language.grammar.syntax import Node, parse
from rulechart.model.language.mistakes import Mistakes
from rulechart.model.language.names.book import Book, Rule
from rulechart.model.language.names.declaring import declare


@lru_cache(maxsize=16)
def book_of(rulebook: Rulebook) -> Book:
    """The declarations of a rulebook that has compiled, with its amendments made."""
    mistakes, texts = Mistakes(), [Text(rulebook.name, rulebook.text), *rulebook.amendments]
    tree, *amendments = (parse(text.text, text.name, mistakes) for text in texts)
    for amendment in amendments:
        amend(tree, amendment[1:], mistakes)
    return declare(tree, [text.name for text in texts], mistakes)


def lines_behind(book: Book, rule: Rule) -> list[Node]:
    """A rule's lines, and those of each move, action and value that they use."""
    tops, lines = [*rule.standing, *rule.steps], []
    for top in tops:
        for line in top.lines():
            lines.append(line)
            for name in names_in(line):
                used = book.doings.get(name) if line.kind in ("choose", "do") else None
                used = used or book.names.get(name)
                if used and used.kind in ("move", "action", "value") and used not in tops:
                    tops.append(used)
    return lines


def names_in(node: Node) -> Iterator[str]:
    """The names in one line, less those that follow a dot."""
    if node.kind == "NAME":
        yield node.text
    for part in node.parts[: 1 if node.kind in ("attribute", "id") else None]:
        if isinstance(part, Node):
            yield from names_in(part)


def causes_of(rule: Rule) -> list[tuple[str, str]]:
    """Each thing that sets a rule off, and the condition that goes with it."""
    found = []
    for line in rule.standing:
        if line.kind in ("when", "instead"):
            word = "When" if line.kind == "when" else "Instead of"
            test = f"if {line.parts[1].text}" if line.parts[1] else ""
            found.append((f"{word} {line.parts[0].text}", test))
    return found


def declarations_of(book: Book) -> dict[str, list[str]]:
    """The lines of each zone, move, value and the like, and the heading of each phase."""
    named = [*book.names.items(), *book.doings.items()]
    found = {
        f"{node.kind} {name}": [line.text for line in node.lines()]
        for name, node in named
        if node.kind not in ("setting_of", "ruling")
    }
    return found | {f"phase {id}": [phase.node.text] for id, phase in book.phases.items()}
