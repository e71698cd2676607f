"""Redraws the gallery: `python tools/gallery.py`. The screenshot needs Playwright and Chromium.

Each SVG carries a digest of its DOT. That shows a stale picture whatever Graphviz drew it.
"""

import shutil
import tempfile
from hashlib import sha256
from pathlib import Path

import rulechart as rc
from rulechart.diagrams.drawing import Drawing

ROOT = Path(__file__).parent.parent
FOLDER = ROOT / "diagrams" / "gallery"
CORPUS = ROOT / "replays" / "corpus"


def drawings() -> dict[str, Drawing]:
    game = CORPUS / "winx" / "winx-01.jsonl"
    shorter = rc.play(rc.load("winx", set={"rings": 2}), seed=1)
    return {
        "winx": rc.diagram("winx"),
        "motu": rc.diagram("motu"),
        "winx-battle": rc.diagram("winx", focus="battle"),
        "winx-battle-printed": rc.diagram("winx", focus="battle", rules="printed"),
        "motu-attendance": rc.diagram(
            "motu", focus="draw", set={"attendance": True}, against="default"
        ),
        "winx-heat": rc.diagram("winx", focus="battle", heat=game),
        "winx-game": rc.diagram(game),
        "winx-fork": rc.diagram(game, shorter),
        "winx-witness": rc.diagram(CORPUS / "witnesses" / "winx-conflict-final_ring_on_tie.jsonl"),
    }


def stamp(drawing: Drawing) -> str:
    return f"<!-- dot {sha256(drawing.written('dot')).hexdigest()[:16]} -->\n"


def screenshot() -> None:
    from playwright.sync_api import sync_playwright

    game = CORPUS / "motu" / "motu-01.jsonl"
    battles = [event.seq for event in rc.replay(game).events if isinstance(event, rc.Battle)]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        rc.diagram(game, out=(file := Path(folder, "game.html")))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 920})
        page.goto(f"{file.as_uri()}#at={battles[3]}")
        page.screenshot(path=FOLDER / "viewer.png", animations="disabled")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, drawing in drawings().items():
        (FOLDER / f"{name}.svg").write_bytes(drawing.written("svg") + stamp(drawing).encode())
    screenshot()
