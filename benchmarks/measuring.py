"""Wall time, CPU time and memory of a command with all of its child processes."""

from __future__ import annotations

import resource
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

_LONGEST_SECONDS = 3600


class BenchmarkError(Exception):
    """A run that cannot be counted."""


@dataclass(slots=True)
class Measure:
    seconds: float = 0
    cpu: float = 0
    memory: list[int] = field(default_factory=list)
    """Bytes, at even steps. Pages that processes share are counted once (PSS), where the system can tell."""
    figures: dict[str, float] = field(default_factory=dict)

    @property
    def peak(self) -> int:
        return max(self.memory, default=0)


class _Tree:
    def __init__(self, pid: int) -> None:
        self._root = psutil.Process(pid)
        self.cpu: dict[psutil.Process, float] = {}

    def members(self) -> list[psutil.Process]:
        try:
            return [self._root, *self._root.children(recursive=True)]
        except psutil.NoSuchProcess:
            return []

    def sample(self) -> int:
        total = 0
        for process in self.members():
            with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
                self.cpu[process] = sum(process.cpu_times()[:2])
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.rss)
        return total

    def kill(self) -> None:
        for process in {*self.members(), *self.cpu}:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def _reaped_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: list[str], folder: Path, environment: dict[str, str], step: float) -> Measure:
    """Run it in `folder`, with a sample every `step` seconds. Its output goes to log.txt there."""
    result, ended = Measure(), threading.Event()

    def watch() -> None:
        while not ended.wait(step):
            result.memory += filter(None, [tree.sample()])
            if time.perf_counter() - began > _LONGEST_SECONDS:
                tree.kill()

    with (folder / "log.txt").open("wb") as log:
        cpu, began = _reaped_cpu(), time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
    tree, watcher = _Tree(process.pid), threading.Thread(target=watch)
    watcher.start()
    try:
        status = process.wait()
        result.seconds = time.perf_counter() - began
    finally:
        ended.set()
        watcher.join()
        tree.kill()
    # The system's count is exact, but misses a process that nobody waited for; the samples miss only the last moment.
    result.cpu = max(_reaped_cpu() - cpu, sum(tree.cpu.values()))
    if status:
        raise BenchmarkError(f"exit status {status}:\n{(folder / 'log.txt').read_text(errors='replace')[-1500:]}")
    return result
