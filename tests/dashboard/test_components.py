import json
from base64 import b64decode

import numpy as np
import pandas as pd
import pytest

from core.spreadsheet import to_csv
from dashboard import theme
from dashboard.components.chart import Chart, plain
from dashboard.components.encoding import to_json
from dashboard.components.table import Column, Table


def luminance(colour):
    channels = np.frombuffer(bytes.fromhex(colour[1:]), np.uint8) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("surface", [theme.LIGHT, theme.DARK])
@pytest.mark.parametrize("ink", ["text", "weak", "accent", "good", "warning", "bad"])
def test_text_meets_wcag_aa(surface, ink):
    for ground in (surface.page, surface.card, surface.sunken):
        darker, lighter = sorted([luminance(getattr(surface, ink)), luminance(ground)])
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5


def test_imperial_units_match_published_factors():
    assert theme.IMPERIAL.area(1) == pytest.approx(10.7639, abs=1e-4)
    assert theme.IMPERIAL.eui(3.15459) == pytest.approx(1, abs=1e-5)
    assert theme.IMPERIAL.temperature.text(100) == "212 °F"


def test_missing_numbers_never_read_nan_or_none():
    for show in (theme.number, theme.percent, theme.energy, theme.METRIC.area.text):
        assert {show(None), show(np.nan), show(np.inf)} == {"–"}
    assert [theme.number(-0.2), theme.energy(12_340), theme.clock(13.5)] == ["0", "12.3 MWh", "13:30"]


def test_arrays_are_packed_small_unless_that_would_lose_digits():
    seconds = 1.7e9 + np.arange(40)
    (trace,) = Chart([{"x": seconds, "y": np.linspace(0, 1, 40)}], {}, pd.DataFrame()).figure(
        theme.template()
    )["data"]
    assert trace["y"]["dtype"] == "f4"
    np.testing.assert_array_equal(np.frombuffer(b64decode(trace["x"]["bdata"]), trace["x"]["dtype"]), seconds)


def test_the_template_reaches_every_axis_and_yields_to_a_chart_s_own_settings():
    layout = {"yaxis2": {"title": {"text": "kW"}, "gridcolor": "red"}, "annotations": [{"text": "a"}]}
    dots = {"marker": {"color": [1, 2]}}
    figure = Chart([dots], layout, pd.DataFrame()).figure(theme.template(dark=True, large=True))
    axis = figure["layout"]["yaxis2"]
    assert (axis["gridcolor"], axis["linecolor"]) == ("red", theme.DARK.line)
    assert (axis["title"]["text"], axis["title"]["font"]["size"]) == ("kW", 15)
    assert figure["layout"]["annotations"] == [{"showarrow": False, "text": "a"}]
    assert figure["data"] == [dots], "a colour bar that nobody asked for"


def test_whatever_is_missing_travels_as_null():
    frame = pd.DataFrame({"text": ["a", None], "number": [np.inf, np.nan], "count": pd.array([1, None])})
    sent = json.loads(to_json(Table(frame, [Column(name, name) for name in frame]).content()))
    assert sent["cells"] == {"text": ["a", None], "number": [None, None], "count": [1, None]}


def test_users_text_stays_text():
    assert plain("<b>A&B</b> %{x}") == "&lt;b&gt;A&amp;B&lt;/b&gt; %&#123;x}"
    assert to_csv(pd.DataFrame({"=name": ["=1+1", "fine"], "n": [-1, 2]})) == "'=name,n\n'=1+1,-1\nfine,2\n"


@pytest.mark.parametrize(
    ("amount", "currency", "shown"),
    [
        (12.345_1, "€", "€12.35"),
        (604.87, "$", "$605"),
        (794_470, "CHF", "CHF 794,000"),
        (16_654_321, "€", "€16.7 million"),
        (21_990_000, "€", "€22.0 million"),
        (999_800, "€", "€1.00 million"),
        (-3.5, "£", "−£3.50"),
        (-0.001, "£", "£0.00"),
    ],
)
def test_money_reads_at_a_glance(amount, currency, shown):
    assert theme.money(amount, currency) == shown
