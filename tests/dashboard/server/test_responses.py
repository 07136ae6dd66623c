import re
import subprocess
import sys
import zlib

from dashboard import shipped
from dashboard.pages import all_pages

PLOTLY = f"/assets/{shipped.PLOTLY}"


def test_every_answer_carries_the_policy_and_data_is_never_cached(visit):
    visitor = visit(owner=True)
    refused = visitor.client.get("/", headers={"Host": "example.test"})
    for response in (visitor.client.get("/"), visitor.route("gcc"), visitor.client.get("/assets/x"), refused):
        policy = dict(rule.split(" ", 1) for rule in response.headers["Content-Security-Policy"].split("; "))
        assert policy["default-src"] == "'self'"
        assert policy["frame-ancestors"] == "'none'"
        assert re.fullmatch(r"'self'( 'sha256-\S+')*", policy["script-src"])
        assert response.headers["X-Content-Type-Options"] == "nosniff"
        assert response.headers["Cache-Control"] == "no-store"


def test_a_fault_shows_a_reference_that_is_logged_without_data(visit, monkeypatch, caplog):
    meter = "Vault " + "meter"
    monkeypatch.setattr(all_pages()["gcc"].view, "values_in", lambda query: {}[meter])
    slot = next(iter(all_pages()["gcc"].slots))
    response = visit(owner=True, LOG="info").client.get(
        f"/download/gcc/{slot}.csv", headers={"Accept": "text/html"}
    )
    assert response.status_code == 500
    assert f"Reference {re.search(r'reference ([0-9a-f]+)', response.text)[1]}: KeyError" in caplog.text
    assert meter not in caplog.text + response.text
    assert "Traceback" not in response.text


def test_static_files_are_compressed_and_revalidate(visit):
    client = visit(owner=True).client
    accepted = {"Accept-Encoding": "gzip, deflate"}
    for path in (PLOTLY, "/assets/charts.js", "/assets/vendor/bootstrap/bootstrap.min.css"):
        first = client.get(path, headers=accepted)
        assert zlib.decompress(first.data) == client.get(path).data
        again = client.get(path, headers=accepted | {"If-None-Match": first.headers["ETag"]})
        assert (again.status_code, again.data) == (304, b"")


def test_only_static_files_are_served_as_such(visit):
    client = visit(owner=True).client
    for path in ("/assets/..%2fapp.py", "/assets/vendor", "/_dash-component-suites/dash/dash.py"):
        assert client.get(path).status_code == 404


def test_building_the_application_imports_nothing_heavy():
    script = "import sys, app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=shipped.ASSETS.parent, text=True)
    assert not {"sklearn", "scipy", "statsmodels", "lightgbm", "pgmpy", "numba", "holidays"} & {
        *loaded.split()
    }
