"""Results in plain words."""

from core import shapes
from dashboard.components.headline import Headline, Tile
from dashboard.components.view import address
from dashboard.pages.benchmark.view import BenchmarkView
from dashboard.theme import clock, count, number, percent


def headline(view: BenchmarkView) -> Headline:
    clustering = view.clustering
    census = clustering.census
    suggested = view.clusterings.suggested
    setting = view.setting
    followers = int((clustering.buildings["dominant"] != shapes.NONE).sum())
    left_out = (
        f"{census.buildings_left_out:,} more have no full day of hourly readings"
        if census.buildings_left_out
        else ""
    )
    first, last = clustering.period
    covered = (
        f"{first:%b %Y} to {last:%b %Y}; {census.incomplete:,} partial and {census.flat:,} flat set aside"
    )
    tiles = [
        Tile("Buildings", number(census.buildings), left_out or "Each with at least one usable day"),
        Tile("Days compared", number(census.profiles), covered),
        Tile("With a dominant shape", percent(clustering.share_with_dominant), count(followers, "building")),
        _standouts_tile(view.clusterings.standouts),
        Tile(
            "Suggested shapes (k)" if setting == "k" else "Suggested radius",
            f"{suggested:g}",
            "Use it, and see why",
            address(**{setting: f"{suggested:g}"}, tab="validation"),
        ),
    ]
    return Headline(_finding(clustering, view.scope_text), tiles)


def _standouts_tile(found: tuple[shapes.Standout, ...]) -> Tile:
    unlike = sum(standout.kind == "unlike" for standout in found)
    buildings = len({standout.building for standout in found})
    note = f"{unlike:,} unlike their peers, {len(found) - unlike:,} changed"
    if both := len(found) - buildings:
        note += f", {both:,} both"
    return Tile("Buildings that stand out", number(buildings), note, address(tab="standouts"))


def _finding(clustering: shapes.Clustering, scope: str) -> str:
    found = [cluster for cluster in clustering.clusters if cluster.colour != shapes.NONE]
    if not found:
        return "No group of days is alike enough at this radius. Try a larger one."
    commonest = max(found, key=lambda cluster: cluster.share)
    peak = "" if commonest.nearly_flat else f" and its peak at {clock(commonest.peak_hour)}"
    lead = f"“{commonest.name}” is the commonest, with {percent(commonest.share)} of days{peak}"
    kinds = count(len(found), "typical day")
    buildings = clustering.census.buildings
    if buildings == 1:
        return f"This building has {kinds} for {scope}; {lead}."
    if not clustering.share_with_dominant:
        return f"These {buildings:,} buildings share {kinds} for {scope}; {lead}."
    which = f"one of {kinds}" if len(found) > 1 else "one typical day"
    followers = f"{percent(clustering.share_with_dominant)} of {buildings:,} buildings"
    return f"{followers} mostly follow {which} for {scope}; {lead}."


def agreement(comparison: shapes.Comparison) -> str:
    score = comparison.adjusted_rand
    degree = (
        "closely"
        if score >= 0.8
        else "in good part"
        if score >= 0.5
        else "loosely"
        if score >= 0.2
        else "hardly at all"
    )
    basis = ", on a sample of the days" if comparison.sampled else ""
    scale = "on a scale from 0 for chance to 1 for identical (adjusted Rand index)"
    return f"The two agree {degree}{basis}: {number(score, 2)}, {scale}."


def verdict(test: shapes.PeerTest) -> str:
    questions = {"when energy is used": test.daily_shape, "how much is used": test.log_eui}
    return " ".join(
        f"For {question}, "
        + (f"{contest.winner} make the better peers." if contest.winner else "neither is clearly better.")
        for question, contest in questions.items()
        if contest
    )
