"""The model in use lives in the store, so that it outlasts the cache, a restore and an upgrade."""

import hashlib
import json
from contextlib import suppress

from pydantic import TypeAdapter

from core import store
from core.air.grid import Grid
from core.air.labels import Question
from core.air.training import Forecaster, train
from core.store import Dataset

FORMAT = 1  # raise it when a feature or a model changes its meaning, and kept models are trained anew


def kept_forecaster(dataset: Dataset, grid: Grid, question: Question, model: str, search: int) -> Forecaster:
    """The model that was trained on exactly these readings; it is trained now if the store has none."""
    identity = FORMAT, grid.digest(), question.key, float(question.threshold), question.hours, model, search
    name = f"{hashlib.sha256(repr(identity).encode()).hexdigest()[:32]}.json"
    adapter = TypeAdapter(Forecaster)
    if content := store.kept(dataset, name):
        with suppress(ValueError):  # a damaged one is replaced
            return adapter.validate_python(json.loads(content))
    forecaster = train(grid, question, model, search)
    store.keep(dataset, name, json.dumps(adapter.dump_python(forecaster)).encode())
    return forecaster
