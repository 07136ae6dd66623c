"""The count filter's inner loop, compiled.

Each area holds a joint distribution of (settled people, recent arrivals). A step lets people
leave (`predict`), reconciles what leaves one area with what enters the next and with the
readings by belief propagation (`doors`), and forms the new beliefs (`update`). On a floor without
loops one step is exact, up to tails below `TAIL`; between steps the areas are taken as
independent (Boyen and Koller 1998).

Tables are allocated at full size and used up to a size that follows the crowd, so a quiet
corridor costs a few multiplications. numba's cache watches only a function's own file: after
editing one module here, delete `__pycache__`.
"""

from typing import Any

import numpy as np
from numba import njit

from core.occupancy.state import FLOW

TAIL = 1e-4
FACTORIAL = np.cumprod(np.maximum(np.arange(FLOW, dtype=np.float64), 1.0))
# Passing and reference-counting so many arrays would take most of the time; nothing here allocates.
_LEAN: dict[str, Any] = {"forceinline": True, "_nrt": False}
compiled = njit(cache=True, fastmath=True, error_model="numpy", nogil=True, **_LEAN)
