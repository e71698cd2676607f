"""Two editions of a rulebook as one, with a mark on each phase and rule that differs."""

from difflib import SequenceMatcher

from msgspec.structs import replace

from rulechart.diagrams.rule_diagrams.edition import Edition, Entry, Item, Section


def revision(old: Edition, new: Edition) -> dict[str, Item]:
    """The new edition's items, with each that has gone after the one that it followed."""
    ids, at = list(new.items), 0
    for id in old.items:
        if id not in new.items:
            ids.insert(at, id)
        at = ids.index(id) + 1
    altered = _moved(old, new) | _affected(old, new)
    items: dict[str, Item] = {}
    for id in ids:
        was, now = old.items.get(id), new.items.get(id)
        if was is None or now is None:
            items[id] = replace(now or old.items[id], mark="added" if now else "removed")
        elif isinstance(was, Entry) and isinstance(now, Entry) and was.is_idle != now.is_idle:
            items[id] = replace(now, mark="removed" if now.is_idle else "added", is_idle=False)
        elif id in altered or _gist(was) != _gist(now):
            items[id] = replace(now, mark="changed", was=was.text)
        else:
            items[id] = now
    return items


def changed_keys(old: Edition, new: Edition) -> list[str]:
    """The settings and rulings of both editions that have another value."""
    return [k for k, value in new.rules.values.items() if old.rules.values.get(k, value) != value]


def _gist(item: Item) -> object:
    if isinstance(item, Section):
        return item.text, item.parent, item.kind, item.only_if, item.until
    assert isinstance(item, Entry)
    return item.text, item.parent, item.gist


def _moved(old: Edition, new: Edition) -> set[str]:
    """Steps that come at another place in their phase."""
    moved: set[str] = set()
    for phase in new.book.phases.values():
        was, now = (
            [each.id for each in home.members if each.id in old.items and each.id in new.items]
            for home in (old.book.phases.get(phase.id, phase), phase)
        )
        blocks = SequenceMatcher(None, was, now, autojunk=False).get_matching_blocks()
        moved |= {*now} - {id for _, at, size in blocks for id in now[at : at + size]}
    return moved


def _affected(old: Edition, new: Edition) -> set[str]:
    """Rules under another ruling, and those that read a changed number which no sentence gives."""
    keys = set(changed_keys(old, new))
    texts = [new.plan.rules[id].text for id in new.entries]
    keys -= {key for key in keys if any(f"{{{key}}}" in text for text in texts)}
    entries = [*old.entries.values(), *new.entries.values()]
    switched = [e for e in entries if (e.id in old.items) != (e.id in new.items) and not e.option]
    keys -= {key for entry in switched for key in entry.settings}
    return {entry.id for entry in entries if keys & {*entry.rulings, *entry.settings}}
