"""Choosing the variant or offer that the page is about, so that price, number and stock all come from one."""

from __future__ import annotations

from decimal import Decimal
from urllib.parse import parse_qsl

from extractor.dom.urls import split, without_tracking
from extractor.extractors.product.claims import Claim
from extractor.records.links import page_key


def selected_by_url(variants: list[Claim], url: str) -> Claim | None:
    """The variant that the address picks out from the others, by its parameters or its path."""
    parameters, key = url_parameters(url), page_key(url)
    wanted = {value for name, value in parameters if name not in ("qty", "quantity", "page")}

    def fit(variant: Claim) -> tuple[bool, int, int]:
        own = url_parameters(variant.url) if variant.url else set()
        is_here = variant.url is not None and page_key(variant.url) == key
        return is_here, len(own & parameters), len({one.lower() for one in variant.ids} & wanted)

    fits = [fit(variant) for variant in variants]
    # Each kind of fit counts only where it tells variants apart.
    kinds = (1, 2, 0) if all(variant.url for variant in variants) else (1, 2)
    telling = [place for place in kinds if len({one[place] for one in fits}) > 1]
    if not telling:
        return None
    ranks = [tuple(one[place] for place in telling) for one in fits]
    best = max(ranks)
    return likeliest([variant for variant, rank in zip(variants, ranks, strict=True) if rank == best], None, None)


def likeliest(variants: list[Claim], sku: str | None, price: Decimal | None) -> Claim | None:
    """The one whose number or price the page shows; else the cheapest new one in stock, as a range's low end."""

    currency = next((one.values["currency"] for one in variants if "currency" in one.values), None)

    def rank(variant: Claim) -> tuple[bool | Decimal, ...]:
        values = variant.values
        return (
            price is not None and values.get("price") != price,
            sku is not None and values.get("sku") != sku,
            "price" not in values,
            values.get("currency", currency) != currency,
            "second_hand" in values,
            values.get("availability") == "OutOfStock",
            values.get("price", Decimal(0)),
        )

    return min(variants, key=rank, default=None)


def url_parameters(url: str) -> set[tuple[str, str]]:
    """The parameters of the query and the fragment, in lower case. A fragment that is one word is a value."""
    _, _, _, query, fragment = split(without_tracking(url).lower())
    found = {*parse_qsl(query), *parse_qsl(fragment.rpartition("?")[2])}
    return found | ({("#", fragment)} if fragment and "=" not in fragment else set())
