"""Templates, styles, scripts and data, joined into one file that needs nothing else."""

import re
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import TYPE_CHECKING

import msgspec

from rulechart.events.errors import printable

if TYPE_CHECKING:
    from jinja2 import Environment

PLAYER_STYLES = ("player.css", "table.css", "cards.css")
PLAYER_SCRIPTS = (
    "dom.js",
    "lights.js",
    "lens.js",
    "changes.js",
    "track.js",
    "cards.js",
    "table.js",
    "plot.js",
    "trouble.js",
    "board.js",
    "player.js",
)


def render(
    template: str,
    *,
    styles: Sequence[str],
    scripts: Sequence[str],
    svgs: Sequence[str],
    data: object = None,
    **context: object,
) -> str:
    from markupsafe import Markup

    script = "\n".join(map(_source, scripts))
    page = _environment().get_template(template)
    return page.render(
        style=Markup("\n".join(map(_source, ("page.css", *styles)))),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        data=Markup(_json(data)),
        svgs=[Markup(_inline(svg)) for svg in svgs],
        **context,
    )


@cache
def _source(name: str) -> str:
    return files("rulechart.diagrams.pages").joinpath("templates", name).read_text(encoding="utf-8")


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FunctionLoader, StrictUndefined

    return Environment(
        loader=FunctionLoader(_source),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def _json(data: object) -> str:
    """JSON with no `<` in it, so that no name can close the script element around it."""
    return msgspec.json.encode(data).decode().replace("<", "\\u003c")


def _inline(svg: str) -> str:
    """The picture without its XML preamble and comments."""
    return re.sub(r"<!--.*?-->\n?", "", svg[svg.index("<svg") :], flags=re.DOTALL)
