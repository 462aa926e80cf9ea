"""How much memory training will take, said before it is taken."""

import ctypes
import sys
from contextlib import suppress
from pathlib import Path

from wenmai import progress
from wenmai.compiled.simd import padded
from wenmai.errors import WenmaiError

GIGABYTE = 1e9
_ALWAYS_FITS = 0.2 * GIGABYTE
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def table_bytes(rows: int, labels: int) -> int:
    return 4 * rows * padded(labels)


def free_bytes() -> int:
    import psutil

    free = psutil.virtual_memory().available
    # Inside a container, the figure above is the host's.
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            free = min(free, int(Path(path).read_text()) - psutil.Process().memory_info().rss)
    return free


def return_freed_memory() -> None:
    """Make glibc give back what reading has freed, which the far larger tables cannot reuse."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def require_memory(
    features: int, labels: int, advice: str, more: int = 0, gigabytes: float | None = None
) -> None:
    """Refuse training if its two feature tables, a few label tables and `more` will not fit."""
    needed = 2 * table_bytes(features, labels) + 8 * table_bytes(labels, labels) + more
    estimate = (
        f"Training {features:,} features × {labels:,} labels "
        f"needs about {needed / GIGABYTE:.3g} GB of memory"
    )
    if gigabytes is not None and needed > gigabytes * GIGABYTE:
        raise WenmaiError(f"{estimate}, and the limit is {gigabytes:g} GB. {advice}")
    if gigabytes is None and needed > _ALWAYS_FITS and needed > (free := free_bytes()):
        raise WenmaiError(f"{estimate}, and {free / GIGABYTE:.3g} GB is free. {advice}")
    if needed > GIGABYTE:
        progress.note(f"{estimate}.")
