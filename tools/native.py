"""Holds the native runner to Python on far more rulebooks than the tests have time for.

    python tools/native.py [GENERATED]

It takes every rulebook in the repository, each case of the language's own tests, and so many
generated ones (200 unless told). It stops at the first difference.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from rulechart.events.errors import InputError
from rulechart.model.editions.loading import load
from rulechart.model.runners.native.loading import machine_of

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "tests" / "support"))
natively, texts, generated = map(__import__, ("natively", "rulebook_texts", "any_rulebook"))


def charts(count: int) -> Iterator[tuple[str, Any]]:
    for file in sorted([*ROOT.glob("model/**/*.rules"), *ROOT.glob("tests/**/*.rules")]):
        shared, *parts = re.split(r"^# ---- (.*)\n", file.read_text("utf-8"), flags=re.M)
        if file.parent.name != "plays":
            with suppress(InputError):
                yield file.name, load(file)
            continue
        for title, text in zip(parts[::2], parts[1::2], strict=True):
            with suppress(InputError):
                yield (
                    title,
                    texts.chart_from(
                        *re.split("^(?=amends )", shared + text, maxsplit=1, flags=re.M)
                    ),
                )
    for seed in range(count):
        book = generated.book_of(seed)
        yield (
            f"generated {seed}",
            texts.chart_from(book.text, book.amendment if seed % 2 else None, book.strategy),
        )


def main() -> None:
    total = Counter[str]()
    for name, chart in charts(int(sys.argv[1]) if sys.argv[1:] else 200):
        total["rulebooks"] += 1
        try:
            is_compiled = machine_of(chart) is not None
            played = natively.check_all(chart, 0, 6) if is_compiled else Counter(["not compiled"])
        except AssertionError:
            print(f"{name} differs")
            raise
        total += played
        if played["handed back"] or not is_compiled:
            print(f"{name}: {dict(played)}")
    print(dict(total))


if __name__ == "__main__":
    main()
