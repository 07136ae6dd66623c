"""Everything that a workspace holds, read in full, for comparing."""

import hashlib

import orjson

from core import store


def of_table(dataset, table, by_key=False):
    """A digest of the values, whatever the files' bytes."""
    if dataset.shape(table) == "series":
        values = {name: vars(series) for name, series in dataset.iter_series(table)}
    elif dataset.shape(table) == "frame":
        values = dataset.frame(table).to_csv(index=False, lineterminator="\n")
    else:
        values = dataset.document(table)
    return hashlib.sha256(
        orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_SORT_KEYS * by_key)
    ).hexdigest()[:16]


def of_dataset(dataset, by_key=False):
    """With `by_key`, the order of a document's keys does not count."""
    return {table: of_table(dataset, table, by_key) for table in dataset.tables()}


def of_store():
    return {dataset.name: of_dataset(dataset) for dataset in store.datasets()}


def of_files(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
