"""Against the bills of NREL-PySAM, and the ratchets worked in REopt.jl."""

import json

import numpy as np
import pandas as pd
import pytest

from core.tariffs import Load, charges, read_tariff, timeline
from core.tariffs.urdb import from_urdb

JANUARY, DECEMBER = np.datetime64("2018-01"), np.datetime64("2018-12")


def test_all_reference_bills_match_to_a_cent(shared_data):
    folder = shared_data / "tariffs"
    loads, references = pd.read_csv(folder / "loads_2018.csv"), pd.read_csv(folder / "pysam_bills.csv")
    year = timeline("UTC", "US", JANUARY, DECEMBER, 3600)
    assert len(references) == 684
    for (name, building), wanted in references.groupby(["tariff", "building"]):
        tariff = read_tariff((folder / f"urdb/{name}.json").read_bytes(), name)
        found = charges(tariff, Load(year, loads[building].to_numpy()))
        wanted = wanted.assign(demand=wanted["demand_flat"] + wanted["demand_tou"])
        for part in ("energy", "demand", "fixed", "minimum", "total"):
            assert year.per_month(getattr(found, part)) == pytest.approx(wanted[part], abs=0.005), (
                name,
                part,
            )


def test_ratchets_match_reopt_once_there_is_a_year_of_history(shared_data):
    worked = json.loads((shared_data / "tariffs/ratchet_cases.json").read_text())
    kw = np.full(8760, 100.0)
    kw[[int(hour) for hour in worked["peaks"]]] = list(worked["peaks"].values())
    two_years = timeline("UTC", "", JANUARY - 12, DECEMBER, 3600)
    record = {
        "energyratestructure": [[{"rate": 0}]],
        **dict.fromkeys(["energyweekdayschedule", "energyweekendschedule"], [[0] * 24] * 12),
        "flatdemandstructure": [[{"rate": rate}] for rate in worked["usd_per_kw_by_month"]],
        "flatdemandmonths": list(range(12)),
    }
    for case in worked["cases"]:
        found = charges(from_urdb(record | case["rule"], "ratchet"), Load(two_years, np.tile(kw, 2)))
        billed_kw = two_years.per_month(found.demand)[12:] / worked["usd_per_kw_by_month"]
        assert billed_kw == pytest.approx(case["reopt_billed_kw"])
