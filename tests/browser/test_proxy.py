"""The documented deployment: the unit's options behind a real nginx, with logins and awkward names."""

import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from urllib.parse import urlencode, urlsplit

import pytest

from dashboard.accounts import users
from dashboard.pages import all_pages
from tests.browser import driver
from tests.browser.driver import ROOT, card_errors, open_tab, settle
from tests.faults import awkward

PASSWORD = "correct horse"
NGINX = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http { access_log off; %s server { listen 127.0.0.1:%d; %s } }"""
# Whatever obeyed a name's tags, or escaped them twice.
MANGLED = """() => [...document.querySelectorAll("#page *, #picker *")]
    .filter((node) => !node.childElementCount && /(^|[^>])A&B|&(amp|lt);/.test(node.textContent))
    .map((node) => node.outerHTML)"""
LINKS = (
    "() => [...document.querySelectorAll('a[href], form[action]')].map((node) => node.href ?? node.action)"
)


@contextmanager
def nginx(program, folder, upstream):
    block = (ROOT / "deploy/nginx.conf").read_text().replace("127.0.0.1:8050", urlsplit(upstream).netloc)
    scratch = "".join(
        f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "nginx.conf").write_text(NGINX % (scratch, port, block))
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            while not (folder / "nginx.pid").exists():  # written once it listens
                assert process.poll() is None
                time.sleep(0.02)
            yield f"http://127.0.0.1:{port}{urlsplit(upstream).path}"
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def deployed(built_once, tmp_path_factory, unavailable):
    """The address at nginx."""
    if not (program := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        unavailable("nginx is missing")
    folder = tmp_path_factory.mktemp("proxy")
    shutil.copytree(built_once("awkward", awkward.build) / "store", folder / "home/store")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WATTLOOM_HOME", str(folder / "home"))
        users.add("eda", "editor", PASSWORD)
        users.add("<b>A&B</b>", "viewer", PASSWORD)
    options = re.search(r"wattloom serve (.*)", (ROOT / "deploy/wattloom.service").read_text())[1].split()
    with driver.serving(folder / "home", *options) as upstream, nginx(program, folder, upstream) as root:
        yield root


def log_in(page, name, password=PASSWORD):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(password)
    with page.expect_navigation():
        page.get_by_role("button", name="Log in").click()


def faults_of(page):
    """Collects failed requests, and what the content policy blocks."""
    faults = []
    page.on("response", lambda response: response.status >= 400 and faults.append(response.url))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    return faults


def test_a_viewer_gets_every_page_link_and_download_under_the_prefix(page, deployed):
    root, faults = deployed, faults_of(page)
    page.goto(root)
    log_in(page, "<b>A&B</b>")
    settle(page)
    for name, shown in all_pages().items():
        if shown.for_admins:
            assert not page.locator(f".side-nav [data-page={name}]").count()
            continue
        page.click(f".side-nav [data-page={name}]")
        settle(page)
        for tab in dict.fromkeys(view["tab"] for view in awkward.views(shown)):
            if page.locator(f"[id$='-tab-{tab}']").count():
                open_tab(page, tab)
            assert not [error for error in card_errors(page) if "went wrong" in error], page.url
            assert not page.evaluate(MANGLED), page.url
            assert all(link.startswith(root) for link in [page.url, *page.evaluate(LINKS)])
        for action in ("downloadNumbers", "downloadPicture", "downloadReport"):
            buttons = page.locator(f":is(.top-bar, .panel:not([data-failed])) [data-action={action}]:visible")
            if buttons.count():
                with page.expect_download() as started:
                    buttons.first.click()
                assert started.value.path().stat().st_size
    assert not faults


def test_an_editor_uploads_through_the_proxy(page, deployed):
    page.goto(f"{deployed}data")
    log_in(page, "eda")
    settle(page)
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose files").click()
    chooser.value.set_files(awkward.EXAMPLES / "regions/load.csv")
    page.get_by_text("4 regions").first.wait_for(timeout=120_000)


def test_logging_in_and_out_and_losing_a_login(page, deployed):
    wanted = f"{deployed}benchmark?{urlencode({'dataset': awkward.DATASETS['meters'], 'k': 4})}"
    page.goto(wanted)
    log_in(page, "eda", "a wrong one")
    assert page.get_by_role("alert").inner_text() == "Wrong name or password."
    log_in(page, "eda")
    settle(page)
    assert page.url == wanted
    assert page.inner_text(".account-name") == "eda"

    other = page.context.new_page()
    other.goto(f"{deployed}nowhere")
    with other.expect_navigation(url="**/energy/login"):
        other.get_by_label("Log out").click()
    other.close()
    with page.expect_navigation(url="**/energy/login?*"):
        page.locator("#benchmark-k [role=slider]").press("ArrowRight")
    log_in(page, "eda")
    assert page.url == wanted
