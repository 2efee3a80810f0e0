"""Every markup reads exactly, on a full page and on a short last page, alone and among distractions."""

import pytest

from extractor.dom.document import Document
from extractor.extractors.product.listed import read_list
from extractor.records import find_record_groups
from tests.listing.kit import SITE, catalogue, page
from tests.listing.markups import MARKUPS

OPTIONAL = {"brand", "description"}


def read(markup, main):
    return read_list(Document(page(main, markup.language, markup.css), SITE + "/goods?page=2"))


def shown(reading, markup):
    skipped = OPTIONAL - set(markup.shows.split())
    return [{key: value for key, value in r.values.items() if key not in skipped} for r in reading.records]


@pytest.mark.parametrize("count", [1, 2, 3, 13])
@pytest.mark.parametrize("name", MARKUPS)
def test_reads_exactly(name, count):
    markup = MARKUPS[name]
    for seed in range(2):
        items = catalogue(max(count, markup.fewest), seed, markup.whole)
        reading = read(markup, markup.cards(items))
        assert shown(reading, markup) == [markup.expected(item) for item in items]
        assert reading.confident or count < 4 or "url" not in markup.shows


@pytest.mark.parametrize("count", [2, 9])
@pytest.mark.parametrize("name", MARKUPS)
def test_leaves_out_strips_of_the_same_cards(name, count):
    markup = MARKUPS[name]
    items, others = catalogue(count, 1, markup.whole), markup.cards(catalogue(12, 2, markup.whole, start=500))
    main = (
        f'<div class="swiper">{others}</div>{markup.cards(items)}<aside>{others}</aside>'
        f"<div><h2>Recently viewed</h2>{others}</div>"
    )
    assert shown(read(markup, main), markup) == [markup.expected(item) for item in items]


@pytest.mark.parametrize("name", MARKUPS)
def test_evidence_points_into_its_own_card(name):
    markup = MARKUPS[name]
    document = Document(page(markup.cards(catalogue(6, 3, markup.whole)), markup.language, markup.css), SITE)
    records = read_list(document).records
    assert len(records) == 6
    for record in records:
        inside = {node for root in record.nodes for node in root.iter()} | {record.nodes[0].getparent()}
        assert record.evidence.keys() == record.values.keys()
        assert all(one.node in inside and one.raw for one in record.evidence.values() if one.source == "page")
    assert find_record_groups(document)[0] == [record.nodes for record in records]


def test_the_last_run_may_have_parts_that_no_other_has():
    markup, items = MARKUPS["run with optional parts"], catalogue(3, 14)
    assert [bool(item.rating and item.regular_price) for item in items] == [False, False, True]
    assert shown(read(markup, markup.cards(items)), markup) == [markup.expected(item) for item in items]
