"""Choosing among candidate sources by how well they reproduce the samples."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Literal

from extractor.rules.conversions import same
from extractor.rules.format import Source
from extractor.rules.html.finding import read_source
from extractor.rules.learning.samples import Sample
from extractor.schemas import FieldSpec

Trust = Literal["exact", "examples", "model"]
"""A built-in reader must be matched to the letter, a user up to case and spacing, and a model in most samples."""

Propose = Callable[[Sample], Iterable[tuple[float, Source]]]

_PROPOSERS = 3
_AMBIGUITY_COST = 3.5


class Outcome(Enum):
    RIGHT = auto()
    WRONG = auto()
    NOTHING = auto()


@dataclass(eq=False)
class _Candidate:
    cost: float
    source: Source
    outcomes: dict[Sample, Outcome] = field(default_factory=dict)
    ambiguous: bool = False
    wider: set[Sample] = field(default_factory=set)
    """The samples in which it finds the right text with more around it: it agrees with them about the place."""

    @property
    def full_cost(self) -> float:
        return self.cost + _AMBIGUITY_COST * self.ambiguous


class Vote:
    """The candidates for one field, proposed by some samples and judged on all."""

    def __init__(self, spec: FieldSpec, samples: Sequence[Sample], trust: Trust, propose: Propose) -> None:
        self._spec = spec
        self._samples = samples
        self._trust = trust
        self._propose = propose
        self._candidates: dict[str, _Candidate] = {}
        self._proposers: set[Sample] = set()

    def alternatives(self, most: int) -> list[Source] | None:
        """Sources that, tried in order, give every sample's value and none where it has none."""
        chosen: list[Source] = []
        unexplained = list(self._samples)
        while wanted := self._with_values(unexplained):
            best = self._widest(wanted, unexplained) if len(chosen) < most else None
            if best is None:
                return None
            chosen.append(best.source)
            unexplained = [sample for sample in unexplained if self._outcome(best, sample) is not Outcome.RIGHT]
        return chosen

    def majority(self) -> list[Source] | None:
        """The source that two samples in three agree with; none at all if that many have no value."""
        wanted = self._with_values(self._samples)
        self._gather(wanted, 12)
        best, votes = None, len(self._samples) - len(wanted)
        for candidate in sorted(self._candidates.values(), key=lambda candidate: candidate.cost):
            agreeing = sum(self._agrees(candidate, sample) for sample in self._samples)
            if agreeing > votes or (best and agreeing == votes and candidate.full_cost < best.full_cost):
                best, votes = candidate, agreeing
        # Many dissenters in a large sample are a variant of the template, not slips.
        if len(self._samples) - votes > min(len(self._samples) // 3, 2 + len(self._samples) // 12):
            return None
        return [best.source] if best else []

    def _agrees(self, candidate: _Candidate, sample: Sample) -> bool:
        expected = Outcome.NOTHING if sample.values[self._spec.name] is None else Outcome.RIGHT
        return self._outcome(candidate, sample) is expected

    def _with_values(self, samples: Sequence[Sample]) -> list[Sample]:
        return [sample for sample in samples if sample.values[self._spec.name] is not None]

    def _gather(self, samples: Sequence[Sample], count: int) -> None:
        for sample in samples[:count]:
            if sample not in self._proposers:
                self._proposers.add(sample)
                for cost, source in self._propose(sample):
                    known = self._candidates.setdefault(repr(source), _Candidate(cost, source))
                    known.cost = min(known.cost, cost)

    def _widest(self, wanted: list[Sample], unexplained: list[Sample]) -> _Candidate | None:
        """The candidate that explains most of `wanted` and is wrong in none of `unexplained`; the cheapest of those."""
        best, widest = None, 0
        for count in (1, _PROPOSERS) if self._trust == "exact" else (_PROPOSERS,):
            self._gather(wanted, count)
            for candidate in sorted(self._candidates.values(), key=lambda candidate: candidate.cost):
                if best and widest == len(wanted) and candidate.cost >= best.full_cost:
                    return best
                width = self._width(candidate, wanted, unexplained, max(widest, 1))
                if width > widest or (best and width == widest and candidate.full_cost < best.full_cost):
                    best, widest = candidate, width
        return best

    def _width(self, candidate: _Candidate, wanted: list[Sample], unexplained: list[Sample], needed: int) -> int:
        possible = len(wanted)
        for sample in wanted:
            outcome = self._outcome(candidate, sample)
            possible -= outcome is not Outcome.RIGHT
            if outcome is Outcome.WRONG or possible < needed:
                return 0
        # One sample of a model's may be a slip, so a source that only it supports must not contradict any other.
        others = self._samples if self._trust == "model" and possible == 1 else unexplained
        wrong = (sample for sample in others if self._outcome(candidate, sample) is Outcome.WRONG)
        return possible if all(one not in unexplained and one in candidate.wider for one in wrong) else 0

    def _outcome(self, candidate: _Candidate, sample: Sample) -> Outcome:
        if sample not in candidate.outcomes:
            found = read_source(candidate.source, self._spec, sample.nodes, sample.document)
            if found.value is None:
                outcome = Outcome.NOTHING
            else:
                right = same(found.value, sample.values[self._spec.name], loosely=self._trust != "exact")
                outcome = Outcome.RIGHT if right else Outcome.WRONG
                wanted = sample.values[self._spec.name]
                if isinstance(wanted, str) and isinstance(found.value, str) and wanted in found.value:
                    candidate.wider.add(sample)
            if found.hit and any(other.text != found.hit.text for other in found.others):
                candidate.ambiguous = True
            candidate.outcomes[sample] = outcome
        return candidate.outcomes[sample]
