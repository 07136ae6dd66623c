"""One pass over every page in Firefox. Playwright drives only its own build, hence Mozilla's client."""

import shutil
import subprocess

import pytest
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from dashboard.pages import all_pages
from tests.browser.driver import as_owner
from tests.servers import free_port, until

pytestmark = pytest.mark.slow

STATE = """return {
    ready: document.body.dataset.painting === "ready",
    finding: document.querySelector(".finding")?.textContent,
    charts: document.querySelectorAll(".js-plotly-plot .main-svg").length,
    overflows: document.documentElement.scrollWidth > innerWidth,
    errors: [...document.querySelectorAll("[data-error]")].map((card) => card.dataset.error).join(),
}"""


@pytest.fixture
def firefox(unavailable, tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        unavailable("Firefox is missing")
    port = free_port()
    (tmp_path / "user.js").write_text(f'user_pref("marionette.port", {port});')
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            client = Marionette("127.0.0.1", port=port)
            client.start_session(timeout=120)
            client.set_window_rect(width=1280, height=900)
            yield client
            client.delete_session()
        finally:
            process.terminate()


def settled(firefox, condition=lambda state: True):
    return until(
        lambda: (state := firefox.execute_script(STATE))["ready"] and condition(state) and state, 300
    )


def test_every_page_draws_and_a_slider_moves(firefox, demo_server):
    for name in all_pages():
        firefox.navigate(as_owner(demo_server + name))
        state = settled(firefox)
        assert state["finding"], name
        assert state["charts"] or name in ("data", "users"), name
        assert not state["overflows"], name
        assert "went wrong" not in state["errors"], name
    firefox.navigate(f"{demo_server}benchmark")
    settled(firefox)
    firefox.find_element("css selector", "#benchmark-k [role=slider]").send_keys(Keys.ARROW_RIGHT)
    assert settled(firefox, lambda state: "4 typical days" in state["finding"])
