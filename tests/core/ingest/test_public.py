"""`fetch`, against a server on this machine."""

import socket
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from core import meters, store
from core.ingest import public


@pytest.fixture(autouse=True)
def unreachable(monkeypatch):
    """Unless a test starts a mirror, the source is a port of our own that takes no connection."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("WATTLOOM_MIRROR", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield


@pytest.fixture
def mirror(unreachable, monkeypatch):
    """Fill it with contents by file name."""
    files = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            content = files.get(self.path.rpartition("/")[2])
            self.send_response(404 if content is None else 200)
            self.end_headers()
            self.wfile.write(content or b"")

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("WATTLOOM_MIRROR", f"http://127.0.0.1:{server.server_port}")
        yield files
        server.shutdown()


def test_the_hospital_is_downloaded_checked_and_imported(mirror, shared_data, wattloom):
    mirror["qechairquality.xlsx"] = (shared_data / "air" / "qech_hospital.xlsx").read_bytes()
    [fetched] = wattloom("fetch", "hospital", "--json").json["datasets"]
    assert (fetched["locations"], store.dataset("hospital").kind) == (8, "air")


def test_the_genome_comes_with_its_table_and_weather(mirror, shared_data, monkeypatch):
    genome, folder = public.SETS["genome"], shared_data / "buildings"
    assert len(genome.downloads()) == 507 + 38 + 1
    mirror["meta_open.csv"] = (folder / "bdg1_buildings.csv").read_bytes()
    mirror["Office_Elizabeth.csv"] = zipfile.ZipFile(folder / "bdg1_hourly_507.zip").read(
        "Office_Elizabeth.csv"
    )
    mirror["weather22.csv"] = zipfile.ZipFile(folder / "bdg1_weather.zip").read("weather22.csv")
    few = [download for download in genome.downloads() if download.name in mirror]
    monkeypatch.setitem(public.SETS, "genome", replace(genome, downloads=lambda: few))
    public.fetch("genome")
    dataset = store.dataset("genome")
    assert (
        meters.temperature(dataset, meters.building_days(dataset, "Office_Elizabeth")).station == "weather22"
    )


@pytest.mark.parametrize(("content", "cause"), [(b"something else", "checksum"), (None, "404")])
def test_a_changed_or_missing_source_is_refused(mirror, wattloom, content, cause):
    mirror["qechairquality.xlsx"] = content
    outcome = wattloom("fetch", "hospital")
    assert (outcome.code, cause in outcome.err, store.datasets()) == (2, True, [])


def test_without_a_network_it_says_so(wattloom):
    outcome = wattloom("fetch")
    assert (outcome.code, "no network" in outcome.err, store.datasets()) == (2, True, [])
