"""Not trying again on every page what has just failed."""

from __future__ import annotations

from dataclasses import dataclass, field

_FREE_MISSES = 2
_GROWTH = 4
_MAX_WAIT = 1024
_MAX_KINDS = 200


@dataclass
class Patience:
    """Counts misses for each kind of page. From the second on, ever more pages are passed over between tries."""

    misses: dict[str, int] = field(default_factory=dict)
    _passed_over: dict[str, int] = field(default_factory=dict)

    def is_due(self, kind: str) -> bool:
        """Whether to try on this page. A page that is passed over brings the next try nearer."""
        misses = self.misses.get(kind, 0)
        if misses < _FREE_MISSES:
            return True
        self._passed_over[kind] = self._passed_over.get(kind, 0) + 1
        if self._passed_over[kind] <= min(_GROWTH ** min(misses, 10), _MAX_WAIT):
            return False
        del self._passed_over[kind]
        return True

    def miss(self, kind: str) -> None:
        if kind in self.misses or len(self.misses) < _MAX_KINDS:
            self.misses[kind] = self.misses.get(kind, 0) + 1

    def hit(self, kind: str) -> None:
        self.misses.pop(kind, None)
        self._passed_over.pop(kind, None)
