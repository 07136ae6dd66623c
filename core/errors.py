"""The one error that bad input raises, and what becomes of any other."""

import logging
import secrets
import traceback

log = logging.getLogger(__name__)


class InputError(Exception):
    """Something the user can put right. The message names the file, the place, the cause and the remedy."""

    def __init__(self, cause: str, remedy: str = "", *, file: str = "", place: str = "") -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy
        self.file = file
        self.place = place

    def __str__(self) -> str:
        where = ", ".join(part for part in (self.file, self.place) if part)
        sentences = " ".join(_sentence(text) for text in (self.cause, self.remedy) if text)
        return f"{where}: {sentences}" if where else sentences


def log_unexpected(error: BaseException) -> str:
    """Log where a fault of ours happened, and return a message with a reference to that entry.

    The error's own text is logged only at debug level, because it may quote the user's data.
    """
    reference = secrets.token_hex(4)
    where = "".join(traceback.format_tb(error.__traceback__))
    log.error("Reference %s: %s\n%s", reference, type(error).__name__, where)
    log.debug("Reference %s in full", reference, exc_info=error)
    return f"Something went wrong on our side. The server's log has it under reference {reference}."


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."
