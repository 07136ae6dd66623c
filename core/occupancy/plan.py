"""Where to draw areas, doors and sensors. Areas without a polygon get a schematic, from the doors."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.floor import Floor

BOX = np.array([[-0.38, -0.36], [0.38, -0.36], [0.38, 0.36], [-0.38, 0.36]])
PROBES_ACROSS = 56


@dataclass(frozen=True)
class Plan:
    """Points are (x, y) with y downwards; NaN, or an outline of None, is not drawn.

    Attributes:
        centres: Per area, the point farthest inside it, and `room` is its distance from the walls.
        links: Doors x 2 ends, for doors that join areas drawn apart.
        probes: Points spread over the areas, as (x, y, area). The nearest says where a pointer is.
    """

    outlines: tuple[Floats | None, ...]
    centres: Floats
    room: Floats
    doors: Floats
    links: Floats
    sensors: Floats
    probes: Floats


def draw_plan(floor: Floor) -> Plan:
    outlines = [np.array(area.polygon, float) if area.polygon else None for area in floor.areas]
    missing = [a for a in np.flatnonzero(floor.inside).tolist() if outlines[a] is None]
    sheet = [np.array([[0, 0], [floor.picture.width, floor.picture.height]])] if floor.picture else []
    drawn = np.vstack([outline for outline in (*outlines, *sheet) if outline is not None] or [np.zeros(2)])
    cell = max(np.ptp(drawn, axis=0).max(), 1) / (np.sqrt(len(floor.areas)) + 1)
    for area, spot in zip(missing, _schematic(floor, missing), strict=True):
        outlines[area] = (spot + BOX + [1, 0.5]) * cell + [drawn[:, 0].max(), drawn[:, 1].min()]
    inner = np.array([[np.nan] * 3 if outline is None else _innermost(outline) for outline in outlines])
    centres = inner[:, :2]
    room = inner[:, 2]
    ends = np.array([[floor.index[name] for name in door.between] for door in floor.doors], int).reshape(
        -1, 2
    )
    apart = np.isin(ends[:, 0], missing) | np.isin(ends[:, 1], missing)
    doors = centres[ends].mean(axis=1)
    for i, door in enumerate(floor.doors):
        if door.at and not apart[i]:
            doors[i] = door.at
        elif np.isnan(doors[i, 0]):  # to the outside: on the area's left
            doors[i] = np.nansum(inner[ends[i]], axis=0) @ [[1, 0], [0, 1], [-1, 0]]
    sensors = _sensor_spots(
        floor, inner, dict(zip(map(frozenset, ends.tolist()), doors, strict=True)), missing
    )
    return Plan(
        tuple(outlines), centres, room, doors, centres[ends[apart]], sensors, _probes(outlines, centres)
    )


def _schematic(floor: Floor, areas: list[int]) -> Floats:
    """Cells of a grid, one per area, such that areas few doors apart lie close together."""
    import networkx as nx
    from scipy.optimize import linear_sum_assignment
    from scipy.sparse.csgraph import shortest_path
    from scipy.spatial.distance import cdist

    graph = nx.from_dict_of_lists(dict(enumerate(floor.neighbours))).subgraph(areas)
    if not graph.number_of_edges():
        return np.column_stack(np.divmod(np.arange(len(areas)), np.ceil(np.sqrt(len(areas))))[::-1])
    hops = shortest_path(nx.to_scipy_sparse_array(graph, areas).toarray(), unweighted=True)
    hops = np.minimum(hops, hops[np.isfinite(hops)].max() + 1)
    apart = {a: dict(zip(areas, row, strict=True)) for a, row in zip(areas, hops, strict=True)}
    spots = nx.kamada_kawai_layout(graph, apart)
    wanted = np.array([spots[area] for area in areas])
    side = int(np.ceil(np.sqrt(1.6 * len(areas))))
    wanted = (wanted - wanted.min(axis=0)) / np.ptp(wanted, axis=0).max() * (side - 1)
    grid = np.indices((side, side)).reshape(2, -1).T
    return grid[linear_sum_assignment(cdist(wanted, grid, "sqeuclidean"))[1]].astype(float)


def _innermost(outline: Floats) -> list[float]:
    """x, y and radius of the largest circle that fits in a polygon, the most central of equals."""
    import shapely

    shape = shapely.make_valid(shapely.Polygon(outline)).buffer(0)
    if shape.is_empty:
        return [*outline.mean(axis=0), 0.0]
    circle = shapely.maximum_inscribed_circle(shape)
    middle = shape.centroid
    central = shape.contains(middle) and shape.boundary.distance(middle) > 0.85 * circle.length
    return [*(middle if central else circle).coords[0], circle.length]


def _probes(outlines: list[Floats | None], centres: Floats) -> Floats:
    """Each area's centre, and the points of a grid that lie inside it."""
    import shapely

    drawn = {area: outline for area, outline in enumerate(outlines) if outline is not None}
    corners = np.vstack([*drawn.values()] or [np.zeros(2)])
    across = np.linspace(corners.min(axis=0), corners.max(axis=0), PROBES_ACROSS)
    grid = np.reshape(np.meshgrid(*across.T), (2, -1)).T
    probes = [np.empty((0, 3))]
    for area, outline in drawn.items():
        inside = np.vstack([centres[area], grid[shapely.contains_xy(shapely.Polygon(outline), grid)]])
        probes.append(np.column_stack([inside, np.full(len(inside), area)]))
    return np.vstack(probes)


def _sensor_spots(
    floor: Floor, inner: Floats, doors: dict[frozenset[int], Floats], missing: list[int]
) -> Floats:
    """Where the file says, or else in a row above the middle of the area."""
    spots = np.full((len(floor.sensors), 2), np.nan)
    placed = np.zeros(len(floor.areas))
    for i, sensor in enumerate(floor.sensors):
        areas = floor.watched_by(sensor)
        if sensor.at and areas and not set(areas) & set(missing):
            spots[i] = sensor.at
        elif len(areas) == 2:
            spots[i] = doors[frozenset(areas)]
        elif areas:
            x, y, radius = inner[areas[0]]
            spots[i] = x + radius * (placed[areas[0]] % 5 * 0.35 - 0.7), y - radius * 0.7
            placed[areas[0]] += 1
    return spots
