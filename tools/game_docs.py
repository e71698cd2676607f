"""Writes each shipped game's page from its chart: `python tools/game_docs.py`."""

from pathlib import Path

from rulechart.diagrams.rulebook.typesetting import handbook_markdown
from rulechart.model.editions.catalog import shipped_games
from rulechart.model.editions.loading import load

FOLDER = Path(__file__).parent.parent / "docs" / "games"
NOTICE = "<!-- Generated from the chart by `python tools/game_docs.py`. Do not edit. -->"


def pages() -> dict[Path, str]:
    return {
        FOLDER / f"{game}.md": f"{NOTICE}\n\n{handbook_markdown(load(game))}\n"
        for game in shipped_games()
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
