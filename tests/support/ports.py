"""Where a shipped rulebook lies."""

from rulechart.model.editions.catalog import shipped_rulebooks


def rulebook_of(name):
    return shipped_rulebooks()[name]
