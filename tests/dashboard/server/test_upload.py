import io
import json
import zipfile

import pytest

from core import store
from core.ingest import limits, remembered
from core.ingest.files import gather
from core.runtime.workspace import SHIPPED


def body(files):
    listing = json.dumps([[name, len(content)] for name, content in files.items()])
    return b"".join([listing.encode(), b"\n", *files.values()])


def kept(home):
    return {path.name: path.read_bytes() for path in home.glob("uploads/*/in-files/**/*") if path.is_file()}


def test_files_keep_their_names_and_stay_in_their_folder(visit, home):
    files = {"/site/Zähler 1.csv": b"one", "../../../two.csv": b"two\n", "C:\\x\\three.csv": b""}
    assert visit(owner=True).client.post("/upload", data=body(files)).status_code == 200
    assert kept(home) == {"Zähler 1.csv": b"one", "two.csv": b"two\n", "three.csv": b""}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (body({"a.csv": b"12345"})[:-2], "cut short"),
        (b"[]\n", "no file"),
        (body({"a.csv": b"x" * 200}), "at most"),
    ],
)
def test_a_broken_or_too_large_upload_keeps_nothing(visit, home, monkeypatch, data, cause):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 100)
    response = visit(owner=True).client.post("/upload", data=data)
    assert (response.status_code, cause in response.text, kept(home)) == (400, True, {})


def test_a_viewer_can_neither_upload_nor_export(visit, accounts):
    visitor = visit(owner=True)
    visitor.log_in("vic", accounts)
    assert visitor.client.post("/upload", data=body({"a.csv": b"1"})).status_code == 403
    assert visitor.client.get("/export?dataset=demo").status_code == 403


@pytest.mark.parametrize("kind", store.KINDS)
def test_an_example_downloads_and_is_recognised(visit, tmp_path, kind):
    content = visit(owner=True).client.get(f"/examples/{kind}.zip").data
    assert len(zipfile.ZipFile(io.BytesIO(content)).namelist()) == len(
        list((SHIPPED / "examples" / kind).iterdir())
    )
    (tmp_path / "example.zip").write_bytes(content)
    files = gather([tmp_path / "example.zip"])
    assert remembered.likely_kind(files, remembered.first_layout(files)) == kind
