import numpy as np
import pytest
from plotly.io.json import to_json_plotly

from core.air.grid import STEPS_PER_DAY
from dashboard.components.chart import Chart
from dashboard.components.table import Table
from dashboard.pages.air import PAGE
from tests.core.air import school


def draw(slot, dataset, **values):
    return PAGE.slots[slot].draw(PAGE.view_of(values, dataset))


@pytest.mark.parametrize("steps", [2, 70, 9 * STEPS_PER_DAY])
@pytest.mark.parametrize("values", [{}, {"now": -99_999, "period": "all", "threshold": 5000, "horizon": 1}])
def test_every_slot_is_filled_however_little_there_is(tmp_path, steps, values):
    dataset = school.imported(school.levels(9)[:steps], tmp_path)
    for slot in PAGE.slots:
        drawn = draw(slot, dataset, **values)
        if isinstance(drawn, Chart | Table):
            assert len(drawn.table().columns) > 1
        else:
            text = to_json_plotly(vars(drawn)["finding"] if slot == "headline" else drawn)
            assert not {"nan", "none"} & set(text.lower().replace("%", " ").split())
    assert "Too little to learn from" in to_json_plotly(draw("cautions", dataset, **values))


def test_the_timeline_ends_at_now_keeps_a_spike_and_gains_detail_when_zoomed(tmp_path):
    table = school.levels(60)
    table.iloc[1234, 0] = 4321
    dataset, view = (
        school.imported(table, tmp_path),
        {"model": "level", "room": "A", "period": "all", "now": -24},
    )
    whole = draw("timeline", dataset, **view).traces[1]
    assert len(whole["y"]) < 1600
    assert whole["y"].max() == 4321
    assert whole["x"][-1] == table.index[-STEPS_PER_DAY].tz_localize(None)
    zoomed = draw("timeline", dataset, zoom=["2024-10-10", "2024-10-10"], **view).traces[1]
    assert (zoomed["x"].astype("datetime64[D]") == np.datetime64("2024-10-10")).sum() == STEPS_PER_DAY


def test_names_stay_text_and_silence_is_named(tmp_path):
    table = school.levels(3)
    table.iloc[-20:, 2] = np.nan
    dataset = school.imported(table, tmp_path)
    assert "(silent) &lt;b&gt;C&amp;D&lt;/b&gt;" in draw("risk", dataset).layout["yaxis"]["ticktext"]
    assert draw("headline", dataset).finding.endswith("1 sensor is silent.")
