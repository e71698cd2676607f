"""Text, from the bytes that editors and spreadsheets save."""

import codecs
import re

from rulechart.events.errors import InputError, Problem, quoted
from rulechart.events.problems import caution

# UTF-32 comes first, because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32"),
    (codecs.BOM_UTF32_BE, "UTF-32"),
    (codecs.BOM_UTF16_LE, "UTF-16"),
    (codecs.BOM_UTF16_BE, "UTF-16"),
    (codecs.BOM_UTF8, "UTF-8"),
)
_DOCUMENTS = {
    b"PK\x03\x04": "a zip archive or an office document",
    b"\xd0\xcf\x11\xe0": "an office document",
    b"\x1f\x8b": "a compressed file",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text",
}
_BINARY = "this is a binary file, and plain text is needed"
_SAVE_AGAIN = "save the file as UTF-8"

# What Cyrillic, East Asian, Central European, Mac and DOS text turns into as Windows-1252.
_NOT_WESTERN = re.compile(
    r"[\xc0-\xff]{4}|[^\x00-\x7f]{6}|\ufffd"
    r"|[a-z][\xc0-\xd6\xd8-\xde\u0152\u0160\u0178\u017d]"
    r"|[A-Za-z][\xa1-\xa5\xb3\xb9\xbf\u0192\u02c6\u201a\u2020\u2021\u2030][a-z]"
)


def decode_text(data: bytes, file: str, encoding: str = "", *, or_else: str = "") -> str:
    """The text of a file, with `\\n` line ends.

    Unless an encoding is named it is UTF-8, UTF-16 or UTF-32, or else Windows-1252 with a warning.
    `or_else` tells the user how to name one, where this kind of file has a way.
    """
    for start, kind in _DOCUMENTS.items():
        if data.startswith(start):
            raise InputError(f"this is {kind}, and plain text is needed", file)
    advice = f"{_SAVE_AGAIN}, or {or_else}" if or_else else _SAVE_AGAIN
    text = _decoded(data, file, encoding, advice)
    text = _with_plain_line_ends(text).lstrip("\ufeff").removesuffix("\x1a")
    if "\0" in text:
        raise InputError(_BINARY, file)
    if not text.strip():
        raise InputError("the file is empty", file)
    return text


def _with_plain_line_ends(text: str) -> str:
    # Python on Windows writes \r\r\n when a CSV file is opened without newline="".
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _decoded(data: bytes, file: str, named: str, advice: str) -> str:
    """A mark outranks a name, since a file that was saved again may keep its old one."""
    marked = next((name for mark, name in _MARKS if data.startswith(mark)), "")
    declared = marked or (_known(named, file) if named else _unmarked(data))
    try:
        return data.decode(declared or "UTF-8")
    except UnicodeDecodeError as error:
        if not declared:
            return _western(data, file, _line_at(data[: error.start].decode()), advice)
        line = _line_at(data[: error.start].decode(declared, "replace"))
        raise InputError(f"this is not valid {declared}; {_SAVE_AGAIN}", file, line) from None


def _known(encoding: str, file: str) -> str:
    """Python also has codecs that are not for files, such as `hex`, `idna` and `unicode_escape`."""
    try:
        name = codecs.lookup(encoding).name
        if name not in ("idna", "punycode", "utf-7") and "escape" not in name:
            "a".encode(name)
            return encoding
    except (LookupError, ValueError):
        pass
    known = "cp1250 (Central European), cp1251 (Cyrillic), cp1252 (Western), shift_jis or gbk"
    raise InputError(f"no encoding {quoted(encoding)}; write one such as {known}", file)


def _unmarked(data: bytes) -> str:
    """UTF-16 with no mark shows itself by a zero in every other byte."""
    even, odd = data[0:400:2], data[1:400:2]
    for name, high, low in (("UTF-16-LE", odd, even), ("UTF-16-BE", even, odd)):
        if high.count(0) > len(high) / 2 and low.count(0) <= len(low) / 20:
            return name
    return ""


def _western(data: bytes, file: str, line: int, advice: str) -> str:
    """Windows-1252 accepts nearly any bytes, so the result has to look like Western text."""
    if re.search(rb"[\x00-\x08\x0e-\x19]", data):
        raise InputError(_BINARY, file)
    text = data.decode("cp1252", "replace")
    if re.search(rb"[\xc2\xc3][\x80-\xbf]|\xe2\x80[\x80-\xbf]", data):
        raise InputError(f"this line is not UTF-8, though others are; {advice}", file, line)
    if odd := _NOT_WESTERN.search(text):
        cause = f"cannot tell which encoding this line is in; {advice}"
        raise InputError(cause, file, _line_at(text[: odd.start()]))
    word = next(word for word in re.split(r"[\s,;|\"]", text, flags=re.ASCII) if not word.isascii())
    guess = f"this is not UTF-8, so it was read as Windows-1252, which gives {quoted(word)}"
    caution(Problem(f"{guess}; if that is wrong, {advice}", file, line))
    return text


def _line_at(before: str) -> int:
    return _with_plain_line_ends(before).count("\n") + 1
