"""A notebook asks an object for its own picture. The package says who draws it."""

from collections.abc import Callable
from typing import Any

_draw: Callable[[Any], str]


def draw_with(draw: Callable[[Any], str]) -> None:
    global _draw
    _draw = draw


def notebook_picture(subject: object) -> str:
    return _draw(subject)
