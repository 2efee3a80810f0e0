"""Warnings of faults that no single page shows, found by comparing a run with the one before."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from extractor.reports.display import counted, one_line
from extractor.reports.profile import OTHER_SITES, Profile, SiteProfile
from extractor.state.runs import Run

FEWER_ITEMS = 0.6  # of the previous count
EMPTIED = 0.2  # of the previous fill rate
OFF_FACTOR = 50  # a hundredfold, even on the day that the price halves or doubles
MIN_ITEMS = 3  # below this, chance explains a share

# A sale that ends empties it.
_MAY_EMPTY = ("regular_price", "_meta")


def compare_profiles(now: Profile, before: Profile, run: Run) -> list[str]:
    """What looks wrong in `run`, a sentence each, by site. A rerun is not expected to hold every item."""
    jumps = _price_jumps(now, before)
    # Past the limit on sites, which of them are counted by name depends on the order of the crawl.
    is_capped = OTHER_SITES in now.sites or OTHER_SITES in before.sites
    warnings = []
    for name, old in sorted(before.sites.items(), key=lambda pair: -pair[1].items):
        if name == OTHER_SITES or (is_capped and name not in now.sites):
            continue
        new = now.sites.get(name, SiteProfile())
        found = [] if run.rerun_of else list(_fewer_items(new, old))
        if new.items:
            found += [*_emptied_fields(new, old, run.fields), *_all_sold_out(new, old), *_other_currency(new, old)]
            found += _prices_off(new, old, jumps.get(name, []))
        warnings += [f"{one_line(name or 'all sites')}: {text}" for text in found]
    if is_capped and not run.rerun_of and now.items <= FEWER_ITEMS * before.items:
        warnings.insert(0, f"all sites: far fewer items, {now.items:,} against {before.items:,} in the previous run")
    return warnings


def _fewer_items(new: SiteProfile, old: SiteProfile) -> Iterator[str]:
    if not new.items:
        yield f"no items, against {old.items:,} in the previous run"
    elif new.items <= FEWER_ITEMS * old.items and old.items - new.items >= MIN_ITEMS:
        yield f"far fewer items, {new.items:,} against {old.items:,} in the previous run"


def _emptied_fields(new: SiteProfile, old: SiteProfile, fields: Sequence[str]) -> Iterator[str]:
    for name in fields or old.filled:
        was, now = old.fill_rate(name), new.fill_rate(name)
        # How many of today's items would have it at the old rate tells an emptied field from bad luck.
        is_significant = was == 1 or was * new.items >= 2 * MIN_ITEMS
        if name not in _MAY_EMPTY and is_significant and now <= EMPTIED * was:
            state = f"is nearly empty ({now:.0%} of items)" if now else "has gone empty"
            yield f"{one_line(name)} {state}; {was:.0%} of items had it in the previous run"


def _all_sold_out(new: SiteProfile, old: SiteProfile) -> Iterator[str]:
    stated = new.filled["availability"]
    # Many shops label only what is sold out, so the share is of all items.
    if stated >= MIN_ITEMS and new.sold_out >= 0.95 * new.items and old.sold_out <= 0.7 * old.items:
        share = "all" if new.sold_out == new.items else f"{new.sold_out:,} of"
        yield f"{share} {counted(new.items, 'item')} are sold out, against {old.sold_out:,} in the previous run"


def _other_currency(new: SiteProfile, old: SiteProfile) -> Iterator[str]:
    for (now, _), (was, _) in zip(new.currencies.most_common(1), old.currencies.most_common(1), strict=False):
        if now != was and not new.currencies[was]:
            yield f"prices are in {one_line(now)}, and were in {one_line(was)} in the previous run"


def _prices_off(new: SiteProfile, old: SiteProfile, jumps: list[tuple[float, float]]) -> Iterator[str]:
    """Item by item where the items can be matched; else by the site's median, as when a redesign renames them all."""
    now, was = new.typical_price(), old.typical_price()
    if jumps:
        example = f"{jumps[0][0]:,.10g} became {jumps[0][1]:,.10g}"
        yield f"{counted(len(jumps), 'price')} off a hundredfold or so from the previous run ({example})"
    elif now and was and _is_far(was, now) and min(new.magnitudes.total(), old.magnitudes.total()) >= MIN_ITEMS:
        example = f"typically about {float(f'{now:.2g}'):,.10g}, against {float(f'{was:.2g}'):,.10g}"
        yield f"prices are off a hundredfold or so from the previous run ({example})"


def _price_jumps(now: Profile, before: Profile) -> dict[str, list[tuple[float, float]]]:
    jumps: dict[str, list[tuple[float, float]]] = {}
    for key, new in now.prices.items():
        if new and (old := before.prices.get(key)) and _is_far(old[1], new[1]):
            jumps.setdefault(new[0], []).append((old[1], new[1]))
    return jumps


def _is_far(first: float, second: float) -> bool:
    return max(first, second) >= OFF_FACTOR * min(first, second)
