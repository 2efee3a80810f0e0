import pytest

from extractor.extractors.result import Reading, Record
from extractor.pagination import find_paging
from extractor.pagination.controls import find_lone_button
from tests.paging.pages import GRID, listing, page

FILTERS = "".join(f'<li><label><input type="checkbox"> {name}</label></li>' for name in ("Green", "Black"))
FILTERS = f"<ul>{FILTERS}</ul>"
REVIEWS = "".join(f"<div><b>Reader {n}</b><p>A fine tea that I would gladly drink again.</p></div>" for n in range(4))


def control(document):
    found = find_paging(document).control
    return found and (found.kind, found.node.get("id"))


@pytest.mark.parametrize(
    "label",
    [
        *("Load more", "Show more", "More", "Show 24 more", "View more products", "Load more teas", "Show next 24"),
        *(
            "Mehr laden",
            "Weitere Artikel anzeigen",
            "Voir plus",
            "Afficher plus de résultats",
            "Cargar más",
            "Ver mais",
        ),
        *("Mostra altri", "Meer laden", "Pokaż więcej", "Načíst další", "Visa fler", "Näytä lisää", "Показать ещё"),
        *(
            "もっと見る",
            "さらに読み込む",
            "加载更多",
            "더보기",
            "Load more (86 remaining)",
            "Zobrazit další produkty",
            "Afficher la suite",
        ),
    ],
)
def test_load_more_in_many_languages(label):
    assert control(listing(f'<button id="it">{label}</button>')) == ("more", "it")


@pytest.mark.parametrize(
    "below",
    [
        '<div id="it">Load more</div>',
        '<div class="x"><span id="it">Show more</span></div>',
        '<div id="it"><i class="plus"></i> Show more</div>',
        '<a id="it" href="#">Show more</a>',
        '<a id="it" href="javascript:void(0)">Show more</a>',
        '<input id="it" type="button" value="Load more">',
        '<button id="it" class="js-load-more"><svg></svg></button>',
        '<button id="it" class="load-more">Keep them coming</button>',
        '<shop-button id="it">Load more</shop-button>',
        '<p>You have seen 6 of 120 products</p><button id="it" class="disabled:opacity-50">Show more</button>',
    ],
)
def test_buttons_in_any_markup(below):
    assert control(listing(below)) == ("more", "it")


@pytest.mark.parametrize(
    "below",
    [
        '<button id="it">Next</button>',
        '<button id="it" aria-label="Nächste Seite"><svg></svg></button>',
        '<div><button>‹</button> 2 / 5 <button id="it">›</button><button>»</button></div>',
        '<div><button disabled>‹</button><button id="it">›</button></div>',
        '<div><button>1</button><button class="active">2</button><button id="it">3</button><button>4</button></div>',
        '<div><button disabled>1</button><button id="it">2</button><button>3</button></div>',
        '<ul><li class="on">1</li><li id="it">2</li><li>3</li></ul>',
        '<div><b>1</b> <a id="it" href="javascript:go(2)">2</a> <a href="javascript:go(3)">3</a></div>',
        '<div><button class="a1 zz">1</button><button id="it" class="a1">2</button><button class="a1">3</button></div>',
        '<ul class="pager"><li class="prev disabled"></li><li class="next" id="it"></li></ul>',
    ],
)
def test_next_buttons_and_numbers(below):
    assert control(listing(below)) == ("next", "it")


def test_the_current_number_is_the_one_that_looks_different():
    row = '<button class="a1">1</button><button class="a1 zz">2</button><button id="it" class="a1">3</button>'
    assert control(listing(f"<div>{row}</div>")) == ("next", "it")


@pytest.mark.parametrize(
    "below",
    [
        "<button disabled>Load more</button>",
        '<button aria-disabled="true">Next</button>',
        '<ul><li class="page-item disabled"><a href="#">Next</a></li></ul>',
        '<div style="display:none"><button>Load more</button></div>',
        "<button data-extractor-hidden>Load more</button>",
        '<div><button>1</button><button aria-current="page">2</button></div>',
        '<div><button>1</button><button class="active">2</button><button disabled>Next</button></div>',
        '<div class="load-more">No more products</div>',
        "<button>Show more filters</button><button>More details</button><button>Read more</button>",
        "<button>Subscribe to see more</button><button>Buy more</button>",
        '<button class="load-more">Pay to unlock</button>',
        f"<div>{FILTERS}<button>Show more</button></div>",
        f"<section><h2>Customer reviews</h2>{REVIEWS}<button>Load more</button></section>",
        f"<div><p>{'Our teas come from small gardens in the hills. ' * 3}</p><button>Show more</button></div>",
        "<div><p>All of our teas are picked by hand.</p><button>Show more</button></div>",
        '<div class="swiper"><button aria-label="Next">›</button></div>',
        '<button aria-label="Next slide">›</button>',
        '<form action="/checkout"><button>Next</button></form>',
        '<form><input type="email"><button>Weiter</button></form>',
        '<div role="dialog"><button>Next</button></div>',
    ],
)
def test_what_must_not_be_clicked(below):
    assert control(listing(below)) is None


def test_the_lists_button_is_chosen_over_the_filters():
    side = f'<div>{FILTERS}<button id="filters">Show more</button></div>'
    assert control(page(f'{side}<div>{GRID}<button id="it">Show more</button></div>')) == ("more", "it")
    assert control(page(f'<div>{GRID}<button id="it">Show more</button></div>{side}')) == ("more", "it")
    assert control(page(f"{side}<div>{GRID}</div>")) is None


def test_a_wrapper_named_after_filters_does_not_hide_the_lists_button():
    assert control(page(f'<div class="filtered-results">{GRID}<button id="it">Show more</button></div>')) == (
        "more",
        "it",
    )


def test_a_button_in_every_card_is_the_cards():
    assert control(page(GRID.replace("</li>", "<button>Show more</button></li>"))) is None


def test_an_items_page_has_no_button():
    assert find_paging(listing("<button>Load more</button>"), Reading("detail")).control is None


def test_a_real_link_goes_before_a_button():
    found = find_paging(listing('<a href="?page=2">Load more</a><button>Next</button>'))
    assert found.next_url.endswith("?page=2")
    assert found.control is None


@pytest.mark.parametrize(
    ("below", "is_found"),
    [
        ("<button>Pour me another</button>", True),
        ('<div tabindex="0">Lihat lagi</div>', True),
        ("<button>Pour me another</button><button>Surprise me</button>", False),
        ("<button>Add all to basket</button>", False),
        ('<button class="to-cart"><svg></svg></button>', False),
        ("<form><button>Send</button></form>", False),
        ('<a href="/gifts">Gifts</a>', False),
        ("<h2>Our story</h2><button>Tell me</button>", False),
        ("<button disabled>Pour me another</button>", False),
    ],
)
def test_a_lone_button_with_unknown_words(below, is_found):
    document = listing(below)
    records = [Record({}, nodes=[node]) for node in document.root.xpath("//li[@class='card']")]
    assert (find_lone_button(document, Reading("listing", records)) is not None) == is_found
