"""What the benchmarks share: a scratch workspace, timers, and one way to print a ratio."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

SHARED_DATA = Path(os.environ.get("WATTLOOM_SHARED", Path(__file__).parents[2] / "shared")) / "data"


@contextmanager
def scratch_workspace() -> Iterator[Path]:
    """An empty workspace for this process and its children, so that every run starts cold."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["WATTLOOM_HOME"] = folder
        yield Path(folder)


def seconds(work: Callable[[], Any], repeats: int = 1) -> float:
    """The median time on the wall clock."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def in_fresh_process(work: Callable[..., Any], *args: Any) -> tuple[float, float]:
    """The seconds that a module-level function takes, and its process's peak memory in GB (Linux only)."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measured, work, *args).result()


def wattloom(*arguments: object) -> float:
    """The seconds that a command takes, from start to finish."""
    command = [str(Path(sys.executable).with_name("wattloom")), *map(str, arguments)]
    return seconds(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))


def import_public_buildings() -> float:
    """The two commands that make the dataset "public", of 707 buildings."""
    folder = SHARED_DATA / "buildings"
    name = ("--name", "public")
    genome = folder / "bdg1_hourly_507.zip", "--buildings", folder / "bdg1_buildings.csv", "--unit", "kWh"
    london = folder / "lcl_halfhourly_200.zip", "--buildings", folder / "lcl_buildings.csv", "--clock", "UTC"
    return sum(wattloom("import", "meters", *files, *name) for files in (genome, london))


def speedup(what: str, ours: float, peer: str, theirs: float, at_least: float) -> None:
    ratio = theirs / ours
    _row(
        what,
        f"{ours:.3g} s, {ratio:,.1f}× faster than {peer} ({theirs:.3g} s)",
        f"{at_least:g}×",
        ratio >= at_least,
    )


def limit(what: str, measured: float, unit: str, at_most: float) -> None:
    _row(what, f"{measured:.3g} {unit}", f"{at_most:g} {unit}", measured <= at_most)


def _row(what: str, measured: str, target: str, met: bool) -> None:
    print(f"| {what} | {measured} | {target} | {'met' if met else 'MISSED'} |", flush=True)


def _measured(work: Callable[..., Any], *args: Any) -> tuple[float, float]:
    taken = seconds(lambda: work(*args))
    # Not getrusage, whose peak is inherited from the parent.
    peak = next(
        line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM")
    )
    return taken, int(peak.split()[1]) * 1024 / 1e9
