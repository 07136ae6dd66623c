from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from tests.browser import driver

# It would only slow the tests down. `test_shell.py` runs it as `window.warmUp`.
WITHOUT_WARM_UP = """addEventListener("DOMContentLoaded", () => {
    if (window.wattloom) [window.warmUp, wattloom.warmUp] = [wattloom.warmUp, () => {}];
})"""


@pytest.fixture(scope="session")
def browser(unavailable):
    if not driver.chromium_path():
        unavailable("Chromium is missing: install it, or set WATTLOOM_CHROMIUM")
    with driver.chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    """A tab that fails its test on a script error, or on any request that would leave the machine."""
    faults = []
    # Far from UTC and from every dataset's zone, so that a time shown on the browser's clock stands out.
    context = browser.new_context(viewport={"width": 1440, "height": 900}, timezone_id="Asia/Kolkata")
    context.on("request", lambda request: _is_local(request.url) or faults.append(request.url))
    context.add_init_script(WITHOUT_WARM_UP)
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(str(error)))
    yield page
    context.close()
    assert not faults


def _is_local(address):
    return urlsplit(address).hostname in ("127.0.0.1", "localhost", None)


@pytest.fixture
def serve():
    """`serve(home)` starts a server for this test, and gives its address."""
    with ExitStack() as servers:
        yield lambda *args, **environment: servers.enter_context(driver.serving(*args, **environment))


@pytest.fixture(scope="session")
def demo_server(demo_home):
    """The address of a server with the four demos. Do not edit its data."""
    with driver.serving(demo_home) as address:
        yield address


@pytest.fixture(scope="session")
def public_server(public_home):
    with driver.serving(public_home) as address:
        yield address


@pytest.fixture(scope="session")
def estate_server(estate_home):
    with driver.serving(estate_home) as address:
        yield address
