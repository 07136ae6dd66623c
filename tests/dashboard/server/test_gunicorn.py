import os
import re
import socket
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import requests

from core import store
from core.demo import meters
from tests.browser.driver import ROOT
from tests.dashboard.visitor import Visitor, drawn, errors


def test_several_workers_share_logins_and_compute_nothing_twice(accounts, tmp_path):
    with store.edit("site", "meters", "Imported") as draft:
        meters.simulate(draft, size=12)

    def browse(k):
        visitor = Visitor(requests.Session(), root, owner=False)
        visitor.log_in("vic", accounts)
        visitor.open("benchmark", k=k)
        return visitor.settle()

    with socket.create_server(("127.0.0.1", 0)) as listener, (tmp_path / "log").open("w") as log:
        root, inherited = f"http://127.0.0.1:{listener.getsockname()[1]}/energy/", listener.fileno()
        logging = ["--access-logfile", "-", "--access-logformat", "served by %(p)s", "--no-control-socket"]
        options = ["--bind", f"fd://{inherited}", "--workers", "2", "--preload", *logging, "app:server"]
        environment = os.environ | {"WATTLOOM_PREFIX": "/energy/", "WATTLOOM_LOG": "debug"}
        place = {"cwd": ROOT, "env": environment, "pass_fds": [inherited], "stdout": log, "stderr": log}
        with subprocess.Popen([sys.executable, "-m", "gunicorn", *options], **place) as server:
            try:
                with ThreadPoolExecutor(4) as pool:
                    replies = list(pool.map(browse, [3, 3, 4, 5]))
            finally:
                server.terminate()
    logged = (tmp_path / "log").read_text()
    assert not any(map(errors, replies))
    assert drawn(replies[0]) == drawn(replies[1]) != drawn(replies[2])
    assert len(set(re.findall(r"served by (\S+)", logged))) == 2
    assert set(Counter(re.findall(r"Computed (\w+)", logged)).values()) == {1}
    assert "Traceback" not in logged
