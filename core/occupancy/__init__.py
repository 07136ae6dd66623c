"""Who is where on a floor, and which lights should be on.

`train` gives a `Model`, which replays a whole day or follows one step by step; `bill` prices its
lights. `analysis` has the cached results of a dataset, `outcome` and `replay` what a policy does
on a day, and `year` what it saves.
"""

from core.occupancy import analysis
from core.occupancy.base import Estimate, Model
from core.occupancy.cost import Bill, bill, with_outages
from core.occupancy.hmm import DEFAULT_ALPHA
from core.occupancy.models import DEFAULT_MODEL, MODELS, train
from core.occupancy.outcomes import COMFORTS, Outcome, belief, fully_counted, outcome, policies, replay
from core.occupancy.yearly import Year, year

__all__ = [
    "COMFORTS",
    "DEFAULT_ALPHA",
    "DEFAULT_MODEL",
    "MODELS",
    "Bill",
    "Estimate",
    "Model",
    "Outcome",
    "Year",
    "analysis",
    "belief",
    "bill",
    "fully_counted",
    "outcome",
    "policies",
    "replay",
    "train",
    "with_outages",
    "year",
]
