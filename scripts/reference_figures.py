"""Compute data/reference/buildings.json from Building Data Genome 1.

wattloom fetch genome
python -m scripts.reference_figures genome
"""

import json
import sys
from dataclasses import asdict

import numpy as np

from core import store
from core.buildings import peers
from core.buildings.survey import unaided
from core.buildings.uses import PATTERNS

CREDIT = (
    "Computed from the Building Data Genome Project (Clayton Miller and Forrest Meggers, 2017), "
    "https://github.com/buds-lab/the-building-data-genome-project, MIT licence."
)


def reference_figures(dataset):
    """The norms of each use type, and of all together, from the buildings whose data raises no doubt."""
    sound = [
        (each.site, each.year)
        for each in unaided(dataset)
        if each.site.use in PATTERNS and not each.flags and peers.can_be_peer(each.site, each.year)
    ]
    groups = {use: [(site, year) for site, year in sound if site.use == use] for use in PATTERNS}
    return {use: _figures(use, members) for use, members in (groups | {peers.ALL_USES: sound}).items()}


def _figures(use, members):
    norms = asdict(peers.summarise(use, members))
    return {name: np.round(norms[name], 3).tolist() for name in norms if name not in ("use", "reference")}


if __name__ == "__main__":
    uses = reference_figures(store.dataset(sys.argv[1]))
    lines = ",\n".join(f"{json.dumps(use)}: {json.dumps(figures)}" for use, figures in uses.items())
    text = f'{{"credit": {json.dumps(CREDIT)}, "uses": {{\n{lines}\n}}}}\n'
    peers.REFERENCE_FILE.write_text(text, encoding="utf-8")
