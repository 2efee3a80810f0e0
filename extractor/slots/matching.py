"""One assignment of slots to the fields of a schema. A field with no clear slot gets none."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

from extractor.slots import NO_SLOT
from extractor.slots.fields import Wanted
from extractor.slots.finder import Slot, prominent
from extractor.slots.kinds import MONEY
from extractor.slots.scoring import Encoder, Scorer, could_fill
from extractor.slots.values import Key

ACCEPT = 0.5
"""Below this score a field stays empty."""
CONFIDENT = 0.85
MARGIN = 0.08
"""A slot that no label names must lead by this much."""
CONFIDENT_MARGIN = 0.15
MAX_CANDIDATES = 6
_LOOSE = 0.7
_FLOOR = 0.12
_BEAM = 40
_OVERLAP_COST = 0.5
_KEPT_BONUS = 1.0


@dataclass(frozen=True, slots=True)
class Candidate:
    slot: Slot
    score: float
    is_named: bool

    def describe(self) -> str:
        return f"{self.slot.describe()}, as {self.slot.examples[0][:40]!r} ({self.score:.2f})"


@dataclass(frozen=True, slots=True)
class Match:
    """A field with the slot that it takes, if any. `others` are the next best that no other field took."""

    wanted: Wanted
    chosen: Candidate | None
    others: list[Candidate]
    spare: Sequence[Candidate] = ()
    """Prominent slots of its type that no field took. Nothing speaks for them, but a model may know better."""

    @property
    def is_in_doubt(self) -> bool:
        """Whether a second opinion could change it."""
        if self.chosen is None:
            return bool(self.others or self.spare)
        lead = self.chosen.score - (self.others[0].score if self.others else 0)
        return self.chosen.score < CONFIDENT or lead < CONFIDENT_MARGIN

    def describe(self) -> str:
        """The slot that it took and the runner-up, for a person."""
        taken, other = (self.chosen.describe(), "runner-up") if self.chosen else (NO_SLOT, "nearest")
        return f"{taken}; {other}: {self.others[0].describe()}" if self.others else taken


def match(
    wanted: Sequence[Wanted],
    slots: Sequence[Slot],
    encoder: Encoder | None = None,
    kept: Mapping[str, set[Key]] | None = None,
) -> list[Match]:
    """`kept` has the keys of the slots that fields took on earlier pages: a column must not change its meaning."""
    scorer = Scorer(wanted, slots, encoder)
    candidates = [_candidates(one, slots, scorer, (kept or {}).get(one.spec.name, set())) for one in wanted]
    chosen = _assign(wanted, candidates)
    used = [one.slot for one in chosen if one]
    unused = [slot for slot in prominent(slots, 4 * MAX_CANDIDATES) if not any(map(slot.equals, used))]
    matches = []
    for one, options, own in zip(wanted, candidates, chosen, strict=True):
        taken = [other.slot for other in chosen if other and other is not own]
        others = [
            option
            for option in options
            if not (own and option.slot.overlaps(own.slot)) and not any(map(option.slot.equals, taken))
        ]
        is_close = own and others and not one.title_weight and own.score - others[0].score < MARGIN
        if own and is_close and (not own.is_named or own.score < _LOOSE or (one.kind is MONEY and not own.slot.label)):
            others, own = [own, *others], None
        own = own and replace(own, slot=_completed(own.slot, slots))
        spare = (Candidate(slot, 0.0, False) for slot in unused if could_fill(one, slot))
        matches.append(Match(one, own, others, [] if own else list(islice(spare, 2 * MAX_CANDIDATES))))
    return matches


def _completed(slot: Slot, slots: Sequence[Slot]) -> Slot:
    """A page of another layout may lack the slot, and have one that agrees with it on the other pages."""
    if slot.coverage == 1 or len(slot.examples) < 3 or not slot.items[0].is_page:
        return slot
    values = dict(slot.values)
    for other in slots:
        shared = [_agree(value.text, slot.values[i].text) for i, value in other.values.items() if i in slot.values]
        if sum(shared) >= max(3, 0.8 * len(shared)):
            values = other.values | values
    return replace(slot, values=dict(sorted(values.items())))


def _agree(text: str, shown: str) -> bool:
    """A page may show a long text cut short."""
    return text == shown or (shown.endswith(("...", "…")) and text.casefold().startswith(shown.rstrip(".…").casefold()))


def _candidates(wanted: Wanted, slots: Sequence[Slot], scorer: Scorer, kept: set[Key]) -> list[Candidate]:
    scored = []
    for slot in slots:
        is_kept = bool(kept) and any(not kept.isdisjoint(place.keys) for place in slot.places)
        if (score := scorer.score(wanted, slot) + _KEPT_BONUS * is_kept) >= _FLOOR:
            scored.append(Candidate(slot, score, is_kept or scorer.name_score(wanted, slot) >= ACCEPT))
    best: list[Candidate] = []
    for candidate in sorted(scored, key=lambda one: -one.score):
        if len(best) < 2 * MAX_CANDIDATES and not any(candidate.slot.equals(other.slot) for other in best):
            best.append(candidate)
    return best


def _assign(wanted: Sequence[Wanted], candidates: Sequence[list[Candidate]]) -> list[Candidate | None]:
    """The best total by beam search. No two fields share a slot, and few should share its words."""

    @cache
    def cost(first: Slot, second: Slot) -> float:
        if first.equals(second):
            return float("inf")
        is_cut_from = first.whole is second or second.whole is first
        return _OVERLAP_COST * (is_cut_from and max(first.title_score, second.title_score) < 0.5)

    beam: list[tuple[float, list[Candidate | None]]] = [(0.0, [])]
    for options in candidates:
        grown = [(total, [*chosen, None]) for total, chosen in beam]
        for total, chosen in beam:
            for option in (one for one in options[:MAX_CANDIDATES] if one.score >= ACCEPT):
                clash = sum(cost(other.slot, option.slot) for other in chosen if other)
                # Squared, so that one sure match is not given up for two weak ones.
                grown.append((total + option.score**2 - ACCEPT**2 + 0.01 - clash, [*chosen, option]))
        beam = sorted(grown, key=lambda entry: -entry[0])[:_BEAM]
    return beam[0][1]
