"""What the browser tests share: Chromium, a served app, and checks that every page must pass.

`browser` is a fixture of the whole suite:

with serving(app) as address, visiting(browser, PHONE) as page:
    page.goto(address)
    assert_accessible(page)
"""

import os
import shutil
import threading
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from web_display.server import Server

TV = {"width": 1920, "height": 1080}
UPRIGHT = {"width": 1080, "height": 1920}
PHONE = {"width": 390, "height": 844}
PATIENCE_MS = 30_000

# The headless shell needs little over half the processor time.
_NAMES = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
)
_FLAGS = ["--disable-gpu"]  # or a machine with none emulates one, slowly
_AXE_RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]


def find_chromium():
    """The browser's path. Without one the test is skipped."""
    chosen = os.environ.get("GNAV_CHROMIUM")
    found = next(filter(None, map(shutil.which, [chosen] if chosen else _NAMES)), None)
    if found is None:
        pytest.skip("needs Chromium: `sudo apt install chromium`, or set GNAV_CHROMIUM to a Chrome's path")
    return found


@contextmanager
def chromium():
    """A running browser. A thread can have only one at a time, so keep it for a module at the most."""
    path = find_chromium()
    expect.set_options(timeout=PATIENCE_MS)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=_FLAGS) as browser,
    ):
        yield browser


@contextmanager
def serving(app, port=0):
    """Serve `app` on loopback, and give its address with no last slash."""
    server = Server(app, "127.0.0.1", port)
    thread = threading.Thread(target=server.run, name="web server")
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.close()
        thread.join()


@contextmanager
def visiting(browser, viewport=TV, **options):
    """A fresh page. A script error, a breach of the content policy or a call elsewhere fails the test."""
    faults = []

    def heard(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def asked(request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1", "localhost"):
            faults.append(f"asked for {request.url}")

    with browser.new_context(viewport=viewport, **{"locale": "en-GB", **options}) as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack or error.message))
        page.on("console", heard)
        page.on("request", asked)
        yield page
    assert not faults, faults


def stop_the_clock(page):
    """Do this before a page is opened. Stopping jumps ahead, and an open page would give up its stream."""
    assert page.url == "about:blank"
    page.clock.install(time=0)
    page.clock.pause_at(3600)


def log_in(page, address, pin, path="/referee"):
    """Open a page behind the PIN, through the login form."""
    page.goto(address + path)
    page.locator("#pin").fill(pin)
    with page.expect_navigation():
        page.locator("#pin").press("Enter")


def assert_accessible(page):
    """axe finds nothing against WCAG 2.2 AA or its own best practice, and nothing sticks out sideways."""
    # With `preload`, axe copies imported style sheets into inline ones, which the content policy forbids.
    results = Axe().run(
        page, options={"resultTypes": ["violations"], "runOnly": _AXE_RULES, "preload": False}
    )
    assert results.violations_count == 0, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
