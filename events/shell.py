"""Commands that are printed for a person to copy."""

import re
import shlex
import sys


def shell_line(*words: object) -> str:
    """The words, each quoted as this platform's shell needs."""
    return " ".join(map(_for_windows if sys.platform == "win32" else shlex.quote, map(str, words)))


def _for_windows(word: str) -> str:
    """Double quotes are the only ones that both cmd and PowerShell know."""
    if re.fullmatch(r"[\w.:/\\=+-]+", word):
        return word
    # Backslashes stand for themselves, except before a quote.
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'
