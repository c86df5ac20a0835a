"""Fixtures for tests in a real browser. Import both into a test module; it is skipped without Chromium."""

import shutil

import pytest

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if not program:
        pytest.skip("no Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        launched = driver.chromium.launch(executable_path=program)
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """A fresh tab. An uncaught exception or a console error, such as a blocked style, fails the test."""
    context = browser.new_context()
    tab = context.new_page()
    errors = []
    tab.on("pageerror", lambda error: errors.append(str(error)))
    tab.on("console", lambda message: message.type == "error" and errors.append(message.text))
    yield tab
    context.close()
    # An error page is a proper answer to bad input, though the browser logs its status.
    assert [error for error in errors if "responded with a status" not in error] == []
