"""Runs the manual. Each page runs in an empty folder of its own, from top to bottom.

- A block with `title="name"` is saved under that name, or added to it if it says `continued`.
- In a `console` block each `$ ` line is run, and must exit 0 unless it ends with `# exit N`. The
  lines after it must be in its output, in order, with `...` standing for anything.
- A `python` block with no title is run.
- `<!-- not run: reason -->` on the line before a block leaves it out.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = sorted(
    page.relative_to(ROOT).as_posix()
    for folder in ("docs", "diagrams", "replays", "benchmarks")
    for page in [ROOT / "README.md", *(ROOT / folder).rglob("*.md")]
    if folder == "docs" or page.parent != ROOT
)
BLOCK = re.compile(r"^(<!-- not run: .+ -->\n\n?)?```(\w*)(.*)\n((?s:.*?))^```$", re.MULTILINE)


def blocks(page):
    return BLOCK.findall((ROOT / page).read_text(encoding="utf-8"))


def run(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, "PATH": path, "COLUMNS": "100"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=300,
    )


def run_console(text, folder):
    for command, shown in re.findall(
        r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE
    ):
        done = run(["bash", "-c", command], folder)
        status = re.search(r"# exit (\d)$", command)
        assert done.returncode == int(status[1] if status else 0), f"{command}\n{done.stdout}"
        output, at = " ".join(done.stdout.split()), 0
        for line in shown.splitlines():
            for part in " ".join(line.split()).split("..."):
                at = output.find(part.strip(), at)
                assert at >= 0, f"{command} does not print {line!r}:\n{done.stdout}"


def has_examples(page):
    return any(not skip and kind in ("console", "python") for skip, kind, _, _ in blocks(page))


@pytest.mark.parametrize("page", [page for page in PAGES if has_examples(page)])
def test_the_examples_run(page, tmp_path):
    for skip, kind, words, text in blocks(page):
        title = re.search(r'title="(.+?)"', words)
        if skip:
            continue
        if title:
            path = tmp_path / title[1]
            path.parent.mkdir(parents=True, exist_ok=True)
            gap = "\n\n" if path.suffix == ".py" else "\n"
            before = path.read_text(encoding="utf-8") + gap if "continued" in words else ""
            path.write_text(before + text, encoding="utf-8")
        elif kind == "console":
            run_console(text, tmp_path)
        elif kind == "python":
            done = run([sys.executable, "-c", text], tmp_path)
            assert done.returncode == 0, f"{text}\n{done.stdout}"


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    text = BLOCK.sub("", (ROOT / page).read_text(encoding="utf-8"))
    for target, _, anchor in (link.partition("#") for link in re.findall(r"\]\(([^):]+)\)", text)):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        if anchor and path.suffix == ".md":
            headings = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_tutorial_builds_the_shipped_rulebook():
    parts = [text for _, _, words, text in blocks("docs/own-game.md") if '"kuhn.rules"' in words]
    assert "\n".join(parts) == (ROOT / "model/games/kuhn/kuhn.rules").read_text()


def test_the_python_tutorial_is_the_game_that_the_other_tests_use():
    parts = [text for _, _, words, text in blocks("docs/python-games.md") if "kuhn.py" in words]
    assert "\n\n".join(parts) == (ROOT / "tests/support/kuhn.py").read_text()
    assert "\n\n".join(parts).count("\n") < 150


def test_ci_runs_the_readmes_test_command():
    (command,) = [text for *_, text in blocks("README.md") if "bin/pytest" in text]
    assert command in (ROOT / ".ci/run").read_text()
