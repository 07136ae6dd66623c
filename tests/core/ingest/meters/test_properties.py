"""Three properties of "prove it, or ask", over generated files."""

import numpy as np
import pandas as pd
import pytest

from core.ingest.meters import IMPORTER, MeterOptions
from core.ingest.options import Question, merged
from core.ingest.report import Report

TIMES = pd.date_range("2024-01-15", periods=96, freq="h", name="time")
NAMES = ["Library", "Gym", "Town Hall", "Depot", "Annex"]
TEMPTING = [
    *(
        "General",
        "State",
        "Peak",
        "Night",
        "HP",
        "L1",
        "T1",
        "T4",
        "Total",
        "Sum",
        "Mains",
        "Main",
        "Net",
        "Index",
    ),
    *(
        "Usage",
        "Consumption",
        "Energy Centre",
        "Solar House",
        "Export Hall",
        "Gas Works",
        "Water Tower",
    ),
    *(
        "Price Hall",
        "Register",
        "Day",
        "Estimated",
        "Meter",
        "Rate",
        "Power",
        "Battery",
        "Community",
        "Status",
    ),
]
SEEDS = range(40)


def generated(rng):
    """A table of independent meters, with columns that repeat them; and the meters' true total."""
    count = rng.integers(1, 5)
    use = (rng.gamma(3, size=(len(TIMES), count)) * rng.uniform(0.3, 9, count)).round(3)
    table = pd.DataFrame(use, TIMES, [f"{name} (kWh)" for name in NAMES[:count]])
    first = table.iloc[:, 0]
    repeats = {
        "Counter (kWh)": 5000 + first.cumsum(),
        "Feeder (kW)": first,
        "Logger (Wh)": first * 1000,
        "Daily (kWh)": first.groupby(TIMES.date).transform("sum"),
        "Campus (kWh)": table.sum(axis=1) if count > 1 else None,
    }
    for heading, values in repeats.items():
        if values is not None and rng.random() < 0.3:
            table[heading] = values.round(3)
    return table, use.sum()


def with_other_numbers(table, rng):
    others = {
        "Cost (€)": rng.random(len(table)),
        "Voltage (V)": 230.5,
        "Export (kWh)": rng.random(len(table)),
    }
    table = table.assign(**{heading: values for heading, values in others.items() if rng.random() < 0.5})
    return table.round(3).mask(rng.random(table.shape) < 0.01)


def parse(*paths):
    """With the likely answer to every question."""
    given = {"timezone": "UTC"}
    for _ in range(6):
        try:
            return IMPORTER.parse(paths, "site", MeterOptions(**given), report := Report()).summary, report
        except Question as question:
            given = merged(given, question.choices[0].options)
    raise AssertionError(given)


@pytest.fixture(autouse=True)
def no_trial_totals(monkeypatch):
    monkeypatch.setattr("core.ingest.importer.TRIAL_BYTES", 0)


def test_renaming_headings_changes_a_total_only_through_a_question(write):
    asked, wrong = 0, []
    for rng in map(np.random.default_rng, SEEDS):
        table, right = generated(rng)
        for names in (table.columns, rng.choice(TEMPTING, table.shape[1], replace=False)):
            units = [heading.split()[-1] for heading in table.columns]
            headings = [f"{name.split(' (')[0]} {unit}" for name, unit in zip(names, units, strict=True)]
            path = write(table.set_axis(headings, axis=1).to_csv())
            try:
                summary = IMPORTER.parse([path], "site", MeterOptions(timezone="UTC"), Report()).summary
            except Question:
                assert names is not table.columns
                asked += 1
                continue
            if summary["total_kwh"] != pytest.approx(right, rel=1e-4):
                wrong.append(dict(zip(table.columns, names, strict=True)))
    assert wrong == []
    assert asked < len(SEEDS) * 0.6


def test_a_file_reads_the_same_alone_and_among_others(write):
    for seed in SEEDS[:12]:
        rng = np.random.default_rng(seed)
        tables = [with_other_numbers(generated(rng)[0], rng) for _ in range(2)]
        registers = (9000 + tables[0].iloc[:, :1].cumsum()).reindex(columns=tables[0].columns)
        paths = [
            write(table.shift(4 * number, "D").to_csv(), f"{seed}/site {'abc'[number]}.csv")
            for number, table in enumerate([registers, *tables])
        ]
        alone = pd.concat(pd.DataFrame(parse(path)[0]["totals"]) for path in paths)
        together = pd.DataFrame(parse(*paths)[0]["totals"])
        sums = [
            found.groupby(["fuel", "direction"])["quantity"].sum().to_dict() for found in (alone, together)
        ]
        assert sums[0] == pytest.approx(sums[1])


@pytest.mark.parametrize("form", ["wide", "long"])
def test_every_numeric_cell_is_imported_or_accounted_for(write, form):
    for rng in map(np.random.default_rng, SEEDS[:20]):
        table = with_other_numbers(generated(rng)[0], rng)
        cells = table.count().sum()
        if form == "long":
            table = pd.concat({"A": table, "B": table * 1.5}, names=["meter"])
        summary, report = parse(write(table.to_csv()))
        assert sum(column.cells for column in report.columns) == cells * (2 if form == "long" else 1)
        assert all(column.evidence for column in report.columns)
        drawn = sum(column.total for column in report.columns if column.role == "Electricity")
        assert drawn == pytest.approx(summary["total_kwh"], rel=1e-6), report.columns
