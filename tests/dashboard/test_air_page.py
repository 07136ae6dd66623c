import re

import numpy as np
import pytest
from plotly.io.json import to_json_plotly

from core.air.grid import STEPS_PER_DAY
from dashboard import theme
from dashboard.components.chart import Chart
from dashboard.components.table import Table
from dashboard.pages.air import PAGE
from tests.core.air import school


def draw(slot, dataset, **values):
    return PAGE.slots[slot].draw(PAGE.view_of(values, dataset))


@pytest.mark.parametrize("steps", [2, 70, 9 * STEPS_PER_DAY])
@pytest.mark.parametrize(
    "values", [{}, {"day": "2001-01-01", "period": "all", "threshold": 5000, "horizon": 1}]
)
def test_every_slot_is_filled_however_little_there_is(tmp_path, steps, values):
    dataset = school.imported(school.levels(9)[:steps], tmp_path)
    for slot in PAGE.slots:
        drawn = draw(slot, dataset, **values)
        if isinstance(drawn, Chart | Table):
            assert len(drawn.table().columns) > 1
        else:
            text = to_json_plotly(vars(drawn)["finding"] if slot == "headline" else drawn)
            assert not re.search(r"\b(nan|NaN|None|NaT)\b", text), slot
    assert "Too little to learn from" in to_json_plotly(draw("cautions", dataset, **values))


def test_the_timeline_ends_at_now_keeps_a_spike_and_gains_detail_when_zoomed(tmp_path):
    table = school.levels(60)
    table.iloc[1234, 0] = 4321
    dataset, view = (
        school.imported(table, tmp_path),
        {"model": "level", "room": "A", "period": "all", "day": "2024-12-04", "time": "23:00"},
    )
    whole = draw("timeline", dataset, **view).traces[1]
    assert len(whole["y"]) < 1600
    assert whole["y"].max() == 4321
    assert whole["x"][-1] == table.index[-STEPS_PER_DAY].tz_localize(None)
    zoomed = draw("timeline", dataset, zoom=["2024-10-10", "2024-10-10"], **view).traces[1]
    assert (zoomed["x"].astype("datetime64[D]") == np.datetime64("2024-10-10")).sum() == STEPS_PER_DAY


def test_a_past_moment_stays_put_through_an_import_and_shows_what_happened(tmp_path):
    table = school.levels(16)
    view = {"model": "yesterday", "room": "A", "day": "2024-10-16", "time": "06:00"}
    for part in (table[: 11 * STEPS_PER_DAY], table[11 * STEPS_PER_DAY :]):
        dataset = school.imported(part, tmp_path)
        assert "Wed 16 Oct 2024, 06:00" in draw("headline", dataset, **view).finding
        drawn = {trace.get("name"): trace for trace in draw("timeline", dataset, **view).traces}
        followed = table.loc["2024-10-16 05:45":"2024-10-16 13:45", "A"]
        assert drawn["What happened"]["y"].tolist() == followed.tolist()
        rooms = draw("watch", dataset, **view).table().set_index("Room")
        assert rooms.loc["A", "What happened"].endswith(f"peaked at {followed.max():,.0f} ppm")


def test_a_limit_that_cannot_be_read_is_named(tmp_path):
    dataset = school.imported(school.levels(3), tmp_path)
    said = str(draw("cautions", dataset, threshold="79 °F"))
    assert "“79 °F” cannot be a limit for CO₂" in said
    assert "The usual limit, 1,000 ppm, is used" in said


def test_names_stay_text_and_silence_is_named(tmp_path):
    table = school.levels(3)
    table.iloc[-20:, 2] = np.nan
    dataset = school.imported(table, tmp_path)
    assert "(silent) &lt;b&gt;C&amp;D&lt;/b&gt;" in draw("risk", dataset).layout["yaxis"]["ticktext"]
    headline = draw("headline", dataset)
    assert headline.finding.endswith("1 sensor is silent.")
    assert headline.tiles[0].note == "Of 3 rooms reporting"
    assert headline.tiles[1].value == theme.NO_VALUE  # an old "0 warnings" would read as an all-clear
