"""Exponential backoff, counted in pages, for work that keeps failing."""

from __future__ import annotations

from dataclasses import dataclass, field

_MISSES_BEFORE_BACKOFF = 2
_GROWTH = 4
_MAX_WAIT = 1024
_MAX_KINDS = 200


@dataclass
class Backoff:
    """Counts misses for each kind of page. From the second on, ever more pages are skipped between tries."""

    misses: dict[str, int] = field(default_factory=dict)
    _skipped: dict[str, int] = field(default_factory=dict)

    def is_due(self, kind: str) -> bool:
        """Whether to try on this page. A page that is skipped brings the next try nearer."""
        misses = self.misses.get(kind, 0)
        if misses < _MISSES_BEFORE_BACKOFF:
            return True
        self._skipped[kind] = self._skipped.get(kind, 0) + 1
        if self._skipped[kind] <= min(_GROWTH ** min(misses, 10), _MAX_WAIT):
            return False
        del self._skipped[kind]
        return True

    def miss(self, kind: str) -> None:
        if kind in self.misses or len(self.misses) < _MAX_KINDS:
            self.misses[kind] = self.misses.get(kind, 0) + 1

    def hit(self, kind: str) -> None:
        self.misses.pop(kind, None)
        self._skipped.pop(kind, None)
