"""Chromium, signed in to a live server over the test database."""

import os
from urllib.parse import urlsplit

import pytest

from cruxmap.accounts import tokens
from tests.support.network import is_loopback
from tests.support.skips import program

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = ["chromium", "chromium-browser", "google-chrome"]
    path = program(*filter(None, [os.environ.get("CRUXMAP_TEST_BROWSER"), *names]))
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop running, which Django would take for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        chromium = playwright.chromium.launch(executable_path=path, args=_QUIET)
        yield chromium
        chromium.close()


@pytest.fixture
def tab(browser):
    """A new tab. A script error, a server error or a request to another host fails the test."""
    context = browser.new_context(viewport={"width": 1280, "height": 860})
    context.set_default_timeout(20_000)
    page, faults = context.new_page(), []

    def refuse(route):
        faults.append(f"asked for {route.request.url}")
        route.abort()

    context.route(lambda url: not is_loopback(urlsplit(url).hostname), refuse)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("response", lambda r: r.status >= 500 and faults.append(f"{r.status} from {r.url}"))
    page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
    yield page
    context.close()
    assert not faults


@pytest.fixture
def page(live_server, transactional_db, tab):
    """A signed-in tab. `page.visit("/papers/")` opens a path."""
    tab.visit = lambda path: tab.goto(live_server.url + path)
    tab.visit(f"/?token={tokens.issue(tokens.owner(), 'tests')}")
    return tab
