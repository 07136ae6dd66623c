import json

import pytest
from openapi_spec_validator import validate

from core import store
from core.demo import meters
from dashboard.accounts import limits, tokens


@pytest.fixture
def get(visit):
    with store.edit("-site/1", "meters", "Imported") as draft:
        meters.simulate(draft, size=12)
    client = visit().client
    made = {
        "editor": tokens.add("all", "editor"),
        "limited": tokens.add("some", "viewer", limits.named(["-site/1"], ["Education"])),
    }

    def get(path, token="editor", **query):
        headers = {"Authorization": f"Bearer {made.get(token, token)}"} if token else {}
        return client.get(f"/api/{path}", query_string=query, headers=headers)

    return get


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("meters", {"group": "Education"}),
        ("shapes", {"k": 4, "algorithm": "ward"}),
        ("savings", {"fuel": "gas"}),
        ("usage", {"by": "year", "from": "2025-01-01"}),
        ("tariff list", {}),
    ],
)
def test_the_api_answers_as_the_command_does(get, wattloom, command, options):
    answer = get(command.replace(" ", "/"), dataset="-site/1", **options)
    given = [f"--{name}={value}" for name, value in options.items()]
    assert answer.json == wattloom(*command.split(), *given, "--json", "--", "-site/1").json


@pytest.mark.slow
def test_a_limited_token_gets_its_own_group(get):
    own = get("usage", "limited", dataset="-site/1").json["rows"]
    assert own == get("usage", dataset="-site/1", group="Education").json["rows"]
    assert 0 < len(own) < len(get("usage", dataset="-site/1").json["rows"])
    assert get("history", "limited", dataset="-site/1").json["changes"] == []


def test_what_writes_or_names_a_file_is_not_served(get, tmp_path, shared_data):
    site = {"dataset": "-site/1"}
    tariff = next((shared_data / "tariffs/urdb").iterdir())
    building = store.dataset("-site/1").series_names("readings")[0]
    refusals = [
        (get("datasets", ""), 401, "token"),
        (get("datasets", "wrong"), 401, "not valid"),
        (get("delete", **site), 404, "Not Found"),
        (get("meters", **site, set="fuel=gas"), 400, "no parameter “set”"),
        (get("usage", **site, out=tmp_path / "x.csv"), 400, "no parameter “out”"),
        (get("bill", **site, building=building, tariff=tariff), 400, "no tariff"),
        (get("shapes", **site, k="many"), 400, "valid integer"),
        (get("shapes"), 400, "“dataset” is missing"),
    ]
    for response, status, cause in refusals:
        assert (response.status_code, cause in response.json["error"]) == (status, True), response.json


def test_the_description_is_valid_and_names_the_reading_commands(get):
    described = json.loads(get("openapi.json").data)
    validate(described)
    assert {"/datasets", "/usage", "/savings", "/gcc", "/air", "/tariff/list"} <= described["paths"].keys()
    by = next(each for each in described["paths"]["/usage"]["get"]["parameters"] if each["name"] == "by")
    assert by["schema"]["enum"] == ["month", "year"]
