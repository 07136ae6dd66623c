"""Lagged cross products of many series, a tile of pairs at a time.

A matrix product per shift spends most of its work on the same days again. Cutting the series into
short segments and multiplying their spectra gives the same sums with a seventh of the arithmetic.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.arrays import Floats


class CrossProducts:
    """Sums of x[t + h] y[t] for h = -max_lag..max_lag, between columns of `series`."""

    def __init__(self, series: Floats, max_lag: int) -> None:
        self._series = series
        self._max_lag = max_lag
        self._segment = max(2 * max_lag, 2)
        self._size = self._segment + 2 * max_lag
        self._inverse = _inverse_transform(self._size, 2 * max_lag + 1)
        spectra = self._spectra(series, margin=0)
        self._unshifted = np.concatenate([spectra.real, spectra.imag], axis=1)[:, None]

    def shifted(self, columns: slice) -> Floats:
        """Prepare the x side of a row of tiles."""
        spectra = self._spectra(self._series[:, columns], self._max_lag).transpose(0, 2, 1)
        real = np.concatenate([spectra.real, spectra.imag], axis=2)
        imaginary = np.concatenate([spectra.imag, -spectra.real], axis=2)
        return np.ascontiguousarray(np.stack([real, imaginary], axis=1))

    def tile(self, shifted: Floats, columns: slice) -> Floats:
        """Return the sums as (shifts, x series, y series)."""
        spectrum = shifted @ np.ascontiguousarray(self._unshifted[..., columns])
        sums = self._inverse @ spectrum.reshape(self._inverse.shape[1], -1)
        return sums.reshape(-1, *spectrum.shape[2:])

    def _spectra(self, series: Floats, margin: int) -> np.ndarray:
        """Return (frequencies, segments, series), each segment widened by `margin` days a side."""
        padded = np.pad(series, ((margin, margin + -len(series) % self._segment), (0, 0)))
        segments = sliding_window_view(padded, self._segment + 2 * margin, axis=0)
        return np.fft.rfft(segments[:: self._segment], self._size).transpose(2, 0, 1)


def _inverse_transform(size: int, shifts: int) -> Floats:
    """Return the matrix from interleaved real and imaginary parts to the first `shifts` sums."""
    basis = np.eye(2 * (size // 2 + 1)).view(np.complex128)
    return np.ascontiguousarray(np.fft.irfft(basis, size)[:, :shifts].T)
