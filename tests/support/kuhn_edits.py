from pathlib import Path

KUHN = Path(__file__).with_name("kuhn.py")


def edited_kuhn(folder, old, new):
    """A copy of Kuhn poker with one edit, and the line that the edit is on."""
    text = KUHN.read_text()
    assert old in text
    path = folder / "poker.py"
    path.write_text(text.replace(old, new, 1))
    return path, text.partition(old)[0].count("\n") + 1
