"""Choosing among candidates by a weighted sum of named features. Pure.

weights.json has, for each choice, the weights that were `set` by hand, and those `fitted` from them by
scripts/fit-weights.py where fitting did better on sites that it had not seen.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, Generic, TypeVar

T = TypeVar("T")
Features = Mapping[str, float]
NOTHING = "no candidate"
"""The weight of this name is the score that a candidate must reach."""


@dataclass(frozen=True, slots=True)
class Scored(Generic[T]):
    candidate: T
    score: float
    features: Features


class Scorer:
    """The weights of one choice. Of two different values less than `margin` apart, neither is clearly best."""

    def __init__(self, name: str, margin: float = 0.0) -> None:
        self.name, self.margin = name, margin

    @cached_property
    def weights(self) -> Features:
        choice = stored_weights()[self.name]
        return dict(choice.get("fitted") or choice["set"])

    def score(self, features: Features) -> float:
        weights = self.weights
        return sum(weights[name] * value for name, value in features.items() if value)

    def rank(self, candidates: Iterable[tuple[T, Features]], slack: float = 0.0) -> list[Scored[T]]:
        """The candidates that score enough, or within `slack` of that: best first, and of equals the earlier."""
        least = self.weights.get(NOTHING, float("-inf")) - slack
        scored = (Scored(candidate, self.score(features), features) for candidate, features in candidates)
        return sorted((one for one in scored if one.score >= least), key=lambda one: -one.score)

    def is_clear(self, ranked: list[Scored[T]], value_of: Callable[[T], object]) -> bool:
        """Whether there is a best candidate, and none of another value comes near it."""
        rivals = (one for one in ranked[1:] if one.score > ranked[0].score - self.margin)
        return bool(ranked) and all(value_of(one.candidate) == value_of(ranked[0].candidate) for one in rivals)


@cache
def stored_weights() -> dict[str, Any]:
    return dict(json.loads(files(__name__).joinpath("weights.json").read_text("utf-8"))["choices"])
