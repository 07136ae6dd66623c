"""A small site with a motion sensor in each room, its Home Assistant log, and a picture of its plan."""

import io

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw
from scipy.signal import lfilter

from core import store
from core.demo.occupancy import Office
from core.floor import Floor, storage

ROOMS = ("kitchen", "meeting_room", "open_office", "studio")
BOXES = {  # left, top, right and bottom, in the picture's pixels
    "kitchen": (20, 20, 300, 250),
    "meeting_room": (300, 20, 780, 250),
    "open_office": (20, 250, 500, 480),
    "studio": (500, 250, 780, 480),
}


def stored(floor, days, name="office"):
    with store.edit(name, "occupancy", "Test") as draft:
        storage.save(draft, floor, days)
    return store.dataset(name)


def head_counts(first="2025-03-03", days=14):
    """Each room's true count, by the minute. Nobody comes at weekends."""
    floor = Floor(
        step_seconds=60,
        areas=[
            *({"id": room, "light": True} for room in ROOMS),
            {"id": "hall"},
            {"id": "out", "kind": "outside"},
        ],
        doors=[{"between": ["hall", area]} for area in (*ROOMS, "out")],
    )
    office = Office(floor, people=3, seed=2)
    counts = pd.DataFrame(0.0, pd.date_range(first, periods=days * 1440, freq="min"), ROOMS)
    for date in pd.bdate_range(first, counts.index[-1]):
        day = office.day("")
        counts.loc[date + pd.to_timedelta(day.clock, unit="s")] = day.counts[:, : len(ROOMS)]
    return counts


def motion(counts):
    """A sensor notices whoever comes in, and a seated person in one minute of three. It holds for two."""
    noticed = np.random.default_rng(0).random(counts.shape) > (2 / 3) ** counts
    return pd.DataFrame(
        lfilter([1.0, 1.0], 1, noticed | (counts.diff() > 0), axis=0) > 0, counts.index, ROOMS
    )


def home_assistant_log(counts, zone="Europe/Berlin"):
    """As its History page downloads it: entity after entity, in UTC, starting with each one's state."""
    rows = []
    for room, moving in motion(counts).items():
        changes = moving[moving != moving.shift()]
        times = changes.index + pd.to_timedelta(np.where(changes, 5, 0), unit="s")
        stamps = times.tz_localize(zone).tz_convert("UTC").strftime("%Y-%m-%dT%H:%M:%S.000Z")
        rows += [
            (f"binary_sensor.{room}_motion", "on" if on else "off", at)
            for on, at in zip(changes, stamps, strict=True)
        ]
        rows += [
            (f"sensor.{room}_motion_battery", level, at) for level, at in ((100, stamps[0]), (99, stamps[-1]))
        ]
    return pd.DataFrame(rows, columns=["entity_id", "state", "last_changed"]).to_csv(index=False)


def plan_picture():
    picture = Image.new("RGB", (800, 500), "white")
    for box in BOXES.values():
        ImageDraw.Draw(picture).rectangle(box, outline="black", width=4)
        ImageDraw.Draw(picture).rectangle(
            (box[0] + 30, box[3] - 80, box[0] + 130, box[3] - 30), outline="grey"
        )
    picture.save(content := io.BytesIO(), "PNG")
    return content.getvalue()
