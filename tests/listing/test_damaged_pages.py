"""Damaged pages and stray text never raise, and what comes out is valid."""

import random

import pytest

from extractor.dom.document import Document
from extractor.records import find_record_groups, read_listing
from extractor.schemas import Product
from extractor.values.dates import parse_date
from extractor.values.money import machine_amount, parse_amount
from extractor.values.numbers import parse_integer, parse_number
from tests.listing.kit import SITE, catalogue, page
from tests.listing.markups import MARKUPS

SCRAPS = [*"0019.,' -€$¥円万²٣/%(){}<>:★\x1f\n", "kr", "R", "<sup>", "</div>", "<tr>", "<td colspan=0>", "<h1>", "</a>"]


def damaged(text, rng, cuts):
    for _ in range(cuts):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + "".join(rng.choices(SCRAPS, k=rng.randrange(4))) + text[at + rng.choice([0, 0, 1, 30]) :]
    return text


@pytest.mark.parametrize("name", MARKUPS)
def test_damaged_listings(name):
    markup, rng = MARKUPS[name], random.Random(name)
    for seed in range(4):
        html = page(damaged(markup.cards(catalogue(5, seed, markup.whole)), rng, 25), markup.language, markup.css)
        document = Document(html, SITE)
        assert all(Product.model_validate(record.values) for record in read_listing(document).records)
        assert all(record for group in find_record_groups(document) for record in group)


def test_stray_text():
    rng = random.Random(1)
    for _ in range(2000):
        text = damaged(rng.choice(["", "1.234,50 €", "2025-03-04T10:20+01:00", "3万5000円"]), rng, 3)
        assert all(amount is None or amount >= 0 for amount in (parse_amount(text, "de"), machine_amount(text)))
        assert parse_number(text) is not None or parse_integer(text) is None
        assert (found := parse_date(text)) is None or found.year > 0
