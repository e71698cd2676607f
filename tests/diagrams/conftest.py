"""One Chromium for the tests of pages. A test fails on a console message or a request."""

from itertools import count

import pytest
from browser import Tab, chromium


@pytest.fixture(scope="module")
def tab():
    with chromium() as browser:
        yield Tab(browser)


@pytest.fixture
def show(tab, tmp_path):
    numbers = count()

    def opened(html, link="", **window):
        path = tmp_path / f"{next(numbers)}.html"
        path.write_text(html, encoding="utf-8")
        return tab.open(path, link, **window)

    tab.complaints.clear()
    yield opened
    assert tab.complaints == []
