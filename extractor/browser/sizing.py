"""How many contexts this machine, or this container, can carry."""

from __future__ import annotations

import math
import os
from pathlib import Path

MOST_CONTEXTS = 8
BASE_BYTES = 600 * 2**20
CONTEXT_BYTES = 300 * 2**20


def default_contexts() -> int:
    import psutil

    return contexts_for(usable_cores(), min(psutil.virtual_memory().available, _own_limits()[1]))


def usable_cores() -> float:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _own_limits()[0])


def _own_limits() -> tuple[float, float]:
    return cgroup_limits(Path("/sys/fs/cgroup"), Path("/proc/self/cgroup"))


def contexts_for(cores: float, memory: float) -> int:
    return max(1, min(math.ceil(cores), MOST_CONTEXTS, int((memory - BASE_BYTES) // CONTEXT_BYTES)))


def cgroup_limits(root: Path, membership: Path) -> tuple[float, float]:
    """Cores and bytes, in version 1 or 2: the tightest of this process's group and those above it."""
    own = [line.split(":", 2)[-1].strip("/") for line in _words(membership)]
    groups = {group for name in ["", *own] for group in (Path(name), *Path(name).parents)}
    cores, memory = [math.inf], [math.inf]
    for group in groups:
        version_1 = _words(root / "cpu" / group / "cpu.cfs_quota_us") + _words(
            root / "cpu" / group / "cpu.cfs_period_us"
        )
        for quota in (_words(root / group / "cpu.max"), version_1):
            if len(quota) == 2 and quota[0].isdigit():
                cores.append(int(quota[0]) / int(quota[1]))
        limits = _words(root / group / "memory.max") + _words(root / "memory" / group / "memory.limit_in_bytes")
        memory += [int(limit) for limit in limits if limit.isdigit()]
    return min(cores), min(memory)


def _words(path: Path) -> list[str]:
    try:
        return path.read_text().split()
    except OSError:
        return []
