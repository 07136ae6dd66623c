import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
import requests

from core.runtime import jobs
from core.runtime.locks import locked
from dashboard.accounts import tokens
from tests.browser.driver import ROOT


@pytest.fixture(autouse=True)
def own_environment(monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))


@pytest.fixture
def taken_port():
    """So that no server can start, even if a check fails."""
    with socket.create_server(("127.0.0.1", 0)) as holder:
        yield holder.getsockname()[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--user-header", "X-Remote-User"], "--trusted-proxy"),
        (["--trusted-proxy", "*"], "cannot name a trusted proxy"),
        (["--prefix", "/a/../b"], "cannot be a prefix"),
        (["--log", "loud"], "Use one of"),
        ([], "is in use"),
    ],
)
def test_a_server_that_must_not_start_says_why_in_a_line(options, message, wattloom, taken_port):
    refused = wattloom("serve", "--port", taken_port, *options)
    assert refused.code == 2
    assert message in refused.err
    assert len(refused.err.splitlines()) == 1


def test_the_deployment_page_lists_every_setting(wattloom):
    shown = set(re.findall(r"--[a-z-]+|WATTLOOM_[A-Z_]+", wattloom("serve", "--help").out)) - {"--help"}
    table = re.findall(r"^\| `(--\S+)` \| `(\w+)`", (ROOT / "docs/deployment.md").read_text(), re.MULTILINE)
    assert shown == {name for row in table for name in row}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_stopping_during_a_job_leaves_no_process_and_no_stuck_job(stop):
    command = [Path(sys.executable).with_name("wattloom"), "serve", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A shell's background jobs ignore Ctrl+C, and so would their children.
    pipes["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Holding the store keeps the job that makes the demos from ever ending.
    with locked("store"), psutil.Popen(command, **pipes) as server:
        try:
            address = server.stdout.readline().split()[-1]
            assert address.endswith(f"/?token={tokens.start_up_token()}")
            assert "wattloom" in requests.get(address).cookies
            assert jobs.status("demos").state == "running"
            assert server.children()
        finally:
            server.send_signal(stop)
        _, logged = server.communicate(timeout=60)  # the workers share these pipes, so they have ended too
    assert server.returncode == (-stop if stop == signal.SIGKILL else 0)
    assert not logged
    assert jobs.status("demos") is None
