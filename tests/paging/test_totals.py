import pytest

from extractor.extractors.result import Reading, Record
from extractor.pagination import stated_total
from extractor.pagination.totals import least_total
from extractor.records import read_listing
from tests.paging.pages import GRID, listing, page


def total(above, **options):
    document = listing(above=above, **options)
    records = [Record({}, nodes=[node]) for node in document.root.xpath("//li[@class='card']")]
    return stated_total(document, Reading("listing", records))


@pytest.mark.parametrize(
    "text",
    [
        *("1,200 results", "Showing 1-24 of 1200", "Showing 1–24 of 1,200 products", "<b>1200</b> items found"),
        *(
            "You've viewed 24 of 1200 products",
            "1200 results for “pot 2”",
            "Results: 1200",
            "Items 1 to 24 of 1200 total",
        ),
        *("1.200 Artikel", "Artikel 1 - 24 von 1.200", "1 200 résultats", "Il y a 1200 produits.", "1200 productos"),
        *("Mostrando 1-24 de 1200 resultados", "1200 prodotti", "1200 producten", "Znaleziono 1200 produktów"),
        *(
            "Найдено 1200 товаров",
            "全1,200件",
            "1200件中 1～24件",
            "1～24件 / 全1200件",
            "共 1200 件商品",
            "총 1,200개",
        ),
        *("Page 1 of 50 (1200 items)", "Showing all 1200 results", "Tea (1200 products)", "1200 results, page 1 of 50"),
        *("<span>1200</span><span>results</span>", "1200 products in Tea", "1200 open positions"),
        *("Hemos encontrado 1200 productos", "Je hebt 24 van 1200 artikelen bekeken", "Du har sett 24 av 1200 varor"),
    ],
)
def test_stated_totals(text):
    assert total(f"<p>{text}</p>") == 1200


@pytest.mark.parametrize(
    "above",
    [
        "<p>Page 1 of 50</p>",
        "<p>24 items per page</p>",
        "<p>Showing 24 products</p>",
        "<p>Over 1000 results</p>",
        "<p>1000+ results</p>",
        "<p>1-24 of over 2,000 results</p>",
        "<p>About 1200 results</p>",
        "<p>120 reviews</p>",
        "<p>4 out of 50</p>",
        "<p>3 results</p>",
        "<p>120 products</p><p>80 products</p>",
        '<p class="mini-cart">12 items</p>',
        '<a href="/c/pots">40 products</a>',
        '<ul class="filters"><li>Green <span>40 products</span></li></ul>',
        "<p hidden>120 results</p>",
        "<p>Buy 10 items</p>",
        "<p>10 items available</p><p>1/2/2026</p><p>80 items</p>",
        "<p>レビュー 全120件</p>",
    ],
)
def test_no_total_when_in_doubt(above):
    assert total(above) is None


def test_a_count_inside_a_card_is_not_the_total():
    document = listing()
    card = document.root.xpath("//li[@class='card']")[0]
    card[-1].text = "20 items"
    assert stated_total(document, Reading("listing", [Record({}, nodes=[card])])) is None


@pytest.mark.parametrize(
    ("above", "count"),
    [
        ("<h1>Tea (120)</h1>", 120),
        ("<h1>Tea</h1><p>1,000+ results</p>", 1000),
        ("<h1>Tea (6)</h1>", None),
        ("<h1>First flush (2026)</h1>", None),
        ("<h1>Tea</h1><p>500+ happy customers</p>", None),
    ],
)
def test_a_loose_count_that_is_larger_than_the_page(above, count):
    document = page(above + GRID)
    assert least_total(document, read_listing(document)) == count
