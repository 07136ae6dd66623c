"""One true message for each way in which the system can refuse a file of the workspace."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from core.errors import InputError

FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class DiskFull(InputError):
    def __init__(
        self,
        cause: str = "The workspace's disk is full; nothing was changed",
        remedy: str = "Free some space",
    ) -> None:
        super().__init__(cause, remedy)


@contextmanager
def naming_refusals() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in FULL:
            raise DiskFull from error
        if isinstance(error, PermissionError) or error.errno == errno.EROFS:
            raise refusal_of(Path(error.filename2 or error.filename or "")) from error
        raise


def refusal_of(path: Path) -> InputError:
    """Why a file cannot be read or written, although nothing is wrong with it."""
    place = next(found for found in (path, *path.parents) if os.path.exists(found))  # noqa: PTH110 - never raises
    if os.name == "posix" and (owner := place.stat().st_uid) != os.geteuid():
        with suppress(KeyError):  # a user without a name
            owner = place.owner()  # type: ignore[assignment]
        cause = f"It belongs to the user {owner}, and this user may not use it; nothing was changed"
        remedy = (
            "Run Wattloom as the workspace's owner, or give the whole workspace to this user with chown -R"
        )
        return InputError(cause, remedy, file=str(place))
    if os.access(place, os.W_OK) or not os.access(place, os.R_OK):
        cause = "The system refuses it, or another program holds it; nothing was changed"
        return InputError(cause, "Check its permissions, and try again", file=str(place))
    return InputError("The workspace is read-only; nothing was changed", "Make it writable", file=str(place))
