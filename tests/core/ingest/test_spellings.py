"""Whatever its separator, case, encoding or dates, a file of any kind stores what the clean one does."""

import numpy as np
import pandas as pd
import pytest

from core import store
from core.ingest.importer import importer
from core.regions import table_of

HEADINGS = {
    "meters": ["Library (kWh)", "Gym (kWh)"],
    "air": ["CO₂ (ppm)", "PM2.5 (µg/m³)"],
    "regions": ["Île-de-France", "Bretagne"],
}
TABLES = {"meters": "readings", "air": "air/", "regions": table_of("definitive")}
DATES = [
    "%Y-%m-%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%Y",
    "%d.%m.%y",
    "%m/%d/%y",
    "%d-%b-%y",
    "%d %B %Y",
    "%Y/%m/%d",
]
TIMES = ["%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p", "%Hh%M"]


def stored(kind, path, name):
    reader = importer(kind)
    reader.run([path], name, reader.options(timezone="Europe/Paris"))
    dataset = store.dataset(name)
    return {
        (table, key.casefold()): (series.start.tolist(), series.value.round(6).tolist())
        for table in dataset.tables(TABLES[kind])
        for key, series in dataset.iter_series(table)
    }


@pytest.mark.parametrize("kind", HEADINGS)
@pytest.mark.parametrize("seed", range(12))
def test_another_spelling_reads_like_the_clean_file(tmp_path, kind, seed):
    rng = np.random.default_rng([seed, len(kind)])
    start = pd.Timestamp("2023-04-01") + pd.Timedelta(days=int(rng.integers(200)))
    times = pd.date_range(start, periods=72, freq="h")
    values = pd.DataFrame(rng.uniform(400, 900, (72, 2)).round(2), columns=HEADINGS[kind])
    values.set_index(times).to_csv(path := tmp_path / "site.csv", index_label="time")
    clean = stored(kind, path, "clean")

    def any_of(*choices):
        return choices[rng.integers(len(choices))]

    dates, clock = times.strftime(any_of(*DATES)), times.strftime(any_of(*TIMES))
    stamps = pd.DataFrame(any_of({"Date": dates, "Time": clock}, {"Timestamp": dates + " " + clock}))
    separator, decimal = any_of(",.", ";,", ";.", "\t.", "\t,", "|.")
    text = stamps.join(values)[:: any_of(1, -1)].to_csv(
        index=False, sep=separator, decimal=decimal, lineterminator=any_of("\n", "\r\n"), quoting=any_of(0, 1)
    )
    text = any_of("", "Export of the site\n\n") + any_of(str, str.upper, str.lower)(text)
    path.write_bytes(text.encode(any_of("utf-8", "utf-8-sig", "utf-16", "utf-16-le")))
    assert len(clean) == 2
    assert stored(kind, path, "other") == clean
