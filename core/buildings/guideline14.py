"""ASHRAE Guideline 14's figures, which contracts ask for. They describe the fit, not a building's drift."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats

CONFIDENCE = 0.9


@dataclass(frozen=True)
class Guideline14:
    """All are shares: of the baseline's mean reading, and for the uncertainty, of the expected energy."""

    cv_rmse: float
    nmbe: float
    uncertainty_share: float


def guideline14(measured: Floats, fitted: Floats, parameters: int, later_readings: float) -> Guideline14:
    """A baseline's CV(RMSE) and NMBE, and the uncertainty of a saving at 90% confidence.

    uncertainty = t x 1.26 x CV(RMSE) x sqrt(n / n' x (1 + 2 / n') / m), for n readings in the baseline and
    m later ones, where n' = n (1 - rho) / (1 + rho) allows for the residuals' autocorrelation rho.
    """
    from scipy.special import stdtrit

    residual = measured - fitted
    count = len(measured)
    freedom = max(count - parameters, 1)
    mean = max(abs(float(measured.mean())), 1e-9)
    squares = float(residual @ residual)
    cv_rmse = np.sqrt(squares / freedom) / mean
    rho = np.clip(residual[1:] @ residual[:-1] / max(squares, 1e-18), 0, 0.99)
    independent = count * (1 - rho) / (1 + rho)
    spread = np.sqrt(count / independent * (1 + 2 / independent) / later_readings)
    uncertainty = stdtrit(freedom, (1 + CONFIDENCE) / 2) * 1.26 * cv_rmse * spread
    return Guideline14(float(cv_rmse), float(residual.sum() / freedom / mean), float(uncertainty))
