"""Records with no wrapper, few of them, and lines that could go with the wrong one."""

from decimal import Decimal

import pytest

from extractor import read_page

GOODS = {"Arvo Teapot X137": 40, "Ember Wall Clock No. 2": 85, "Arvo Picnic Rug M12": 1250}
PAGER = '<div><a href="/c?page=1">1</a> <span>2</span></div>'


def link(name):
    return f'<a href="/p/{name.lower().replace(" ", "-")}">{name}</a>'


def items_of(main, query="?page=2"):
    html = f'<html lang="en-GB"><title>Home</title><body><main><h1>Home</h1>{main}{PAGER}</main></body></html>'
    return read_page(html, url=f"https://shop.example/c{query}").items


def flat(name, price):
    return f'<div>{link(name)}</div><img src="/i.jpg" alt=""><div>£{price}</div><div>In stock</div><hr>'


def terms(name, price):
    return f"<dt>{link(name)}</dt><dd>Price: £{price}</dd><dd>Delivery £4.50</dd><dd>Sold out</dd>"


def spans(name, price):
    return f'<a href="/p/{price}"><img src="/i.jpg" alt=""><span>{name}</span><span>{price} €</span></a>'


def fees(name, price):
    lines = f'<div class="price">£{price}</div><div>Members pay £{price - 4}</div><div>+ £1.25 green levy</div>'
    return f'<div><img src="/i.jpg" alt="">{link(name)}{lines}</div>'


def two_rows(name, price):
    return f"<tr><td>{link(name)} £{price}</td></tr><tr><td>SKU: K-{price} <button>Add to basket</button></td></tr>"


def price_first(name, price):
    return f"<p>£{price}</p><div>{link(name)}</div><p>Delivery £4.50</p>"


def headed(name, price):
    image = link(name).replace(f">{name}<", '><img src="/i.jpg" alt=""><')
    return f"<h3>{link(name)}</h3><div>{image}<p>£{price}</p></div>"


SORTS = '<div><a href="/c?sort=price">Cheapest</a> <a href="/c?sort=new">Newest</a></div>'
LAYOUTS = [
    *((card, "{}") for card in (flat, spans, fees, headed)),
    (terms, "<dl>{}</dl>"),
    (two_rows, "<table>{}</table>"),
    (price_first, SORTS + "{}"),
]


@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize(("card", "around"), LAYOUTS)
def test_each_name_has_its_own_price(card, around, count):
    goods = dict(list(GOODS.items())[:count])
    items = items_of(around.format("".join(card(*good) for good in goods.items())))
    assert {item.name: item.price for item in items} == goods


def test_a_lone_card_takes_what_stands_beside_its_link():
    (item,) = items_of(f"<div><div>{spans('Arvo Teapot', 140)}<span>Sold out</span></div></div>")
    assert (item.price, item.availability) == (Decimal(140), "OutOfStock")


def test_a_column_of_names_and_codes():
    rows = (f"<tr><td>{link(name)}<br><small>K-{n}</small></td><td>£{n}</td></tr>" for name, n in GOODS.items())
    items = items_of(f"<table><tr><th>Product / SKU</th><th>Price</th></tr>{''.join(rows)}</table>")
    assert {item.name: item.sku for item in items} == {name: f"K-{n}" for name, n in GOODS.items()}


@pytest.mark.parametrize("count", [1, 3])
def test_a_first_page_whose_first_price_stands_at_the_title_is_no_product(count):
    goods = dict(list(GOODS.items())[:count])
    lines = "<p>In stock</p><p>SKU: K-{}</p><p>Sturdy and plain.</p>"
    cards = (f'<li><p class="price">£{n}</p>{lines.format(n)}{link(name)}</li>' for name, n in goods.items())
    assert {item.name: item.price for item in items_of(f"<ul>{''.join(cards)}</ul>", query="")} == goods
