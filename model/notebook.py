"""A notebook asks an object for its own picture, which is the one call that runs up the layers."""

from importlib import import_module


def notebook_picture(subject: object) -> str:
    svg: str = import_module("rulechart.diagrams.drawing").diagram(subject)._repr_svg_()
    return svg
