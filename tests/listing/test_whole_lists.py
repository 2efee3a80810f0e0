"""Every card of a list becomes a record, or is counted as unread."""

import sys

import pytest

from extractor import read_page
from extractor.dom.document import Document
from extractor.extractors.products import read_products
from extractor.rules import apply, learn
from extractor.schemas import Product
from tests.listing.kit import SITE, page

TEAS = ["Assam Gold", "Sencha Spring", "Rooibos Red", "Oolong Amber", "Ceylon Highland", "Lapsang Smoke"]
SIZES, COLOURS = ["100 g", "250 g", "500 g"], ["Red", "Dark Red", "Green"]


def card(number, name=None, url=None, cost=None, extra="", image=None):
    name = TEAS[number % 6] + f" No. {number}" if name is None else name
    return (
        f'<li class="product"><a href="{url or f"/p/{number}"}"><img src="/i/{image or number}.jpg" alt="">'
        f'<h2>{name}</h2></a>{extra}<span class="price">£{cost or 10 + number}.00</span><button>Buy</button></li>'
    )


def listing(cards, more=""):
    return Document(page(f'<ul class="grid">{"".join(cards)}</ul>{more}', "en-GB"), f"{SITE}/list")


VARIANTS = {
    "sizes share a link": lambda p, v: card(p, TEAS[p], cost=10 * p + v + 1, extra=f"<p>{SIZES[v]}</p>"),
    "colours differ in word and image": lambda p, v: card(p, TEAS[p], extra=f"<p>{COLOURS[v]}</p>", image=f"{p}-{v}"),
    "colours differ in word alone": lambda p, v: card(p, TEAS[p], extra=f"<p>{COLOURS[v]}</p>"),
    "colours differ in image alone": lambda p, v: card(p, TEAS[p], image=f"{p}-{v}"),
    "colours have links of their own": lambda p, v: card(
        p, TEAS[p], f"/p/{p}?variant={v}", extra=f"<p>{COLOURS[v]}</p>"
    ),
    "no links": lambda p, v: (
        f'<li><h2>{TEAS[p]}</h2><p>{SIZES[v]}</p><span class="price">£{3 * p + v + 1}.00</span></li>'
    ),
}


@pytest.mark.parametrize("kind", VARIANTS)
@pytest.mark.parametrize("products", [range(6), range(2), range(1)], ids=len)
def test_a_card_for_each_variant_is_a_record_for_each(kind, products):
    first = listing(VARIANTS[kind](p, v) for p in range(2, 6) for v in range(3))
    rules = learn([(first, read_products(first))], Product)
    document = listing(VARIANTS[kind](p, v) for p in products for v in range(3))
    for reading in (read_products(document), apply(rules, document, Product)):
        assert [record.values["name"] for record in reading.records] == [TEAS[p] for p in products for _ in range(3)]
        assert reading.unread_cards == 0


def test_a_card_that_is_drawn_twice_is_one_record_and_not_unread():
    reading = read_products(listing([card(number // 2) for number in range(12)]))
    assert (len(reading.records), reading.unread_cards) == (6, 0)


@pytest.mark.parametrize(
    ("other", "unread"),
    [
        (card(90, name=""), 1),
        (card(90, name="") + card(91, name=""), 2),
        ('<div class="wide"><a href="/p/90"><canvas></canvas></a><b>£9.00</b></div>', 1),
        ('<li class="product"><a href="/c/green"><img src="/g.jpg"><h2>Green teas</h2></a></li>', 0),
        ('<li class="tile"><a href="/c/gifts"><img src="/g.jpg"><b>Gifts from £5.00</b></a></li>', 0),
        ('<li class="banner"><a href="/p/90"><img src="/g.jpg"><b>Now £5.00</b></a></li>', 0),
        ('<li class="product"></li><li class="product"><span></span></li>', 0),
        (card(90, extra="<small>Sponsored</small>"), 0),
        (card(90, name="").replace("<li", "<li hidden"), 0),
        ("<h3>You may also like</h3>" + card(90) + card(91), 0),
    ],
)
def test_cards_that_gave_no_record_are_counted(other, unread):
    reading = read_products(listing([*map(card, range(8)), other]))
    assert (len(reading.records), reading.unread_cards) == (8, unread)


def steps_to_read(html):
    """Calls, with those of regular expressions weighed by their text: a measure of work that no clock disturbs."""
    steps = 0

    def count(frame, event, callee):
        nonlocal steps
        if event == "c_call" and callee.__name__ in ("findall", "sub"):
            steps += max((len(one) for one in frame.f_locals.values() if isinstance(one, str)), default=0) // 50
        steps += 1

    sys.setprofile(count)
    try:
        read_page(html, f"{SITE}/list")
    finally:
        sys.setprofile(None)
    return steps


@pytest.mark.parametrize(
    ("around", "line"),
    [
        ("<pre>{}</pre>", "Tea {0} ....... £{0}.50\n"),
        ("<p>{}</p>", "Tea {0} ....... £{0}.50<br>"),
        ("<p>{}</p>", '<a href="/p/{0}">Tea {0}</a> £{0}.50<br>'),
        ("<table>{}</table>", "<tr><td>Tea {0}</td><td>SKU: T{0}</td><td>£{0}.50</td></tr>"),
        ("<dl>{}</dl>", "<dt>Tea {0}</dt><dd>£{0}.50</dd>"),
        ("<div>{}</div>", '<section><h2>Tea {0}</h2><a href="/p/{0}"><img src="/{0}.jpg">£{0}.50</a></section>'),
    ],
)
def test_the_work_grows_in_step_with_the_page(around, line):
    small, large = (page(around.format("".join(map(line.format, range(size, 2 * size))))) for size in (60, 180))
    read_page(page(around.format(line.format(1) * 3)), SITE)  # word lists are compiled on first use
    assert steps_to_read(large) < 3.6 * steps_to_read(small)


def cards_in(numbers, name="grid"):
    return f'<ul class="{name}">{"".join(map(card, numbers))}</ul>'


FIRST, REST, MORE = cards_in(range(8)), cards_in(range(8, 12)), "<button>Show more</button>"
REST_AS_ROWS = "<table>{}</table>".format(
    "".join(f'<tr><td><a href="/p/{n}">{TEAS[n % 6]}</a></td><td>£{n}.00</td></tr>' for n in range(8, 12))
)
WRAPPED = {
    "details": f"{FIRST}<details><summary>Black</summary>{REST}</details>",
    "most in details": f"{cards_in(range(3))}<details><summary>Black</summary>{cards_in(range(3, 12))}</details>",
    "details, and a card of another tag": FIRST.replace(card(2), card(2).replace("li", "div"))
    + f"<details><summary>Black</summary>{REST}</details>",
    "one in details": f"{cards_in(range(11))}<details><summary>Black</summary>{cards_in([11])}</details>",
    "folded": f'{FIRST}<div style="display:none">{REST}</div>{MORE}',
    "unfolded": f'{FIRST}<div style="display:block">{REST}</div>',
    "folded below its button": f"{FIRST}{MORE}<div hidden>{REST}</div>",
    "folded for show all": f"{FIRST}<div hidden>{REST}</div><button>Show all 12 products</button>",
    "folded inside the grid": f"{FIRST[:-5]}<div hidden>{REST}</div></ul>{MORE}",
    "a closed tab": f'<div role="tabpanel">{FIRST}</div><div role="tabpanel" hidden>{REST}</div>',
    "after a banner": f'{FIRST}<div class="banner"><h2>Free delivery this week</h2></div>{REST}',
    "sold out apart": f"{FIRST}<h2>Currently out of stock</h2>{REST}",
    "a section with a box": f'<h2>Green</h2>{FIRST}<h2>Black</h2><div class="box">{REST}</div>',
    "odd and even rows": "".join(cards_in(range(n, n + 3), ("even", "odd")[n % 2]) for n in range(0, 12, 3)),
}


def list_page(main):
    return Document(page(main, "en-GB"), f"{SITE}/list")


@pytest.mark.parametrize("kind", WRAPPED)
def test_cards_in_a_further_wrapper_are_read_in_order(kind):
    reading = read_products(list_page(WRAPPED[kind]))
    assert [record.values["price"] for record in reading.records] == list(range(10, 22))
    assert reading.unread_cards == 0


@pytest.mark.parametrize(
    "other",
    [
        f"<details><summary>Related</summary>{REST}</details>",
        f"<div><p>Customers loved these too</p>{REST}</div>",
        f"<p>Customers loved these too</p><div>{REST}</div>",
        f"<div><h2>Fresh from the kiln</h2>{REST}</div>",
        f'<div class="recommendations">{REST}</div>',
        f"<div hidden>{REST}</div>",
    ],
)
def test_other_products_in_a_further_wrapper_stay_out(other):
    reading = read_products(list_page(FIRST + other))
    assert (len(reading.records), reading.unread_cards) == (8, 0)


@pytest.mark.parametrize("main", [FIRST + REST_AS_ROWS, f"<h2>Teas</h2>{FIRST}<h2>Spare parts</h2>{REST_AS_ROWS}"])
def test_a_section_in_another_template_is_counted_as_unread(main):
    reading = read_products(list_page(main))
    assert (len(reading.records), reading.unread_cards) == (8, 4)


def test_a_card_that_lacks_its_end_tag_is_counted_as_unread():
    opened = [card(number).replace("<li", "<div").partition("<button>")[0] for number in range(12)]
    cards = [html + "</div>" * (number != 5) for number, html in enumerate(opened)]
    reading = read_products(list_page(f"<section>{''.join(cards)}</section>"))
    assert (len(reading.records), reading.unread_cards) == (11, 1)


def test_cards_that_are_left_out_for_their_heading_are_noted():
    grids = [f"<ul>{''.join(map(card, numbers))}</ul>" for numbers in (range(8), range(8, 12))]
    reading = read_products(Document(f"<main><h1>Tea</h1>{grids[0]}<h2>Pour on</h2>{grids[1]}</main>", f"{SITE}/tea"))
    assert (reading.count, reading.note) == (8, 'left out 4 cards under the heading "Pour on"')


def test_a_first_card_without_its_end_tag_does_not_make_the_list_one_product():
    cards = [card(number).replace("<li", "<div").replace("</li>", "</div>") for number in range(8)]
    html = f"<main><h1>Tea</h1><div>{cards[0].removesuffix('</div>')}{''.join(cards[1:])}</div></main>"
    reading = read_products(Document(html, f"{SITE}/tea"))
    assert (reading.kind, reading.count + reading.unread_cards) == ("listing", 8)
