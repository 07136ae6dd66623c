"""What the results say, in words."""

import numpy as np

from core.gcc import EUCLIDEAN, Clustering, Panel
from core.gcc.describe import make_up
from core.gcc.results import Stationarity
from core.gcc.shared import FEWEST_FOR_SHARED
from core.gcc.stationarity import SIGNIFICANT
from core.gcc.validation import adjusted_rand
from dashboard import theme
from dashboard.components.headline import Headline, Tile
from dashboard.components.view import address
from dashboard.pages.gcc.remarks import listed
from dashboard.pages.gcc.view import GccView

# Kaufman and Rousseeuw's readings of the mean silhouette.
CLEAR = 0.5
WEAK = 0.25
NEARLY_THE_SAME = 0.9


def headline(view: GccView) -> Headline:
    result = view.clustering
    tiles = [_series_tile(result), _days_tile(result), _lag_tile(result, view.lag)]
    if result.grouping:
        return Headline(_groups_finding(view), [*tiles, _groups_tile(view), _taken_out_tile(result)])
    best = result.hierarchy.best_clusters
    separation = theme.number(result.silhouette, 2)
    fit = theme.number(result.hierarchy.tree.cophenetic, 3)
    tiles += [
        Tile("Separation (silhouette)", separation, f"Highest with {best} clusters", address(clusters=best)),
        _groups_tile(view)
        if result.selection.method == "own"
        else Tile(
            "Tree's fit (cophenetic)", fit, f"{result.linkage.capitalize()} linkage", address(tab="quality")
        ),
    ]
    return Headline(_finding(result, _covering(view)), tiles)


def _covering(view: GccView) -> str:
    return f" ({view.scope_text})" if view.data.kind == "meters" else ""


def _groups_finding(view: GccView) -> str:
    result = view.clustering
    assert result.grouping
    groups = result.grouping.groups
    everyone = theme.count(len(result.labels), result.unit) + _covering(view)
    if not groups:
        but = ", apart from meters that copy each other" * bool(result.grouping.copies)
        return f"No two of these {everyone} are closer than chance{but}."
    closest = result.panel.members.titles[groups[0].columns].tolist()
    who = listed(closest if len(closest) <= 3 else [*closest[:2], f"{len(closest) - 2} more"])
    grouped = sum(len(group.columns) for group in groups)
    alone = int(np.sum(result.labels == result.alone))
    rest = f"; {alone:,} move{'s' * (alone == 1)} alone" * bool(alone)
    if copies := len(result.labels) - grouped - alone:
        rest += f"{', and' if alone else ';'} {copies:,} are copies"
    return (
        f"{grouped:,} of {everyone} move together in {theme.count(len(groups), 'group')}"
        f"{', most closely' if len(groups) > 1 else ':'} {who}{rest}."
    )


def _groups_tile(view: GccView) -> Tile:
    count = theme.number(len(view.clustering.groups))
    if not view.shows_groups:
        return Tile(
            "Groups beyond chance", count, "Show them instead", view.address_with(clusters=None, focus=None)
        )
    copies = view.panel.copies
    note = f"Also {theme.count(len(copies), 'set')} of copies" if copies else "No meter copies another"
    return Tile("Groups beyond chance", count, note)


def _taken_out_tile(result: Clustering) -> Tile:
    """It names only what there was the data to take out."""
    count = len(result.labels)
    with_weather = result.panel.with_weather
    shared = count >= FEWEST_FOR_SHARED
    parts = ["routine", *["weather"] * bool(with_weather), *["shared swings"] * shared]
    notes = [", ".join(parts).capitalize()]
    if with_weather < count:
        notes.append(f"No weather for {count - with_weather:,}" if with_weather else "No weather known")
    return Tile("Taken out first", theme.count(len(parts), "influence"), ". ".join(notes))


def _finding(result: Clustering, covering: str) -> str:
    members = result.panel.members
    counts = make_up(members.places if members.has_times else members.titles, result.labels)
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
    return f"{measure}, {subject}{covering} form {result.count} {kind} clusters: {', and '.join(details)}."


def _series_tile(result: Clustering) -> Tile:
    panel = result.panel
    notes = [f"{len(panel.left_out):,} left out"] * bool(panel.left_out)
    notes += [f"{theme.count(sum(panel.filled.values()), 'value')} filled"] * bool(panel.filled)
    note = ", ".join(notes) or "All kept, no gaps filled"
    return Tile("Series compared", theme.number(len(panel.members)), note, address(tab="data"))


def _days_tile(result: Clustering) -> Tile:
    first, last = result.panel.dates[[0, -1]].tolist()
    days = len(result.panel.dates)
    found = result.panel.shortfall
    shown = f"{days:,} of {found.days:,}" if found.dropped else theme.number(days)
    return Tile("Days compared", shown, f"{theme.day(first)} to {theme.day(last)}", address(tab="data"))


def _lag_tile(result: Clustering, asked: int | None) -> Tile:
    panel = result.panel
    label = "Delay allowed (lag)"
    if result.lag is EUCLIDEAN:
        return Tile(label, "Same day", "The Euclidean distance has no lag")
    note = f"Suggested: {panel.suggested_lag}" + " (by BIC)" * (result.selection.method == "thesis")
    if (asked or 0) > panel.max_lag:
        note = f"{asked} is too long: the longest possible is {panel.max_lag}"
    return Tile(label, theme.count(result.lag, "day"), note, address(lag=panel.suggested_lag))


def stability(result: Clustering, agreement: np.ndarray) -> str:
    these = f"These {'groups' if result.grouping else 'clusters'}"
    if np.allclose(agreement, 1):
        return f"{these} come out the same at every lag."
    alike = np.count_nonzero(agreement >= NEARLY_THE_SAME)
    return (
        f"{these} come out nearly the same "
        f"(agreement of {NEARLY_THE_SAME} or more) "
        f"at {alike} of the {len(agreement)} lags. They differ most at a lag of "
        f"{theme.count(int(agreement.argmin()), 'day')}, where the agreement is "
        f"{theme.number(agreement.min(), 2)}."
    )


def comparison(gcc: Clustering, euclidean: Clustering) -> str:
    agreement = theme.number(adjusted_rand(gcc.partition, euclidean.partition), 2)
    scale = "(adjusted Rand index: 1 is identical, 0 is chance)"
    if gcc.grouping:
        return f"The groups found by the two distances agree by {agreement} {scale}."
    return (
        f"With {gcc.count} clusters each, the two distances agree by {agreement} {scale}. "
        "Clusters that overlap most share a colour."
    )


def stationarity(panel: Panel, tests: Stationarity) -> str:
    before, after = (np.count_nonzero(p_values < SIGNIFICANT) for p_values in (tests.before, tests.after))
    count = len(panel.members)
    verdict = (
        f"All {count:,} series are steady enough to compare"
        if after == count
        else f"{count - after:,} of {count:,} series still drift, and may look closer to others than they are"
    )
    return (
        f"{verdict}. A steady (stationary) series keeps returning to its usual level. As metered, "
        f"{count - before:,} drifted with the seasons or a trend, which can make strangers look related."
    )
