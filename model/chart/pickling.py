"""A struct whose class is made at run time has no name for pickle to find it by."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import asdict


class _Class:
    """It is unpickled as the class that it stands for."""

    def __init__(self, find: Callable[..., type], args: tuple[object, ...]) -> None:
        self.find, self.args = find, args

    def __reduce__(self) -> tuple[Any, ...]:
        return self.find, tuple(getattr(each, "_pickled_as", each) for each in self.args)

    def __deepcopy__(self, memo: object) -> type:
        return self.find(*self.args)


def found_by(find: Callable[..., type], *args: object) -> dict[str, Any]:
    """For the namespace of such a class, which `find(*args)` gives again."""
    kind = _Class(find, args)
    return {"_pickled_as": kind, "__reduce__": lambda struct: (_made, (kind, asdict(struct)))}


def _made(kind: type, fields: dict[str, Any]) -> object:
    return kind(**fields)
