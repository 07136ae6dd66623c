"""Openly licensed datasets, downloaded on request from pinned commits and checked against their hashes."""

import csv
import os
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from core.errors import InputError
from core.ingest.importer import Parsed, importer
from core.ingest.report import Report
from core.runtime import workspace
from core.runtime.progress import progress
from core.store import Kind

GITHUB = "https://raw.githubusercontent.com"
_GENOME = "buds-lab/the-building-data-genome-project/521a6c0f0efe760a96dac656191ed7f4067c4b4d/data"
_GENOME_METERS = (
    "daanishrasheed/predict_electricity_consumption/c4624a90e099942540879ad38305c509d927d77f/data"
)
_HOSPITAL = "Global-Health-Engineering/qechairquality/573880a2538fc9d6dbf1df2e47a9d95d5dd10aa4/inst/extdata"
_HOSPITAL_SHA256 = "cd9425695e9c010d794d375f6c02fb0cb310f78c5faf67286df101933f12f53a"
_AT_ONCE = 4
_TIMEOUT_SECONDS = 20


class Download(NamedTuple):
    source: str
    """The folder's address below the host."""
    name: str
    sha256: str
    use: str = "readings"
    """Or the import option that takes it."""


@dataclass(frozen=True)
class PublicSet:
    title: str
    description: str
    credit: str
    kind: Kind
    options: dict[str, Any]
    downloads: Callable[[], list[Download]]


def _genome() -> list[Download]:
    def download(name: str, sha256: str) -> Download:
        if name == "meta_open.csv":
            return Download(f"{_GENOME}/raw", name, sha256, "buildings")
        if name.startswith("weather"):
            return Download(f"{_GENOME}/external/weather", name, sha256, "weather")
        return Download(_GENOME_METERS, name, sha256)

    listing = (workspace.SHIPPED / "bdg1_checksums.csv").read_text(encoding="utf-8").splitlines()
    return [download(row["file"], row["sha256"]) for row in csv.DictReader(listing)]


SETS = {
    "genome": PublicSet(
        "Building Data Genome 1",
        "507 buildings, a year of hourly readings each, with weather (190 MB).",
        "Miller and Meggers 2017, MIT licence.",
        "meters",
        {"unit": "kWh"},
        _genome,
    ),
    "hospital": PublicSet(
        "Hospital air, Malawi",
        "PM2.5 and PM10 at 8 places of a hospital, for 2 months (4 MB).",
        "Global Health Engineering, qechairquality, CC BY 4.0.",
        "air",
        {"timezone": "Africa/Blantyre"},
        lambda: [Download(_HOSPITAL, "qechairquality.xlsx", _HOSPITAL_SHA256)],
    ),
}


def fetch(key: str, name: str | None = None) -> tuple[Parsed, Report]:
    """Download a set and import it, by default under its key. Finished files are not fetched twice."""
    if key not in SETS:
        raise InputError(f"There is no public dataset called “{key}”.", f"Choose from: {', '.join(SETS)}.")
    chosen = SETS[key]
    folder = workspace.folder("downloads") / key
    downloads = chosen.downloads()
    pool = ThreadPoolExecutor(_AT_ONCE)
    try:
        for done, _ in enumerate(pool.map(lambda download: _retrieve(download, folder), downloads)):
            progress(f"Downloading {chosen.title}", (done + 1) / len(downloads))
    finally:
        pool.shutdown(cancel_futures=True)
    reader = importer(chosen.kind)
    sides = {download.use: folder / download.use for download in downloads}
    readings = sides.pop("readings")
    options = reader.options(**chosen.options, **sides)
    parsed, report = reader.run([readings], name or key, options, f"Fetched {chosen.title}")
    report.note(f"Source: {chosen.credit}")
    shutil.rmtree(folder)
    return parsed, report


def _retrieve(download: Download, folder: Path) -> None:
    import pooch
    import requests

    host = os.environ.get("WATTLOOM_MIRROR", GITHUB).rstrip("/")
    address = f"{host}/{download.source}/{download.name}"
    target = folder / download.use
    target.mkdir(parents=True, exist_ok=True)
    pooch.get_logger().setLevel("WARNING")
    try:
        downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
        pooch.retrieve(address, f"sha256:{download.sha256}", download.name, target, downloader=downloader)
    except requests.HTTPError as error:
        cause = f"The source refused the download ({error})."
        raise InputError(cause, "Try again later.", file=download.name) from error
    except requests.RequestException as error:
        remedy = "Connect this machine to the internet, or set WATTLOOM_MIRROR to a copy on your own network."
        raise InputError("There is no network connection to the source.", remedy) from error
    except ValueError as error:
        cause = "The download does not match its checksum, and was discarded."
        raise InputError(
            cause, "Try again; if it persists, the source has changed.", file=download.name
        ) from error
