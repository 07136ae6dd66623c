"""An alert: who is told of what, and when. Nothing in it is secret: its address is kept apart."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from core import meters, store
from core.runtime import workspace
from core.store import Dataset

STATE = "store/alerts"
SECRETS = "access/alerts"
TOPICS = {
    "air": "Air warnings, at once",
    "daily": "Changes, daily",
    "weekly": "Changes, weekly",
    "report": "The monthly report",
}


@dataclass(frozen=True)
class Alert:
    id: int
    dataset_id: str
    topic: str  # a key of TOPICS
    service: str  # such as "E-Mail" or "Slack"
    timezone: str
    site: str  # the address at which its readers reach Wattloom
    group: str = ""
    quiet_from: float = 0  # hours of the day; equal ones mean that it is never quiet
    quiet_until: float = 0
    pollutant: str = ""
    threshold: float | None = None

    @property
    def dataset(self) -> Dataset | None:
        """Its dataset, narrowed to its group; None while that is in the bin."""
        found = next((each for each in store.datasets() if each.id == self.dataset_id), None)
        return found and (meters.within(found, group=self.group) if self.group else found)

    @property
    def dataset_name(self) -> str:
        return next(each.name for each in [*store.datasets(), *store.binned()] if each.id == self.dataset_id)

    @property
    def folder(self) -> Path:
        return workspace.home() / STATE / str(self.id)

    @property
    def secrets(self) -> Path:
        return workspace.home() / SECRETS / str(self.id)

    def local(self, now: datetime) -> datetime:
        return now.astimezone(ZoneInfo(self.timezone))

    def is_quiet(self, now: datetime) -> bool:
        clock = self.local(now)
        hour = clock.hour + clock.minute / 60
        return (hour - self.quiet_from) % 24 < (self.quiet_until - self.quiet_from) % 24

    def link(self, page: str, **settings: object) -> str:
        """By the dataset's id, so that it outlasts a rename."""
        query = {"dataset": self.dataset_id, "group": self.group, **settings}
        return f"{self.site}{page}?{urlencode({name: value for name, value in query.items() if value})}"


@dataclass(frozen=True)
class Message:
    title: str
    body: str  # plain text
    expires: float | None = None  # the Unix time after which it is no use to anyone
    attachment: tuple[str, str] | None = None  # a file's name, and its text
