import numpy as np
import pytest

from core import store
from core.errors import InputError
from core.store import Series
from dashboard import theme
from dashboard.components.chart import Chart
from dashboard.pages.benchmark import PAGE

HOURS = np.arange(24)
DAYTIME, NIGHT = np.exp(-((HOURS - 12) ** 2) / 8), np.exp(-((HOURS - 2) ** 2) / 8)


def lone_building(days):
    """One meter and no metadata."""
    load = (np.array(days) + np.random.default_rng(0).normal(1, 0.01, (len(days), 24))).ravel()
    with store.edit("lone", "meters", "Imported") as draft:
        starts = 1_704_067_200 + 3600 * np.arange(len(load))
        draft.add_series("readings", {"<b>A&B</b>": Series(starts, np.full(len(load), 3600), load)})
    return draft.dataset


def draw(slot, dataset, **values):
    return PAGE.slots[slot].draw(PAGE.view_of(values, dataset))


def test_a_heatmap_row_starts_with_its_dominant_shape_in_proportion():
    heatmap = draw("heatmap", lone_building([NIGHT] * 10 + [DAYTIME] * 40), k=2)
    (cells,) = heatmap.traces[0]["z"]
    assert (cells[:40] == cells[0]).all()
    assert (cells[40:] != cells[0]).all()
    assert heatmap.layout["yaxis"]["ticktext"] == ["&lt;b&gt;A&amp;B&lt;/b&gt;"]


@pytest.mark.parametrize("algorithm", ["kmeans", "gmm", "dbscan"])
def test_one_building_without_metadata_fills_all_but_the_peer_charts(algorithm):
    dataset, refused = lone_building([NIGHT] * 10 + [DAYTIME] * 40), []
    for slot in PAGE.slots:
        try:
            drawn = draw(slot, dataset, algorithm=algorithm)
        except InputError:
            refused.append(slot)
        else:
            if isinstance(drawn, Chart):
                assert drawn.figure(theme.template())["data"]
                assert not drawn.table().empty
    assert refused == ["standout-days", "composition", "eui-by-use", "eui-by-shape", "peers"]
    assert draw("headline", dataset).finding.startswith("This building has 3 typical days")


def test_more_shapes_than_days_names_the_remedy():
    with pytest.raises(InputError, match="k of 3 or less"):
        draw("headline", lone_building([DAYTIME, NIGHT, DAYTIME]), k=6)
