import numpy as np
import pytest

from core import store
from core.buildings.assessment import appraise
from core.buildings.circumstances import Circumstances
from core.buildings.history import History
from core.demo import meters


@pytest.fixture
def office():
    """A hand-made year from Monday 1 January 2024: 10 kW, and 30 kW on weekdays from 8:00 to 18:00."""

    def make(days=364, noise=0.2, heating=0.0):
        rng = np.random.default_rng(0)
        day = np.arange(days)
        temperature = 10 - 10 * np.cos(2 * np.pi * day / 365) + rng.normal(0, 3, days)
        kwh = 10 + rng.normal(0, noise, (days, 24))
        kwh[day % 7 < 5, 8:18] += 20
        kwh += heating * np.maximum(12 - temperature, 0)[:, None] / 24
        return History.of(np.datetime64("2024-01-01") + day, kwh, temperature)

    return make


@pytest.fixture
def boiler():
    """Hand-made gas from 1 January 2024: below 15 °C, 2 kW a degree on weekdays from 6:00 to 18:00."""

    def make(days=364, hours=slice(6, 18), weekdays=5):
        rng = np.random.default_rng(0)
        day = np.arange(days)
        temperature = 11 - 9 * np.cos(2 * np.pi * day / 365) + rng.normal(0, 1.5, days)
        need = 2 * np.maximum(15 - temperature, 0) * (day % 7 < weekdays)
        kwh = np.zeros((days, 24))
        kwh[:, hours] = need[:, None] * rng.normal(1, 0.05, (days, 24))[:, hours]
        return History.of(np.datetime64("2024-01-01") + day, kwh, temperature)

    return make


@pytest.fixture
def appraised():
    """Appraise the last year of some days, in the circumstances given."""

    def run(days, **known):
        return appraise(days[:], Circumstances(**known), days.extent[1])[0]

    return run


@pytest.fixture
def stored():
    """Store a simulated portfolio, and return the dataset."""

    def write(portfolio, name="test"):
        with store.edit(name, "meters", "Simulated") as draft:
            meters.write(draft, portfolio)
        return store.dataset(name)

    return write
