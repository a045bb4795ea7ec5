import os
import shutil
import threading
from contextlib import ExitStack

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

import abstractions
import solver
from solver.web.app import application
from solver.web.server import address, listen, server

NO_BROWSER = (
    "The browser tests were SKIPPED: Chromium was not found. Install it, or set CHROMIUM to its path."
)
OFFLINE = (
    "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
)


@pytest.fixture(scope="session")
def leduc():
    return solver.solve(abstractions.load("leduc")).strategy


@pytest.fixture
def serve():
    """Starts a real server for a strategy, and gives a client of it."""
    with ExitStack() as stack:

        def start(strategy, seed=1):
            listener, running = stack.enter_context(listen(0)), server(application(strategy, seed))
            client = httpx.Client(base_url=address(listener), trust_env=False, verify=False, timeout=30)
            thread = threading.Thread(target=running.run, args=([listener],))
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, running, "should_exit", True)
            return stack.enter_context(client)

        yield start


@pytest.fixture(scope="module")
def browser():
    names = [os.environ["CHROMIUM"]] if "CHROMIUM" in os.environ else ["chromium", "chromium-browser"]
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        if os.environ.get("REQUIRE_BROWSER"):
            pytest.fail("Chromium was not found, and REQUIRE_BROWSER is set.")
        pytest.skip(NO_BROWSER)
    expect.set_options(timeout=30_000)  # for a busy machine
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE.split())


@pytest.fixture
def visit(browser, serve):
    """Opens a strategy's page. A script's error, a breach of policy or a request elsewhere fails the test."""
    context, faults = browser.new_context(), []

    def open_page(strategy, position="", width=1280):
        base, page = str(serve(strategy).base_url), context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "status of 4" in message.text or faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(base) or faults.append(request.url))
        page.goto(base + position)
        return page

    yield open_page
    context.close()
    assert not faults
