"""What real themes put in and around their cards, beside the name and the price."""

from decimal import Decimal

import pytest

from extractor import read_page
from extractor.dom.document import Document
from extractor.extractors.product.listed import read_list
from tests.listing.kit import SITE, page

NAMES = ["Blue Glazed Jug", "Oak Bread Board", "Linen Tea Towel", "Copper Milk Pan", "Slate Cheese Plate"]
PRICES = [Decimal(price) for price in ("41.50", "62.50", "33.50", "84.50", "55.50")]
PLAIN = "{image}<h3>{link}</h3><p>{price}</p>"
SORT = "<label>Sort by</label><select><option>Newest</option></select>"


def cards(inside=PLAIN, wrapper='<div class="tile">{}</div>'):
    """A card for each name. `inside` may be a list, whose templates take turns."""
    templates = [inside] if isinstance(inside, str) else inside
    made = []
    for place, (name, price) in enumerate(zip(NAMES, PRICES, strict=True)):
        path = "/goods/" + name.lower().replace(" ", "-")
        parts = {
            "image": f'<a href="{path}"><img src="/{place}.jpg" alt="{name}"></a>',
            "link": f'<a href="{path}">{name}</a>',
            "price": f"${price}",
            "more": f"${price + 7}",
            "less": f"${price - 9}",
            "first": name.partition(" ")[0],
            "rest": name.partition(" ")[2],
        }
        card = templates[place % len(templates)].format(name=name, path=path, n=place + 2, **parts)
        made.append(wrapper.format(card))
    return made


def grid(*args):
    return f"<div>{''.join(cards(*args))}</div>"


def others(count):
    card = '<div class="tile"><a href="/goods/{0}"><img src="/o.jpg"></a><h3><a href="/goods/{0}">Mug {0}</a></h3>'
    return "".join(card.format(number) + "<p>$5.00</p></div>" for number in range(count))


def read(main, css="", path="/kitchen", language="en-US"):
    return [record.values for record in read_list(Document(page(main, language, css), SITE + path)).records]


def column(values, field):
    return [one.get(field) for one in values]


def assert_all_read(values):
    assert column(values, "name") == NAMES
    assert column(values, "price") == PRICES
    assert set(column(values, "currency")) == {"USD"}


CARDS = {
    "size buttons with prices": "{image}<button>Small {less}</button><button>Big {more}</button>{link}<p>{price}</p>",
    "a sum on a badge": '<span class="badge">{less}</span>' + PLAIN,
    "a saving on two lines": "<div>Save<br><b>{less}</b></div>" + PLAIN,
    "an instalment on two lines": "{image}{link}<div><div>{less}</div><div>/mo</div></div><p>{price}</p>",
    "a round sum before the price": "{image}{link}<p>Gift wrap ${n}</p><p>{price}</p>",
    "one fee in every card": "{image}{link}<p>Courier $4.90</p><p>Buy <b>{price}</b></p>",
    "a subscription": "{image}{link}<p><b>{price}</b> <b>{less}</b> <i>with subscription</i></p>",
    "a subscription under its price": "{image}{link}<div><p>{less}</p><p>Subscription</p></div><p>{price}</p>",
    "nothing but a subscription": '{image}{link}<p><b>{price}</b> <i class="subscription-details">/ month</i></p>',
    "the price of one can": "{image}{link}<p>{less}/can</p><p>{price}</p>",
    "cheaper variants": "{image}{link}<p>Varianten ab <b>{less}</b></p><p>{price}</p>",
    "a sale block that is shown": '{image}{link}<p class="price"><b class="price__sale">{price}</b></p>',
    "shown from a width on": '{image}<div class="hidden min-[768px]:flex">{link}<b>{price}</b></div>',
    "a size before the sign": "{image}{link}<p>Size S</p><p>{price}</p>",
    "a dash before the price": "{link} — <b>{price}</b>",
    "states kept for a script": '{image}{link}<p class="price__min--hidden">{less}</p><p>{price}</p>',
    "other sellers": (
        '{image}{link}<div><span>Sold {n} times</span><a href="{path}">{price}</a></div>'
        '<div><span>More buying choices</span><a href="/offers/{n}">{less}</a></div>'
    ),
    "priced swatches": PLAIN + '<p class="swatches">'
    '<a href="{path}-r"><img src="/r.jpg">Red {price}</a><a href="{path}-b"><img src="/b.jpg">Blue {price}</a></p>',
    "a copy for wide screens": f"<div>{PLAIN}</div><div>{PLAIN}<p>Handmade</p></div>",
    "the brand as the heading": '{image}<h3><a href="/makers/{n}">Maker {n}</a></h3><p>{link}</p><p>{price}</p>',
    "a heading in the quick add": "{image}<h4>Pick one of {n} sizes</h4>{link}<p>{price}</p>",
    "a name in halves": '{image}<a href="{path}"><span>{first}</span> <span>{rest}</span></a><p>{price}</p>',
    "a note in the heading": "{image}<h3>{link} <small>set of {n}</small></h3><p>{price}</p>",
    "a badge in the heading": "{image}<h3><span>New listing</span>{name}</h3><p>{price}</p>",
}


@pytest.mark.parametrize("kind", CARDS)
def test_clutter_in_a_card(kind):
    values = read(grid(CARDS[kind]))
    assert_all_read(values)
    assert not any(column(values, "regular_price"))


PAGES = {
    "a filter's name on the list": f'<div class="app-filter-results">{grid()}</div><h2>Gifts</h2>{others(2)}',
    "a sidebar that holds the list": f'<div class="sidebar-wrap">{SORT}{grid()}</div><h2>Gifts</h2>{others(2)}',
    "a menu's name on the list": f'<div class="dropdown-area">{grid()}<a href="?page=2">2</a></div>',
    "a longer row before the sorting": f"<section><h2>Gifts</h2><div>{others(9)}</div></section>{SORT}{grid()}",
    "an empty cart before the list": f"<div><h2>Your cart is empty</h2></div>{grid()}",
    "columns with their own names": '<div><div class="west">{}{}{}</div><div class="east">{}{}</div></div>'.format(
        *cards()
    ),
    "a quick view after each card": grid(
        f'<div class="tile">{{image}}{{link}}<p>{{price}}</p></div><section class="modal">{PLAIN}{{more}}</section>',
        "{}",
    ),
    "one card enlarged": grid(
        [f'<div class="tile">{PLAIN}</div>'] * 2 + ["<article>{image}<h2>{link}</h2><p>{price}</p></article>"], "{}"
    ),
    "a last row of one run": "<div><p>{}{}</p><p>{}{}</p><p>{}</p></div>".replace("p>", "section>").format(
        *cards("<h3>{link}</h3><p>{price}</p>", "{}")
    ),
    "a streamed list": f'<template id="B:0"></template><h2>Similar</h2>{others(6)}<div hidden id="S:0">{grid()}</div>',
    "streamed prices": grid('{image}{link}<template id="P:{n}"></template>')
    + "".join(cards('<div hidden id="S:{n}"><b>{price}</b></div>', "{}")),
}


@pytest.mark.parametrize("kind", PAGES)
def test_clutter_around_the_grid(kind):
    assert_all_read(read(PAGES[kind]))


def test_a_streamed_part_that_holds_its_own_place_stays_where_it_is():
    assert_all_read(read(f'{grid()}<div hidden id="S:0"><template id="B:0"></template></div>'))


def test_a_slider_is_the_list_only_on_a_category_page():
    main = f'<div class="swiper">{grid()}</div>'
    assert_all_read(read(main, path="/collections/kitchen"))
    assert read(main, path="/collections/kitchen/products/jug") == read(main) == []


@pytest.mark.parametrize(
    ("control", "count"), [("<button>Show more</button>", 5), ("", 3), ('<a href="?page=2">Next</a>', 3)]
)
def test_hidden_cards_count_if_a_button_would_show_them(control, count):
    listed = cards()[:3] + cards(PLAIN, '<div class="tile" hidden>{}</div>')[3:]
    assert column(read(f"<div>{''.join(listed)}</div>{control}"), "name") == NAMES[:count]


def test_a_sold_out_card_may_lack_most_parts():
    full = PLAIN + "<form><select></select><input><button>Add</button><small><i></i></small></form>"
    values = read(grid([full, full, "{image}{link}<em>Sold out</em>"]))
    assert column(values, "availability") == [None, None, "OutOfStock", None, None]


def test_a_higher_amount_in_some_cards_is_the_regular_price_in_any_language():
    values = read(grid([PLAIN, "{image}{link}<p>Áður {more}</p><p>{price}</p>"]))
    assert_all_read(values)
    assert column(values, "regular_price") == [None, PRICES[1] + 7, None, PRICES[3] + 7, None]


@pytest.mark.parametrize(
    ("attribute", "selector"),
    [('data-k="a"', '[data-k="a"]'), ('class="a" data-v-1f', ".a[data-v-1f]"), ("_ngcontent-c2", "i[_ngcontent-c2]")],
)
def test_styles_select_by_data_attributes(attribute, selector):
    inside = f'{{image}}{{link}}<i {attribute}>{{less}}</i><p class="a" data-k="b">{{price}}</p>'
    assert_all_read(read(grid(inside), selector + "{display:none}"))


def test_a_cloak_hides_nothing():
    main = f"<div data-ng-cloak>{grid()}</div><h2>Gifts</h2>{others(2)}"
    assert_all_read(read(main, "[data-ng-cloak]{display:none}"))


@pytest.mark.parametrize(
    "prices", ["<p>Our price: {more}</p><p>Sale price: {price}</p>", "<p><b>{more}</b> <b>{price}/box</b></p>"]
)
def test_a_labelled_price_can_be_marked_down(prices):
    values = read(grid("{image}{link}" + prices))
    assert_all_read(values)
    assert column(values, "regular_price") == [price + 7 for price in PRICES]


def test_a_decimal_mark_for_screen_readers():
    values = read(grid('{image}{link}<p><b>$</b><b>{n}</b><b class="sr-only">.</b><b>25</b></p>'))
    assert values[0]["price"] == Decimal("2.25")


@pytest.mark.parametrize("roles", [True, False])
def test_a_table_made_of_other_elements(roles):
    head = '<div role="row"><b>Part</b><b>Product</b><b>Freight</b><b>Normal price</b><b>Each</b></div>'
    rows = cards("<i>K-{n}</i><i>{link}</i><i>{less}</i><i>{more}</i><i>{price}</i>", '<div role="row">{}</div>')
    table = f'<div role="table">{head}{"".join(rows)}</div>'
    values = read(table if roles else table.replace("role=", "class="))
    assert_all_read(values)
    assert (values[0]["sku"], values[0]["regular_price"]) == ("K-2", PRICES[0] + 7)


@pytest.mark.parametrize(
    ("shown", "field", "value"),
    [
        ("<p>zurzeit nicht an Lager</p>", "availability", "OutOfStock"),
        ("<p>Niet direct leverbaar</p>", "availability", "OutOfStock"),
        ("<p>No. 5 in stock</p>", "availability", "InStock"),
        ("<p>Handmade in Wales · Available · Gift wrapped</p>", "availability", "InStock"),
        ("<p>Dispatched within 24 hours</p>", "availability", "InStock"),
        ("<p>120 sold</p>", "availability", None),
        ("<p>Наличие: есть</p>", "availability", "InStock"),
        ('<svg aria-label="épuisé"></svg>', "availability", "OutOfStock"),
        ("<dl><dt>Voto</dt><dd>4,2</dd></dl>", "rating", 4.2),
        ('<meter max="5" value="3.5"></meter>', "rating", 3.5),
        ('<p class="hodnoceni">88 %</p>', "rating", 4.4),
        ("<p>4.6分</p>", "rating", 4.6),
        ("<p>1 074 hodnocení</p>", "rating", None),
        ('<i>4.3 out of 5 stars</i><a href="#r">1,250</a>', "review_count", 1250),
        ("<p>Рейтинг: 4,1 з 5, відгуків: 17</p>", "review_count", 17),
        ("<p>별점 4.8점</p>", "rating", 4.8),
        ("<p>Hodnocení 4,1 z 5 (28×)</p>", "review_count", 28),
        ("<i>statt 99.90</i>", "regular_price", Decimal("99.90")),
        ("<p>Item #AB-12</p>", "sku", "AB-12"),
    ],
)
def test_other_fields(shown, field, value):
    assert column(read(grid(PLAIN + shown)), field) == [value] * 5


@pytest.mark.parametrize(
    ("after", "following"),
    [
        ('<a href="?reviews_page=2">Next</a>', None),
        ('<a href="?page=2">Next</a>', SITE + "/kitchen?page=2"),
    ],
)
def test_only_the_list_is_paged(after, following):
    main = grid([PLAIN + '<a href="{path}?page=2" rel="next">Next page</a>'] * 4 + [PLAIN])
    assert read_page(f"<h1>Kitchen</h1>{main}{after}", SITE + "/kitchen").next_url == following
