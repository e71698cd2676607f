"""Writes each shipped game's page from its chart. Run as `python docs/games/rebuild.py`."""

from pathlib import Path

from rulechart.model.catalog import shipped_games
from rulechart.model.handbook_pages import handbook_markdown
from rulechart.model.loading import load

NOTICE = "<!-- Generated from the chart by `python docs/games/rebuild.py`. Do not edit. -->"


def pages() -> dict[Path, str]:
    return {
        Path(__file__).with_name(f"{game}.md"): f"{NOTICE}\n\n{handbook_markdown(load(game))}\n"
        for game in shipped_games()
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
        print(f"Wrote {path}")
