"""From the store to the figures that a page shows, on planted shapes and on odd datasets."""

import numpy as np
import pytest

from core import meters, shapes
from core.errors import InputError
from core.shapes import Selection
from core.shapes.analysis import every_algorithm

DAYS = 70
WEEKEND = np.arange(DAYS) % 7 >= 5


@pytest.fixture
def portfolio(stored, noisy_days):
    """Six offices that peak at night on weekends, five homes, and a depot torn between two shapes."""
    peaks = [np.where(WEEKEND, 2, 12)] * 6 + [np.full(DAYS, 19)] * 5 + [np.tile([12, 19], DAYS // 2)]
    kwh = noisy_days(np.concatenate(peaks), noise=0.08).reshape(12, DAYS, 24)
    kwh[6, 0], kwh[6, 1, 5] = 3.3, np.nan
    table = {"use": ["Office"] * 6 + ["Home"] * 5 + ["Depot"], "area_m2": 100.0 * np.arange(1, 13)}
    return stored({f"b{n:02}": days for n, days in enumerate(kwh)}, table)


def test_every_algorithm_finds_the_planted_shapes_in_the_same_colours(portfolio):
    for position, found in every_algorithm(portfolio, shapes.EVERYTHING):
        best = found.by_setting[found.suggested]
        assert [(c.colour, c.name, c.days, c.peak_hour) for c in best.clusters] == [
            (0, "Evening peak", 383, 19),
            (1, "Midday peak", 335, 12),
            (2, "Night peak", 120, 2),
        ], position


def test_days_are_counted(portfolio):
    result = shapes.clustering(portfolio)
    assert result.census == shapes.Census(
        complete=839, flat=1, incomplete=1, buildings=12, buildings_left_out=0
    )
    assert list(map(str, result.period)) == ["2024-01-01", "2024-03-10"]
    assert result.by_day_type.tolist() == [[273, 325, 0], [110, 10, 120], [0, 0, 0]]
    assert result.by_week.sum(axis=1).tolist() == [82] + [84] * 9 + [0] * 42


def test_buildings_get_shares_a_dominant_shape_and_an_entropy(portfolio):
    result = shapes.clustering(portfolio)
    table = result.buildings.loc[["b00", "b07", "b11"]]
    assert table["shape"].tolist() == ["Midday peak", "Evening peak", "No dominant shape"]
    assert table["entropy"].tolist() == pytest.approx([0.8631, 0, 1], abs=1e-4)
    assert table["extrapolated"].all()
    assert result.share_with_dominant == 11 / 12
    rows = result.buildings.iloc[shapes.heatmap_order(result)]
    assert rows["use"].tolist() == ["Home"] * 5 + ["Office"] * 6 + ["Depot"]
    assert shapes.composition(result, "use").to_numpy().tolist() == [[0, 5, 0], [6, 0, 0], [0, 0, 1]]
    by_area = shapes.composition(result, "area_m2").sum()
    assert by_area.to_dict() == {"Under 320": 3, "320–540": 2, "540–760": 2, "760–980": 2, "980 and over": 3}


def test_eui_by_use_and_by_shape(portfolio):
    result = shapes.clustering(portfolio)
    by_use, by_shape = (shapes.eui_spread(result, by, scale=2) for by in ("use", "shape"))
    assert by_use["buildings"].to_dict() == {"Office": 6, "Home": 5, "Depot": 1}
    assert by_use["p50"].to_dict() == pytest.approx(
        (2 * result.buildings.groupby("use")["eui"].median()).to_dict()
    )
    assert by_shape.loc["Evening peak"].tolist() == by_use.loc["Home"].tolist()


def test_quartiles_and_day_labels_match_the_days(portfolio):
    result = shapes.clustering(portfolio)
    offices = [meters.building_days(portfolio, f"b{n:02}") for n in range(6)]
    nights, _ = shapes.z_score(np.concatenate([days.hourly[WEEKEND] for days in offices]))
    np.testing.assert_allclose(
        result.clusters[2].quartiles, np.quantile(nights, [0.25, 0.5, 0.75], axis=0), atol=1e-6
    )
    np.testing.assert_array_equal(shapes.day_labels(result, offices[0]), np.where(WEEKEND, 2, 1))
    assert shapes.day_labels(result, meters.building_days(portfolio, "b06"))[:3].tolist() == [-1, -1, 0]


def test_two_clusterings_are_compared(portfolio):
    two, three = (shapes.clustering(portfolio, k=k) for k in (2, 3))
    assert shapes.compare(three, shapes.clustering(portfolio, algorithm="ward")).adjusted_rand == 1
    assert shapes.compare(two, three).flows.tolist() == [[383, 0, 120], [0, 335, 0]]


@pytest.mark.parametrize(
    ("selection", "days"),
    [
        (Selection("residential"), 348),
        (Selection("non-residential", day_types=("Weekend",)), 140),
        (Selection(uses=("Office", "Depot")), 490),
    ],
)
def test_filters(portfolio, selection, days):
    assert shapes.clustering(portfolio, selection).census.profiles == days


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"selection": Selection("residential", uses=("Office",))}, "No building passes"),
        ({"selection": Selection(uses=("Zoo",))}, "no use “Zoo”. Choose from: Office, Home, Depot"),
        ({"selection": Selection(day_types=("Holiday",))}, "No day passes"),
        ({"algorithm": "magic"}, "no algorithm"),
        ({"k": 11}, "from 2 to 10"),
    ],
)
def test_impossible_requests_say_why(portfolio, arguments, cause):
    with pytest.raises(InputError, match=cause):
        shapes.clustering(portfolio, **arguments)


def test_results_repeat_exactly(portfolio):
    def labels():
        sweep = every_algorithm(portfolio, Selection("residential"))
        return [
            (c.metrics, c.names, c.sample_labels.tolist())
            for _, one in sweep
            for c in one.by_setting.values()
        ]

    assert labels() == labels()


def test_one_building_of_four_days_without_metadata(stored, noisy_days):
    dataset = stored({"only": noisy_days([12, 12, 19, 2])})
    assert shapes.overview(dataset).curves.groupby("k").size().to_dict() == {2: 4, 3: 4, 4: 4}
    result = shapes.clustering(dataset)
    assert sorted(result.names) == ["Evening peak", "Midday peak", "Night peak"]
    assert shapes.composition(result, "eui").to_dict() == {"Unknown": {"No dominant shape": 1}}
    assert shapes.clustering(dataset, algorithm="dbscan").names == ["No common shape"]
    assert shapes.peer_test(dataset) == shapes.PeerTest(None, None)
    with pytest.raises(InputError, match="only 4 different days"):
        shapes.clustering(dataset, k=5)


def test_a_timer_repeats_two_days_exactly(stored, noisy_days):
    dataset = stored({"lights": noisy_days(np.where(WEEKEND, 2, 12), noise=0)})
    for _, found in every_algorithm(dataset, shapes.EVERYTHING):
        assert [c.days for c in found.by_setting[found.suggested].clusters] == [50, 20]


@pytest.mark.parametrize(
    ("kwh", "seconds", "cause"),
    [
        (np.arange(20.0), 3600, "no complete day"),
        (np.arange(20.0), 86400, "an hour or less"),
        (np.full(96, 0.1), 3600, "flat"),
        (np.arange(24.0), 3600, "only one"),
    ],
)
def test_data_without_shapes_says_why(stored, kwh, seconds, cause):
    with pytest.raises(InputError, match=cause):
        shapes.clustering(stored({"meter": kwh}, seconds=seconds))


def test_peers_are_judged_on_weeks_that_they_never_saw(stored, noisy_days):
    """Buildings pair up differently in the odd weeks, so the groups of the even ones must mislead."""
    even = (np.arange(DAYS) // 7) % 2 == 0  # 2024-01-01 opens an even week
    peaks = [np.where(even, [12, 19][n % 2], [12, 19][n // 10]) for n in range(20)]
    kwh = noisy_days(np.concatenate(peaks), noise=0.05).reshape(20, DAYS, 24)
    test = shapes.peer_test(stored({f"b{n:02}": days for n, days in enumerate(kwh)}), k=2)
    assert test.daily_shape.shape_groups < -0.5
    assert test.log_eui is None
