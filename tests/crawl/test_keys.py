"""What makes two records one item."""

from decimal import Decimal

from extractor import Product
from extractor.extraction.items import keys_of
from extractor.extractors.result import Record

TEA = {"name": "Sencha", "price": Decimal("4.50")}


def keys(*rows, site="a.example"):
    return keys_of([Record(row) for row in rows], Product, site)


def test_the_same_offer_at_two_shops_is_two_items():
    assert keys(TEA) == keys(TEA | {"price": Decimal("4.5")}) != keys(TEA, site="b.example")


def test_tracking_does_not_tell_items_apart_but_a_variant_or_a_second_offer_does():
    plain, tracked, variant = (TEA | {"url": f"https://a.example/t{rest}"} for rest in ("", "?utm_source=x", "?size=2"))
    assert len(set(keys(plain, tracked))) == 1
    assert len(set(keys(plain, variant, plain | {"price": Decimal(9)}))) == 3
