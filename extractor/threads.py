"""Work on a large page runs in a thread, so that downloads go on meanwhile."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

LARGE_PAGE = 600_000
"""Characters. Python code in a thread takes turns with the loop, which slows both: it is for long stalls only."""


async def off_the_loop(size: int, work: Callable[[], T]) -> T:
    return await asyncio.to_thread(work) if size > LARGE_PAGE else work()
