"""A building's base load, and how much of it lies beyond its peers' norm."""

import numpy as np

from core.buildings.history import History

NATURAL_SCATTER = 0.2  # the most by which well-run buildings' base loads are taken to differ, as a log ratio


def base_load(days: History) -> float:
    """The 10th percentile of hourly load, in kW."""
    return float(np.quantile(days.kwh, 0.1))


def base_load_excess(base_kw: float, mean_kw: float, peer_ratio: float, peer_scatter: float) -> float:
    """kW by which the base load must fall for base / mean to equal the peers' ratio.

    The load above the base stays as it is, so the rule needs no floor area.
    """
    if base_kw <= 0 or peer_ratio >= 1:
        return 0.0
    allowed = peer_ratio / (1 - peer_ratio) * max(mean_kw - base_kw, 0)
    if allowed <= 0:
        return base_kw
    return max(0.0, base_kw - allowed) * _stands_out(np.log(base_kw / allowed), peer_scatter)


def _stands_out(departure: float, peer_scatter: float) -> float:
    """How much of a departure from the norm is waste, from 0 to 1.

    Half of any group lies above its median. Where peers are much alike, that is chance, and a building
    must stand clear of them. Where they differ by more than nature explains, the difference is the waste.
    """
    chance = min(1.5 * peer_scatter, NATURAL_SCATTER)
    return float(np.interp(max(departure, peer_scatter), [chance, 1.5 * chance + 1e-9], [0, 1]))
