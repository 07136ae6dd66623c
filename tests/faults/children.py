"""Running something in a forked child: as another user, on a full disk, or until it is killed."""

import io
import multiprocessing
import os
import resource
import signal
import sys

from tests.conftest import Outcome, exit_code

NOBODY = 65534


def in_child(prepare, work):
    context = multiprocessing.get_context("fork")
    answers = context.SimpleQueue()

    def run():
        try:
            prepare()
            answers.put(work())
        except BaseException as error:
            answers.put(error)

    (child := context.Process(target=run)).start()
    answer = answers.get()
    child.join()
    if isinstance(answer, BaseException):
        raise answer
    return answer


def command(prepare, *arguments):
    def work():
        sys.stdout, sys.stderr = streams = [
            io.TextIOWrapper(io.BytesIO(), write_through=True) for _ in range(2)
        ]
        return Outcome(exit_code(arguments), *(stream.buffer.getvalue().decode() for stream in streams))

    return in_child(prepare, work)


def unprivileged():
    """No permission stops root."""
    os.environ.pop("WATTLOOM_STAND_IN", None)  # which was made for the parent
    if os.geteuid() == 0:
        os.setgid(NOBODY)
        os.setuid(NOBODY)


def on_a_full_disk():
    """Not one byte can be written to any file."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


def killed_at(point, change, watched):
    """Make a change in a child that is killed at the `point`th new line of the `watched` files."""
    if child := os.fork():
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert code in (0, -signal.SIGKILL)
        return bool(code)
    seen = set()

    def trace(frame, event, _):
        if not frame.f_code.co_filename.endswith(watched):
            return None
        # Each file that is published is a step of its own.
        seen.add((frame.f_code, frame.f_lineno, frame.f_locals.get("target")))
        if len(seen) > point:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace

    try:
        sys.settrace(trace)
        change()
        os._exit(0)
    finally:
        os._exit(1)
