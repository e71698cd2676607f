"""Flat TOML, one `key = value` at a time.

`tomllib` stops at the first fault and keeps no line numbers, so it is given each statement alone.
"""

import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any

from rulechart.events import limits
from rulechart.events.errors import quoted
from rulechart.events.header import Value

_STRING = (
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]|\\[^\n])*+"?'
    r"|'[^'\n]*+'?"
)
_TOKEN = re.compile(_STRING + r"|#[^\n]*+|[][{}.,=\n]", re.DOTALL)
_SPACING = re.compile(_STRING + r"|[^\S\n]", re.DOTALL)
_NEXT_KEY = re.compile(r"[ \t]*+[\w-]++[ \t]*+=")


def statements(text: str) -> Iterator[tuple[int, str]]:
    """Each statement and its first line. A list that is never closed ends at the next key."""
    start, line, depth = 0, 1, 0
    text += "\n"
    for token in _TOKEN.finditer(text):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        end = token.end()
        if token[0] == "\n" and (depth <= 0 or end == len(text) or _NEXT_KEY.match(text, end)):
            statement = text[start:end].strip()
            if statement and not statement.startswith("#"):
                yield line, statement
            start, line, depth = end, line + text.count("\n", start, end), 0


def read_statement(statement: str) -> tuple[str, object]:
    """The key and its value, or a ValueError that says how to mend the statement."""
    if _depth(statement) > limits.NESTING:
        raise ValueError(f"this is nested deeper than the limit of {limits.NESTING} levels")
    if statement.startswith("["):
        raise ValueError(f"a rules file has no sections; remove {quoted(statement)}")
    # Text pasted from a page has no-break spaces. They count only inside quotes.
    statement = _SPACING.sub(lambda found: " " if found[0].isspace() else found[0], statement)
    try:
        parsed: dict[str, Any] = tomllib.loads(statement)
    except ValueError as error:
        raise ValueError(_advice(statement, error)) from None
    if len(parsed) != 1:
        raise ValueError("write one key = value on a line")
    [(key, value)] = parsed.items()
    while isinstance(value, dict) and len(value) == 1:
        [(part, value)] = value.items()
        key = f"{key}.{part}"
    return key, value


def _depth(statement: str) -> int:
    """Brackets nest, and so do the parts of a dotted key."""
    deepest = brackets = dots = 0
    for token in _TOKEN.findall(statement):
        brackets += (token in ("[", "{")) - (token in ("]", "}"))
        dots = 0 if token in (",", "=") else dots + (token == ".")
        deepest = max(deepest, brackets + dots)
    return deepest


def _advice(statement: str, error: ValueError) -> str:
    key, equals, value = (part.strip() for part in statement.partition("="))
    if not equals or not key:
        return f"write key = value, not {quoted(statement)}"
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,100}", key):
        return f"a key is made of letters, digits and _, not {quoted(key)}"
    bare = value.partition("#")[0].strip()
    if not bare:
        return f"{key} has no value"
    if re.search("[\u2018\u2019\u201c\u201d\u201e]", bare):
        return f'the value of {key} has curly quotes; use straight ones (")'
    if value.startswith('"') and "\\" in value:
        return f"the value of {key} has a backslash; write / in a path"
    if bare.count("[") > bare.count("]") and "]" not in value:
        return f"the list for {key} has no closing ]"
    if bare[0] in "\"'" and value.count(bare[0]) == 1:
        return f"the value of {key} has no closing quote"
    if bare.startswith("["):
        return f'write the list for {key} with quotes and commas, like ["a", "b"]'
    if re.fullmatch("[+-]?[0-9]{20,}", bare):
        return f"the number for {key} is far too large"
    if bare.lower() in ("true", "false"):
        return f"write {key} = {bare.lower()}, in small letters"
    if re.fullmatch(r"[^\W\d][^\"'=]*|\.{1,2}/.*", bare):
        return f"text needs quotes; write {key} = {quoted(bare)}"
    cause = str(error).partition(" (")[0].lower()
    return f"cannot read the value of {key}, {quoted(value)}: {cause}"


def toml_value(value: Value) -> str:
    """JSON's strings, numbers and lists are TOML's too, but for one control character."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else toml_value(key)
