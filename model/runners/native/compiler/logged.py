"""The constants that only the writing of a log reads. A text is its bytes."""

from typing import Any
from zlib import crc32

from msgspec.json import encode

from rulechart.model.language import core, plan
from rulechart.model.language.play.functions import words
from rulechart.model.runners.native.compiler.constants import ByName, Constants
from rulechart.model.runners.native.layout import Word
from rulechart.model.runners.native.runtime.memory import AS_FLAG, AS_IT_IS, AS_NAME
from rulechart.model.runners.native.wat import wrapped


def how_logged(type: str) -> int:
    return {core.CARD: AS_NAME, core.FLAG: AS_FLAG}.get(type.rpartition(" ")[2], AS_IT_IS)


class LoggedConstants(Constants):
    @property
    def letters(self) -> ByName:
        return {name: (name or "").encode() for name in self.names}

    @property
    def as_json(self) -> ByName:
        return {name: encode(name) for name in self.names}

    @property
    def crc_table(self) -> list[Word]:
        """What each byte does to a CRC-32, with up to three zeros after it."""
        texts = (bytes([at, *[0] * zeros]) for zeros in range(4) for at in range(256))
        return [Word(wrapped(~crc32(text, 2**32 - 1))) for text in texts]

    @property
    def line_end(self) -> list[bytes]:
        ids = (id for kind, id in self.counters if kind == "transitions")
        return [b',"transition":%b}\n' % encode(id) for id in ids]

    @property
    def copy_number(self) -> ByName:
        return {**self.kit.numbers}

    @property
    def deck(self) -> ByName:
        return {**self.kit.decks}

    @property
    def is_of_pack(self) -> ByName:
        return {card: deck == plan.PACK for card, deck in self.kit.decks.items()}

    @property
    def looks_like(self) -> ByName:
        return {key: self.kit.masks.get(key, key) for key in self.kit.zones}

    @property
    def ability(self) -> list[bytes]:
        return [part[-1].encode() for part in self.kit.parts]

    @property
    def is_card(self) -> ByName:
        return {name: namer.is_card for name, namer in self.kit.namers.items()}

    @property
    def pattern(self) -> ByName:
        """For each piece of a move's name: its slot or -1, its labels, and its words if unseen."""

        def piece(move: plan.Move, at: str | int) -> tuple[int, int, bytes]:
            if isinstance(at, str):
                return -1, 0, at.encode()
            type = move.slots[at].type
            labels = 0 if type == core.NUMBER else self.labels_of(type)
            return at, labels, (words("?", type) if type == core.CARD else "?").encode()

        return {n: [piece(move, at) for at in move.pattern] for n, move in self.plan.moves.items()}

    @property
    def variable(self) -> list[Any]:
        """For each slot: its name, its seat, how it is logged, its kind, and if it is shown."""
        found = []
        for key, each in self.slots.items():
            seat, name = key.split(".", 1) if each.of == "seat" else (None, key)
            how = AS_IT_IS if each.type.endswith(f" {core.CARD}") else how_logged(each.type)
            kind = each.type * (each.shown or each.type == core.CARD)
            found.append((name.encode(), seat, how, kind.encode(), each.shown))
        return found
