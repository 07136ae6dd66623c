"""Compute data/reference/buildings.json from Building Data Genome 1.

wattloom fetch genome
python -m scripts.reference_figures genome
"""

import json
import sys
from dataclasses import asdict

import numpy as np

from core import store
from core.buildings import flags, peers
from core.buildings.survey import member, survey
from core.buildings.uses import PATTERNS

CREDIT = (
    "Computed from the Building Data Genome Project (Clayton Miller and Forrest Meggers, 2017), "
    "https://github.com/buds-lab/the-building-data-genome-project, MIT licence."
)


def reference_figures(dataset):
    """The norms of each use type, and of all together, from the buildings whose data raises no doubt."""
    of_peers = {flags.STOPPED, flags.AREA, flags.UNIT}  # the buildings were metered in different years
    sound = [
        (each.site.use, member(each.site, each.own))
        for each in survey(dataset).buildings.values()
        if each.site.use in PATTERNS and each.hourly and {flag.name for flag in each.flags} <= of_peers
    ]
    groups = {use: [each for own_use, each in sound if own_use == use] for use in PATTERNS}
    groups[peers.ALL_USES] = [each for _, each in sound]
    return {use: _figures(use, members) for use, members in groups.items()}


def _figures(use, members):
    norms = asdict(peers.summarise(use, members))
    return {name: np.round(norms[name], 3).tolist() for name in norms if name not in ("use", "reference")}


if __name__ == "__main__":
    uses = reference_figures(store.dataset(sys.argv[1]))
    lines = ",\n".join(f"{json.dumps(use)}: {json.dumps(figures)}" for use, figures in uses.items())
    text = f'{{"credit": {json.dumps(CREDIT)}, "uses": {{\n{lines}\n}}}}\n'
    peers.REFERENCE_FILE.write_text(text, encoding="utf-8")
