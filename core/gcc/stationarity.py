"""Whether differencing has made the series stationary."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.gcc.autoregression import dickey_fuller_orders
from core.gcc.transform import zscores
from core.runtime.progress import progress

CORRELOGRAM_LAGS = 100
SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Correlogram:
    """One series' autocorrelations from lag 0, and the 95% band of white noise."""

    acf: Floats
    pacf: Floats
    band: float


def correlogram(series: Floats) -> Correlogram:
    """Return the ACF and PACF to 100 days, or as far as the series allows.

    series: consecutive days without gaps, in any unit. By statsmodels, the PACF by Levinson and Durbin.
    """
    from statsmodels.tsa.stattools import acf, pacf

    lags = min(CORRELOGRAM_LAGS, len(series) // 2 - 1)
    return Correlogram(
        acf(series, nlags=lags), pacf(series, nlags=lags, method="ldb"), 1.96 / np.sqrt(len(series))
    )


def dickey_fuller(series: Floats) -> Floats:
    """Return `adfuller`'s p-value for each column; a small one rejects a unit root.

    Its search for the number of lags is nearly all of its cost, so that is done in one batch.
    """
    from statsmodels.tsa.stattools import adfuller

    scores = zscores(series)
    p_values = np.empty(scores.shape[1])
    for column, order in enumerate(dickey_fuller_orders(scores)):
        progress("Testing each series for stationarity", column / len(p_values))
        test = adfuller(scores[:, column], maxlag=int(order), autolag=None, result_object=True)
        p_values[column] = test.pvalue
    return p_values
