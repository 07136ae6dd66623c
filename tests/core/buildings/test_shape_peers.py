import numpy as np

from core import shapes
from core.buildings import shape_peers
from core.demo.portfolio import faults, simulate_portfolio


def test_a_building_is_set_among_those_that_keep_its_hours(stored):
    portfolio = simulate_portfolio(40, days=42, uses=["Retail", "Car park"])
    uses = portfolio.buildings.set_index("id")["use"]
    row = int(np.argmax(uses == "Retail"))
    shop = uses.index[row]
    faults.lose_readings(portfolio, row, first_hour=30, hours=2)
    dataset = stored(portfolio)

    days = shape_peers.day_clusters(dataset, shop, k=2)
    assert list(np.flatnonzero(days.labels == shapes.NONE)) == [1]
    assert 9 <= days.clusters[days.labels[0]].peak_hour <= 20

    band = shape_peers.shape_band(dataset, shop, k=2)
    assert band.description.startswith(f"{(uses == 'Retail').sum() - 1} buildings of the shape")
    assert band.shapes[0, 0, 14] > 1 > band.shapes[2, 0, 3]

    similar = shape_peers.most_similar(dataset, shop)
    assert set(similar["use"]) == {"Retail"}
    assert shop not in set(similar["id"])
