"""Redraws the gallery: `python tools/gallery.py`. The screenshots need Playwright and Chromium.

Each SVG carries a digest of its DOT. That shows a stale picture whatever Graphviz drew it.
"""

import shutil
import tempfile
from hashlib import sha256
from pathlib import Path

import rulechart as rc
from rulechart.diagrams.drawing import Drawing, Subject

ROOT = Path(__file__).parent.parent
FOLDER = ROOT / "diagrams" / "gallery"
CORPUS = ROOT / "replays" / "corpus"


def drawings() -> dict[str, Drawing]:
    game = CORPUS / "winx" / "winx-01.jsonl"
    shorter = rc.play(rc.load("winx", set={"rings": 2}), seed=1)
    amendments = [ROOT / "examples" / "motu" / f"{name}.rules" for name in ("command", "retreat")]
    return {
        "winx": rc.diagram("winx"),
        "motu": rc.diagram("motu"),
        "hearts": rc.diagram("hearts"),
        "eights": rc.diagram("eights"),
        "winx-battle": rc.diagram("winx", focus="battle"),
        "winx-battle-printed": rc.diagram("winx", focus="battle", rules="printed"),
        "motu-attendance": rc.diagram(
            "motu", focus="draw", set={"attendance": True}, against="default"
        ),
        "motu-amended": rc.diagram("motu", amend=amendments, against="default"),
        "winx-heat": rc.diagram("winx", focus="battle", heat=game),
        "winx-game": rc.diagram(game),
        "winx-fork": rc.diagram(game, shorter),
        "winx-witness": rc.diagram(CORPUS / "witnesses" / "winx-conflict-final_ring_on_tie.jsonl"),
    }


def stamp(drawing: Drawing) -> str:
    return f"<!-- dot {sha256(drawing.written('dot')).hexdigest()[:16]} -->\n"


def screenshots() -> None:
    from playwright.sync_api import sync_playwright

    motu, hearts = CORPUS / "motu" / "motu-01.jsonl", rc.play(rc.load("hearts"), seed=3)
    battles = [event.seq for event in rc.replay(motu).events if isinstance(event, rc.Battle)]
    plays = [event.seq for event in hearts.log.events if event.type == "card_played"]
    shots: dict[str, tuple[Subject, str, int]] = {
        "viewer": (motu, f"at={battles[3]}", 920),
        "viewer-witness": (CORPUS / "witnesses" / "winx-conflict-captured.jsonl", "", 760),
        "viewer-hearts": (hearts, f"at={plays[-38]}", 760),
    }
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, (game, moment, height) in shots.items():
            rc.diagram(game, out=(file := Path(folder, f"{name}.html")))
            page = browser.new_page(viewport={"width": 1400, "height": height})
            page.goto(f"{file.as_uri()}#{moment}")
            page.screenshot(path=FOLDER / f"{name}.png", animations="disabled")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, drawing in drawings().items():
        (FOLDER / f"{name}.svg").write_bytes(drawing.written("svg") + stamp(drawing).encode())
    screenshots()
