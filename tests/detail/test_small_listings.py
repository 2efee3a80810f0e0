"""The decision between a listing and a detail page, where it is closest."""

import pytest

from tests.detail.pages import BUY, json_ld, offer, product, reading_of

CATEGORY = {"url": "https://shop.example/c/shelves", "title": "Shelves | Birchwood"}
ROWS = {
    "lines": ("{}", "<a href='/p/{n}'>Pine Shelf {n}</a> - £2{n}<br>"),
    "paragraphs": ("{}", "<p><a href='/p/{n}'>Pine Shelf {n}</a> £2{n}.00 In stock</p>"),
    "items": ("<ul>{}</ul>", "<li><a href='/p/{n}'>Pine Shelf {n}</a> <span class='price'>£2{n}.00</span></li>"),
    "cards": (
        "<div>{}</div>",
        "<div><a href='/p/{n}'><img src='/{n}.jpg'></a><h2><a href='/p/{n}'>Pine Shelf {n}</a></h2><p>SKU: PS-{n}</p>"
        "<p class='price'><s>£40.00</s> £2{n}.00</p><p>In stock</p>" + BUY + "</div>",
    ),
    "price first": (
        "<div>{}</div>",
        "<div><b class='price'>£2{n}.00</b><i>In stock</i><p>SKU: PS-{n}</p><a href='/p/{n}'>Pine Shelf {n}</a></div>",
    ),
    "link last": (
        "<div>{}</div>",
        "<div><h3>Pine Shelf {n}</h3><p class='price'>£2{n}.00</p><p>In stock</p><a href='/p/{n}'>Details</a></div>",
    ),
    "siblings": ("{}", "<h3><a href='/p/{n}'>Pine Shelf {n}</a></h3><p class='price'>£2{n}.00</p><p>In stock</p>"),
    "definitions": ("<dl>{}</dl>", "<dt><a href='/p/{n}'>Pine Shelf {n}</a></dt><dd>£2{n}.00</dd><dd>In stock</dd>"),
    "table": (
        "<table><tr><th>SKU</th><th>Name</th><th>Price</th><th></th></tr>{}</table>",
        "<tr><td>PS-{n}</td><td><a href='/p/{n}'>Pine Shelf {n}</a></td><td>£2{n}.00</td><td>" + BUY + "</td></tr>",
    ),
    "microdata": (
        "<div>{}</div>",
        "<div itemscope itemtype='http://schema.org/Product'><a itemprop='url' href='/p/{n}'><h3 itemprop='name'>"
        "Pine Shelf {n}</h3></a><p itemprop='offers' itemscope itemtype='http://schema.org/Offer'>"
        "£<span itemprop='price'>2{n}.00</span></p>" + BUY + "</div>",
    ),
}
AGGREGATE = json_ld(product("Shelves", offers={"@type": "AggregateOffer", "lowPrice": 20, "highPrice": 28}))


def rows(style, count):
    holder, row = ROWS[style]
    return holder.format("".join(row.format(n=n) for n in range(count)))


@pytest.mark.parametrize("head", ["", AGGREGATE], ids=["bare", "marked"])
@pytest.mark.parametrize(("style", "count"), [(s, n) for s in ROWS for n in (1, 2, 3, 9) if (s, n) != ("lines", 1)])
def test_a_category_is_never_a_product(style, count, head):
    where = CATEGORY | {"url": CATEGORY["url"] + "?page=3" * (count == 1)}
    reading = reading_of(f"<h1>Shelves</h1>{rows(style, count)}", head, **where)
    assert [record.values["name"] for record in reading.records] == [f"Pine Shelf {n}" for n in range(count)]


@pytest.mark.parametrize("heading", ["", "<h2>Picked by Anna</h2>", "<h2>Related products</h2>"])
@pytest.mark.parametrize("style", ROWS)
def test_a_product_keeps_its_page_above_any_rows(style, heading):
    main = f"<h1>Oak Stool</h1><p>£80.00</p><p>Sold out</p>{heading}{rows(style, 9)}"
    (record,) = reading_of(main).records
    assert [record.values.get(name) for name in ("name", "price", "availability", "sku")] == [
        "Oak Stool", 80, "OutOfStock", None,
    ]  # fmt: skip


@pytest.mark.parametrize("head", ["", json_ld(product(sku="OS-1", offers=offer(0)))], ids=["bare", "marked"])
@pytest.mark.parametrize("count", [1, 6])
@pytest.mark.parametrize("style", ROWS)
def test_a_product_without_a_price_borrows_none(style, count, head):
    main = f"<h1>Oak Stool</h1><p>SKU: OS-1</p><p>Sold out</p><h2>Picked by Anna</h2>{rows(style, count)}"
    (record,) = reading_of(main, head).records
    assert (record.values["name"], record.values.get("price")) == ("Oak Stool", None)
