"""What numbers can show: that one series repeats another, is the sum of several, or includes them."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from core.arrays import Floats
from core.ingest.meters.channel import Piece
from core.ingest.meters.claims import unit_of
from core.ingest.meters.series import over
from core.times import DAY, local_seconds

_RUNS = 8
_RUN_LENGTH = 250
_MOST_PARTS = 60
_FAULTS = 0.04
_EXACT = 0.002  # the share by which values may differ, if written alike
_SAME_ENERGY = 0.05  # and if one is a register or power


class Sample:
    """Several pieces' use over the same intervals: some runs of those of the coarsest."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        grid = max(pieces, key=lambda piece: (round(np.log(max(piece.step, 1)), 0), len(piece.series))).series
        if len(grid) > _RUNS * _RUN_LENGTH:
            firsts = np.linspace(0, len(grid) - _RUN_LENGTH, _RUNS).astype(int)
            grid = grid[(firsts[:, None] + np.arange(_RUN_LENGTH)).ravel()]
        self.grid = grid
        self.values = {piece: over(piece.series, grid) for piece in pieces}
        self.sizes = {piece: np.nansum(values) for piece, values in self.values.items()}

    def overlap(self, one: Piece, other: Piece) -> bool:
        """Whether both have use at any one time."""
        return bool((self.values[one] * self.values[other] > 0).any())

    def repeats(self, one: Piece, other: Piece) -> bool:
        """Whether they are one energy: as a copy, a register, power, or by longer intervals."""
        first = self.values[one]
        second = self.values[other]
        rounding = max(one.rounding, other.rounding)
        if one.form == other.form and one.step == other.step:
            same_unit = one.claim.unit == other.claim.unit
            return _matches(first, second, 0 if same_unit else rounding, 1e-6)
        if min(one.step, other.step) * 2 <= max(one.step, other.step) and np.isnan(first + second).all():
            return one.origin.key == other.origin.key and bool(one.series.overlaps(other.series).any())
        # A register's stamp closes its interval, and the other's may open or close it.
        pairs = ((first, second), (first[1:], second[:-1]), (first[:-1], second[1:]))
        return any(_matches(*pair, rounding, _SAME_ENERGY) for pair in pairs)

    def is_power_of(self, one: Piece, other: Piece) -> bool:
        """Whether the first, whose heading names no unit, is the other as power, or in Wh for kWh."""
        is_open = one.claim.unit == other.claim.unit and not unit_of(one.label)
        if not is_open or one.step != other.step or not self.is_telling([other]):
            return False
        per_hour = 3600 / max(one.step, 1)
        ratio = self.sizes[one] / (self.sizes[other] or np.nan)
        factors = [
            factor
            for factor in (per_hour, 1000, 1000 * per_hour)
            if factor > 1 and abs(ratio / factor - 1) < 0.05
        ]
        return any(
            _matches(self.values[other], self.values[one] / factor, other.rounding, _EXACT)
            for factor in factors
        )

    def is_daily_mean(self, one: Piece, other: Piece) -> bool:
        """Whether the first is each of the other's bills divided by its days."""
        per_day = self.values[other] * DAY / self.grid.seconds
        return other.step > 2 * DAY and _matches(per_day, self.values[one], one.rounding, _SAME_ENERGY)

    def is_mean_of(self, one: Piece, others: Sequence[Piece]) -> bool:
        if (
            abs(self.sizes[one] * len(others) - sum(map(self.sizes.__getitem__, others)))
            > 0.05 * len(others) * self.sizes[one]
        ):
            return False
        return _matches(
            self.values[one], self._sum(others) / len(others), one.rounding, _EXACT
        ) and self.is_telling(others)

    def adds_up(self, whole: Piece, parts: Sequence[Piece], less: Sequence[Piece] = ()) -> bool:
        total = self._sum(parts) - (np.nan_to_num(self._sum(less)) if less else 0)
        everyone = (whole, *parts, *less)
        rounding = max(piece.rounding for piece in everyone) * len(everyone) ** 0.5
        is_alike = len({piece.form for piece in everyone}) == 1
        # A blank may be a gap in that column, or stand for nothing used.
        complete = total + 0 * np.sum([self.values[piece] for piece in everyone], axis=0)
        offers = [total, complete] if np.isfinite(complete).sum() * 2 > np.isfinite(total).sum() else [total]
        return any(
            _matches(self.values[whole], sums, rounding, _EXACT if is_alike else 5 * _EXACT)
            for sums in offers
        )

    def parts_of(self, whole: Piece, others: Sequence[Piece]) -> list[Piece]:
        """Two or more of the others that add up to it, if any do."""
        smaller = [piece for piece in others if 0 < self.sizes[piece] < self.sizes[whole]]
        if len(smaller) < 2:
            return []
        offers: list[Sequence[Piece]] = [smaller]
        known = np.isfinite(self.values[whole])
        complete = np.isfinite(np.sum([self.values[piece] for piece in (whole, *smaller)], axis=0))
        known = complete if complete.sum() * 2 > known.sum() else known
        if len(smaller) <= 4:
            offers += [some for count in (3, 2) for some in combinations(smaller, count)]
        elif len(smaller) <= _MOST_PARTS and known.sum() > 2 * len(smaller):
            columns = np.nan_to_num(np.column_stack([self.values[piece][known] for piece in smaller]))
            weights = np.linalg.lstsq(columns, self.values[whole][known])[0]
            offers.append([piece for piece, weight in zip(smaller, weights, strict=True) if weight > 0.5])
        parts = next((list(some) for some in offers if len(some) > 1 and self.adds_up(whole, some)), [])
        # With a tiny meter beside it, a twin is as good as a sum.
        is_twin = parts and self.adds_up(whole, [max(parts, key=self.sizes.__getitem__)])
        return [] if is_twin and not whole.claim.is_total else parts

    def is_telling(self, pieces: Sequence[Piece]) -> bool:
        """Whether they vary enough, each in its own way, that a sum or a match is no accident."""
        columns = np.nan_to_num(np.column_stack([self.values[piece] for piece in pieces]))
        is_varied = len(np.unique(columns.sum(axis=1).round(9))) >= 8
        return is_varied and (len(pieces) == 1 or np.linalg.matrix_rank(columns, rtol=0.01) > 1)

    def covers(self, whole: Piece, parts: Sequence[Piece]) -> bool:
        """Whether it is nearly always at least their sum."""
        rest = self.values[whole] * 1.02 + whole.rounding / 2 - self._sum(parts)
        known = rest[np.isfinite(rest)]
        return bool(len(known) and (known >= 0).mean() >= 0.95)

    def includes(self, whole: Piece, parts: Sequence[Piece]) -> bool:
        """Whether it covers them, and their steps show in it one for one."""
        steps = np.diff([self.values[whole], self._sum(parts)])
        own, theirs = steps[:, np.isfinite(steps).all(axis=0)]
        if len(own) < 11 or not theirs.any() or not self.covers(whole, parts):
            return False
        slope = own @ theirs / (theirs @ theirs)
        error = np.std(own - slope * theirs) / (theirs @ theirs) ** 0.5
        return bool(0.7 < slope < 1.5 and slope > 4 * error)

    def _sum(self, pieces: Sequence[Piece]) -> Floats:
        columns = np.array([self.values[piece] for piece in pieces])
        return np.where(np.isnan(columns).all(axis=0), np.nan, np.nansum(columns, axis=0))

    def is_daily_sum(self, coarse: Piece, fine: Piece) -> bool:
        """Whether the first holds, on every row, the sum of the other's day."""
        if (
            fine.step >= DAY
            or self.sizes[coarse] < 5 * self.sizes[fine]
            or np.diff(self.values[coarse][:12]).all()
        ):
            return False
        days = local_seconds(self.grid.start, fine.zone) // DAY
        day = np.unique(days, return_inverse=True)[1]
        sums = np.bincount(day, np.nan_to_num(self.values[fine]))
        is_whole = np.bincount(day, self.grid.seconds * np.isfinite(self.values[fine])) >= DAY - 3600
        return _matches(
            self.values[coarse], np.where(is_whole, sums, np.nan)[day], fine.rounding, _SAME_ENERGY
        )


def _matches(one: Floats, other: Floats, rounding: float, slack: float) -> bool:
    """Equal but for rounding, a share `slack` and a few faults, in blocks that rounding cannot hide."""
    known = np.isfinite(one) & np.isfinite(other)
    one = one[known]
    other = other[known]
    size = np.abs(one).mean() if len(one) else 0
    if not size:
        return False
    block = int(np.clip(np.ceil(10 * rounding / size), 1, max(len(one) // 6, 1)))
    firsts = np.arange(0, len(one), block)
    misfits = np.abs(np.add.reduceat(one - other, firsts))
    sizes = np.add.reduceat(np.abs(one) + np.abs(other), firsts)
    kept = np.argsort(misfits)[: len(firsts) - int(_FAULTS * len(firsts))]
    allowed = slack + min(0.05, rounding / size / block**0.5 / 2)
    # Two steady loads of one size are close too, so the fit must beat that of a constant.
    spread = np.abs(np.add.reduceat(one - one.mean(), firsts))[kept].sum()
    allowed = min(allowed, 1e-6 + 0.6 * spread / max(sizes[kept].sum(), 1e-12))
    return bool(
        sizes[kept].sum() > 0.8 * sizes.sum() and misfits[kept].sum() <= allowed * sizes[kept].sum() / 2
    )


def follows_the_sun(piece: Piece) -> bool | None:
    """Whether it has nothing at night and most around noon. None if its readings cannot show that."""
    series = piece.series[:: len(piece.series) // 3000 * 2 + 1] if piece.step < 600 else piece.series[:9000]
    day, hour = np.divmod(local_seconds(series.start, piece.zone) // 3600, 24)
    night = (hour < 3) | (hour >= 23)
    noon = (hour >= 9) & (hour < 16)
    use = np.abs(series.value)
    if piece.step > 3600 or not (noon.any() and use.any()):
        return None
    peaks_at_noon = use[noon].sum() > 0.5 * use.sum() and len(np.unique(use)) > 3
    if night.any():
        return bool(peaks_at_noon and use[night].mean() < 0.02 * use[noon].mean())
    # An inverter writes only while it is awake, so its days begin and end at next to nothing.
    edges = (np.diff(day, prepend=-1) != 0) | (np.diff(day, append=-1) != 0)
    return bool(peaks_at_noon and use[edges].mean() < 0.15 * use[noon].mean()) or None
