import json

import numpy as np
import pytest

from core import store
from core.errors import InputError
from core.regions import MAP, region_map, table_of
from core.regions.geojson import read_map
from core.store import Series


def square(west, **properties):
    ring = [[west, 0], [west + 1, 0], [west + 1, 1], [west, 1], [west, 0]]
    return {"properties": properties, "geometry": {"type": "Polygon", "coordinates": [ring]}}


def collection(*features):
    return json.dumps({"type": "FeatureCollection", "features": features}).encode()


def dataset(*regions, geojson=None):
    with store.edit("test", "regions", "Test") as draft:
        one = Series(np.array([0]), np.array([3600]), np.array([1.0]))
        draft.add_series(table_of("definitive"), dict.fromkeys(regions, one))
        if geojson:
            draft.put_document(MAP, read_map(geojson, "map.geojson"))
    return draft.dataset


def test_french_regions_get_the_shipped_map_under_any_spelling():
    regions = ("BRETAGNE", "Île de France", "Provence-Alpes-Côte d’Azur")
    found = region_map(dataset(*regions))
    assert len(found.outlines) == 13
    assert {outline.region for outline in found.outlines} == {*regions, None}
    assert "ODbL" in found.attribution


def test_other_regions_get_no_map():
    assert region_map(dataset("North", "South", "Bretagne")) is None


def test_an_attached_map_is_matched_on_whichever_property_holds_the_names():
    town = {"properties": None, "geometry": {"type": "Point", "coordinates": [0, 0]}}
    geojson = collection(square(0, code=1, NOM="ZÜRICH"), town, square(1, code=2, NOM="Genève"), square(2))
    outlines = region_map(dataset("Geneve", "Zurich", geojson=geojson)).outlines
    assert [outline.region for outline in outlines] == ["Zurich", "Geneve", None]
    np.testing.assert_allclose(outlines[1].label, (1.5, 0.5), atol=0.02)


@pytest.mark.parametrize(
    "content", [b"", b"[1]", b'{"type": "Topology"}', collection(), collection({"geometry": 3})]
)
def test_a_file_that_is_no_map_is_refused(content):
    with pytest.raises(InputError, match=r"map\.geojson: .*Attach a GeoJSON"):
        read_map(content, "map.geojson")
