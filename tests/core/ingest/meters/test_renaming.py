import pytest

from core import meters, store, tariffs
from core.buildings import settings
from core.errors import InputError
from core.ingest.meters import IMPORTER, MeterOptions
from core.ingest.meters.editing import describe_meters
from core.usage.targets import Target, remove_target, set_target, targets
from tests.core.usage.site import flat, hourly, stored


@pytest.fixture(autouse=True)
def site():
    week = hourly("2024-01-01", 7, 1)
    stored(
        {"hall": {"area_m2": 100.0}, "lab": {"area_m2": 50.0}},
        power=(week, {"building": "hall", "capacity_kw": 40.0}),
        gas=(week, {"building": "hall", "fuel": "gas"}),
        bench=(week, {"building": "lab"}),
        shed=(week, {}),
    )
    tariffs.add("site", flat("Own", 0.1))
    tariffs.assign("site", "Own", building="hall")
    for building in ("hall", "shed"):
        set_target("site", Target.of({"measure": "cost", "year": 2024, "limit": 9, "building": building}))
    with store.edit("site", "meters", "Set") as draft:
        for table in (settings.CORRECTIONS, f"{settings.STATUSES}/gas", "changes/marks"):
            draft.put_document(table, {"hall": {"of": "hall"}, "shed": {"of": "shed"}})


def held():
    dataset = store.dataset("site")
    tables = settings.CORRECTIONS, f"{settings.STATUSES}/gas", "changes/marks"
    first, *others = ({id: entry["of"] for id, entry in dataset.document(each).items()} for each in tables)
    assert others == [first, first]
    return first, {target.building for target in targets(dataset)}


def test_a_building_renamed_meter_by_meter_keeps_all_that_was_said_of_it():
    for meter in ("power", "gas"):
        describe_meters("site", [meter], {"building": "Great Hall"})
    assert held() == ({"Great Hall": "hall", "shed": "shed"}, {"Great Hall", "shed"})
    assert meters.all_buildings(store.dataset("site")).at["Great Hall", "area_m2"] == 100
    store.undo("site")
    assert held() == ({"hall": "hall", "shed": "shed"}, {"hall", "shed"})


def test_a_table_of_buildings_renames_too(tmp_path):
    (table := tmp_path / "buildings.csv").write_text("id,meters,use\nBarn,shed,Store\nB1,power; gas,Hall\n")
    IMPORTER.run([table], "site", MeterOptions())
    assert held() == ({"B1": "hall", "Barn": "shed"}, {"B1", "Barn"})
    assert meters.all_buildings(store.dataset("site")).loc["B1", ["use", "area_m2"]].tolist() == ["Hall", 100]


def test_a_merge_keeps_tariff_and_capacity_and_never_drops_a_target_unseen():
    with pytest.raises(InputError, match="“hall” has a target"):
        describe_meters("site", ["power", "gas"], {"building": "lab"})
    remove_target("site", "|hall||cost|2024")
    describe_meters("site", ["power", "gas"], {"building": "lab"})
    dataset = store.dataset("site")
    assert meters.all_buildings(dataset).at["lab", "area_m2"] == 50
    assert meters.all_meters(dataset).at["power", "capacity_kw"] == 40
    assert [each.tariff for each in tariffs.book(dataset).assigned("power", "electricity")] == ["Own"]
