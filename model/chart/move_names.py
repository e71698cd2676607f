"""Stable names for moves that mention cards."""

from collections.abc import Iterator


class Phrase(dict[tuple[str, ...] | str, str]):
    """A pattern such as `Phrase("attach {} to {}")`.

    `phrase[weapon, hero]` names a move and `phrase.parts[move]` takes it apart again. It is a
    dictionary that fills itself, so naming a legal move costs one lookup.
    """

    def __init__(self, pattern: str) -> None:
        super().__init__()
        self.pattern = pattern
        self.parts: dict[str, tuple[str, ...]] = {}

    def __missing__(self, key: tuple[str, ...] | str) -> str:
        parts = (key,) if isinstance(key, str) else key
        move = self[key] = self.pattern.format(*parts)
        self.parts[move] = parts
        return move

    def readings(self, move: str) -> Iterator[tuple[str, ...]]:
        """Every way to take apart a move that may never have been legal."""
        first, *joints = self.pattern.split("{}")
        if move.startswith(first):
            yield from _splits(move[len(first) :], joints)


def _splits(text: str, joints: list[str]) -> Iterator[tuple[str, ...]]:
    joint, *later = joints
    if not later:
        if text.endswith(joint):
            yield (text[: len(text) - len(joint)],)
        return
    at = text.find(joint)
    while at >= 0:
        for rest in _splits(text[at + len(joint) :], later):
            yield (text[:at], *rest)
        at = text.find(joint, at + 1)
