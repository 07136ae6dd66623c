"""A limit on wrong passwords. The counts lie in the workspace, for all server processes."""

import diskcache

from core.runtime.disk_cache import DiskCache
from dashboard.accounts.roster import key_of
from dashboard.server.sessions import digest

THROTTLE_SECONDS = 300

_disk_cache = DiskCache("logins")


def may_try(address: str, name: str) -> bool:
    """Count an attempt before its password is checked, so that simultaneous guesses gain nothing."""

    def count(disk: diskcache.Cache) -> bool:
        allowed = _allowances(address, name)
        with disk.transact(retry=True):
            if any(disk.get(key, 0) >= most for key, most in allowed.items()):
                return False
            for key in allowed:
                disk.add(key, 0, expire=THROTTLE_SECONDS)
                disk.incr(key)
        return True

    return _disk_cache.use(count)


def forgive(address: str, name: str) -> None:
    """The attempt was right, so it does not count."""

    def uncount(disk: diskcache.Cache) -> None:
        with disk.transact(retry=True):
            for key in _allowances(address, name):
                if key in disk:
                    disk.decr(key)

    _disk_cache.use(uncount)


def _allowances(address: str, name: str) -> dict[str, int]:
    """Wrong passwords allowed in `THROTTLE_SECONDS`. One address cannot use up a name's share."""
    name = key_of(name)
    return {digest(address, name): 5, digest(address, ""): 50, digest("", name): 30}
