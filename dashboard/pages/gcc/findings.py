"""What the results say, in words."""

import numpy as np

from core.gcc import EUCLIDEAN, Clustering, Panel
from core.gcc.describe import make_up
from core.gcc.results import Stationarity
from core.gcc.stationarity import SIGNIFICANT
from core.gcc.validation import adjusted_rand
from dashboard import theme
from dashboard.components.headline import Headline, Tile
from dashboard.components.view import address

# Kaufman and Rousseeuw's readings of the mean silhouette.
CLEAR, WEAK = 0.5, 0.25
NEARLY_THE_SAME = 0.9


def headline(result: Clustering, asked_lag: int | None) -> Headline:
    tree, best = result.hierarchy.tree, result.hierarchy.best_clusters
    tiles = [
        _series_tile(result),
        _days_tile(result),
        _lag_tile(result, asked_lag),
        Tile(
            "Separation (silhouette)",
            theme.number(result.silhouette, 2),
            f"Highest with {best} clusters",
            address(clusters=best),
        ),
        Tile(
            "Tree's fit (cophenetic)",
            theme.number(tree.cophenetic, 3),
            f"{result.linkage.capitalize()} linkage",
            address(tab="quality"),
        ),
    ]
    return Headline(_finding(result), tiles)


def _finding(result: Clustering) -> str:
    counts = make_up(result.panel.members.places, result.labels)
    present = counts.to_numpy() > 0
    places = theme.count(len(counts), result.noun)
    kind = "clear" if result.silhouette > CLEAR else "loose" if result.silhouette > WEAK else "overlapping"
    measure = (
        "By Euclidean distance"
        if result.lag is EUCLIDEAN
        else f"At a lag of {theme.count(result.lag, 'day')}"
    )
    details = []
    apart = counts.index[~present[:, present.sum(axis=0) > 1].any(axis=1)]
    if len(counts) > 1 and len(apart):
        who = " and ".join(apart) if len(apart) <= 2 else theme.count(len(apart), result.noun)
        details.append(f"{who} {'moves' if len(apart) == 1 else 'each move'} alone")
    if split := int(np.sum(present.sum(axis=1) > 1)):
        details.append(f"{theme.count(split, result.noun)} change{'s' * (split == 1)} cluster during the day")
    else:
        details.append(
            f"the largest cluster holds {theme.percent(result.sizes.max() / result.sizes.sum())} of them"
        )
    subject = f"the series of {places}" if result.panel.members.has_times else places
    return f"{measure}, {subject} form {result.count} {kind} clusters: {', and '.join(details)}."


def _series_tile(result: Clustering) -> Tile:
    panel = result.panel
    notes = [f"{len(panel.left_out):,} left out"] * bool(panel.left_out)
    notes += [f"{theme.count(sum(panel.filled.values()), 'value')} filled"] * bool(panel.filled)
    note = ", ".join(notes) or "All kept, no gaps filled"
    return Tile("Series compared", theme.number(len(panel.members)), note, address(tab="data"))


def _days_tile(result: Clustering) -> Tile:
    first, last = result.panel.dates[[0, -1]].tolist()
    rule = "Fullest window" if result.noun == "building" else "Longest shared span"
    return Tile(rule, theme.count(len(result.panel.dates), "day"), f"{theme.day(first)} to {theme.day(last)}")


def _lag_tile(result: Clustering, asked: int | None) -> Tile:
    panel, label = result.panel, "Delay allowed (lag)"
    if result.lag is EUCLIDEAN:
        return Tile(label, "Same day", "The Euclidean distance has no lag")
    note = f"Suggested: {panel.suggested_lag} (by BIC)"
    if (asked or 0) > panel.max_lag:
        note = f"{asked} is too long: the longest possible is {panel.max_lag}"
    return Tile(label, theme.count(result.lag, "day"), note, address(lag=panel.suggested_lag))


def stability(result: Clustering, agreement: np.ndarray) -> str:
    alike = np.count_nonzero(agreement >= NEARLY_THE_SAME)
    return (
        f"These {result.count} clusters come out nearly the same (agreement of {NEARLY_THE_SAME} or more) "
        f"at {alike} of the {len(agreement)} lags. They differ most at a lag of "
        f"{theme.count(int(agreement.argmin()), 'day')}, where the agreement is "
        f"{theme.number(agreement.min(), 2)}."
    )


def comparison(gcc: Clustering, euclidean: Clustering) -> str:
    agreement = theme.number(adjusted_rand(gcc.labels, euclidean.labels), 2)
    return (
        f"With {gcc.count} clusters each, the two distances agree by {agreement} (adjusted Rand index: 1 is "
        "identical, 0 is chance). Clusters that overlap most share a colour."
    )


def stationarity(panel: Panel, tests: Stationarity) -> str:
    before, after = (np.count_nonzero(p_values < SIGNIFICANT) for p_values in (tests.before, tests.after))
    return (
        f"Of {len(panel.members):,} series, {before:,} test as stationary before differencing and {after:,} "
        f"after. The largest p-value after is {tests.after.max():.2g}."
    )
