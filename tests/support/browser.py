"""Pages opened in a real Chromium, which may neither complain nor reach for the network."""

import os
import shutil
from contextlib import contextmanager

import pytest

NAMES = ("chromium", "chromium-browser", "google-chrome")


def do_without(reason):
    """A machine with only Python skips the browser tests. CI may not."""
    if os.environ.get("CI"):
        pytest.fail(f"{reason}, and CI may not skip the browser tests", pytrace=False)
    pytest.skip(f"{reason}, so pages are not tried in a browser")


@contextmanager
def chromium():
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        do_without("Playwright is not installed")
    with sync_playwright() as playwright:
        found = map(shutil.which, (*NAMES, playwright.chromium.executable_path))
        path = next(filter(None, found), None)
        if path is None:
            do_without("there is no Chromium on the PATH")
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        browser = playwright.chromium.launch(
            executable_path=path,
            chromium_sandbox=not is_root,
            args=["--disable-background-networking"],
        )
        yield browser
        browser.close()


class Tab:
    """One tab, which notes every console message, error, alert and request for another file."""

    def __init__(self, browser):
        self.page = browser.new_page()
        self.page.set_default_timeout(60_000)
        self.complaints = []
        self.url = ""
        self.page.on("console", lambda message: self.complaints.append(message.text))
        self.page.on("pageerror", lambda error: self.complaints.append(error.stack))
        self.page.on("dialog", lambda alert: (self.complaints.append("alert"), alert.dismiss()))
        self.page.on("request", self._requested)

    def _requested(self, request):
        if request.url.partition("#")[0] != self.url:
            self.complaints.append(f"asked for {request.url}")

    def open(self, path, link="", width=1280, scheme="light"):
        self.url = path.as_uri()
        self.page.set_viewport_size({"width": width, "height": 800})
        self.page.emulate_media(color_scheme=scheme)
        self.page.goto(self.url + link)
        return self

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click()
        return self

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def text(self, selector):
        (only,) = self.texts(selector)
        return only

    def data(self, selector, name):
        read = "(found, name) => found.map((each) => each.dataset[name])"
        return self.page.locator(selector).evaluate_all(read, name)

    def wait_for(self, selector):
        self.page.locator(selector).first.wait_for()
        return self

    @property
    def link(self):
        return self.page.evaluate("location.hash")

    @property
    def at(self):
        return int(self.page.input_value("#slider"))

    @property
    def headline(self):
        return self.text("#headlines p")

    @property
    def overflow(self):
        """How far the page can be scrolled sideways."""
        return self.page.evaluate("document.documentElement.scrollWidth - innerWidth")
