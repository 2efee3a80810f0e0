import json
import random
from decimal import Decimal
from html import escape

import pytest

from extractor import Product, read_page
from extractor.dom.document import Document
from extractor.extractors.fields import derive
from extractor.extractors.page import read
from extractor.extractors.variants.model import variant_records
from extractor.extractors.variants.page import find_variants

SITE = "https://shop.example"
URL = f"{SITE}/products/oxford-shirt"
COMBINATIONS = [("S", "Red", 20, True), ("M", "Red", 22, False), ("M", "Blue", 25, True)]
EXPECTED = [
    ({"Size": size, "Color": color}, price, f"OX-{n}", "InStock" if in_stock else "OutOfStock")
    for n, (size, color, price, in_stock) in enumerate(COMBINATIONS)
]
SELECTS = (
    '<label for="a">Size</label><select id="a" name="attribute_pa_size"><option value="">Choose an option</option>'
    '<option value="s">S</option><option value="m">M</option></select>'
    '<label>Color <select name="attribute_color"><option value="red">Red</option><option value="blue">Blue</option>'
    '</select></label><label>Quantity <select name="qty"><option>1</option><option>2</option></select></label>'
)


def html(inside, name="Oxford shirt", price="$20.00", buy="<button>Add to cart</button>", after=""):
    return (
        f'<html lang="en-US"><head><title>{name}</title></head><body><main><div class="product"><h1>{name}</h1>'
        f'<p class="price">{price}</p><p class="stock">In stock</p>{inside}{buy}</div>{after}</main></body></html>'
    )


def variants(page, url=URL, **given):
    document = Document(page, url)
    (product,) = derive(read(document, Product), document, Product).records
    found = find_variants(document, product, **given)
    return [Product(**record.values) for record in variant_records(product, found)], found


def rows(page):
    return [(one.options, one.price, one.sku, one.availability) for one in variants(page)[0]]


def script(data, kind='type="application/ld+json"'):
    return f"<script {kind}>{json.dumps(data)}</script>"


def offer(price, in_stock=True, **more):
    state = f"https://schema.org/{'InStock' if in_stock else 'OutOfStock'}"
    return {"@type": "Offer", "price": price, "priceCurrency": "USD", "availability": state, **more}


MEMBERS = [
    {"@type": "Product", "name": f"Oxford shirt {size} {color}", "sku": f"OX-{n}", "size": size, "color": color}
    | {"material": "Cotton", "gtin13": f"400638133393{n}", "image": f"/{color}.jpg"}
    | {"offers": offer(price, in_stock, url=f"?v={n}")}
    for n, (size, color, price, in_stock) in enumerate(COMBINATIONS)
]
GROUP = {"@type": "ProductGroup", "@id": "#g", "name": "Oxford shirt", "productGroupID": "OX"}
SHOPIFY = {
    "title": "Oxford shirt",
    "options": ["Size", "Color"],
    "variants": [
        {"id": 70 + n, "title": f"{size} / {color}", "option1": size, "option2": color, "sku": f"OX-{n}"}
        | {"price": price * 100, "compare_at_price": 2200, "available": in_stock}
        for n, (size, color, price, in_stock) in enumerate(COMBINATIONS)
    ],
}
WOO = [
    {"variation_id": 70 + n, "sku": f"OX-{n}", "display_price": price, "is_in_stock": in_stock}
    | {"attributes": {"attribute_pa_size": size.lower(), "attribute_color": color.lower()}}
    | {"availability_html": "<p>4 in stock</p>" if in_stock else "<p>Out of stock</p>"}
    for n, (size, color, price, in_stock) in enumerate(COMBINATIONS)
]
MAGENTO = {
    "attributes": {
        "1": {
            "label": "Size",
            "options": [{"id": "5", "label": "S", "products": ["70"]}, {"id": "6", "label": "M", "products": ["72"]}],
        },
        "2": {
            "label": "Color",
            "options": [
                {"id": "8", "label": "Red", "products": ["70"]},
                {"id": "9", "label": "Blue", "products": ["72"]},
            ],
        },
    },
    "index": {"70": {"1": "5", "2": "8"}, "71": {"1": "6", "2": "8"}, "72": {"1": "6", "2": "9"}},
    "optionPrices": {str(70 + n): {"finalPrice": {"amount": row[2]}} for n, row in enumerate(COMBINATIONS)},
    "sku": {str(70 + n): f"OX-{n}" for n in range(3)},
    "images": [],
    "productId": "7",
}
BLOCKS = "".join(
    f'<li id="variation-OX-{n}" style="display:{"none" if n else "block"}"><span class="price">${price}.00</span> '
    f"<i>{'In stock' if in_stock else 'Sold out'}</i></li>"
    for n, (_, _, price, in_stock) in enumerate(COMBINATIONS)
)
UNPRICED = [{"sku": f"OX-{n}", "option1": row[0], "option2": row[1]} for n, row in enumerate(COMBINATIONS)]
GRAPHQL = {
    "title": "Oxford shirt",
    "variants": {
        "edges": [
            {
                "node": {"sku": sku, "availableForSale": state == "InStock", "price": {"amount": f"{price}.0"}}
                | {"selectedOptions": [{"name": name, "value": value} for name, value in options.items()]}
            }
            for options, price, sku, state in EXPECTED
        ]
    },
}
TABLE = "".join(
    f"<tr><td>{options['Size']}</td><td>{options['Color']}</td><td>{sku}</td><td>${price}.00</td>"
    f"<td>{'In stock' if state == 'InStock' else 'Sold out'}</td></tr>"
    for options, price, sku, state in EXPECTED
)
FORMS = {
    "group": script(GROUP | {"hasVariant": MEMBERS}) + SELECTS,
    "members that name their group": script([GROUP, *(one | {"isVariantOf": {"@id": "#g"}} for one in MEMBERS)]),
    "offers": SELECTS
    + script(
        {"@type": "Product", "name": "Oxford shirt"}
        | {
            "offers": [
                offer(row[2], row[3], sku=f"OX-{n}", name=f"{row[0]} / {row[1]}") for n, row in enumerate(COMBINATIONS)
            ]
        }
    ),
    "shopify": script(SHOPIFY, 'type="application/json" data-product-json') + SELECTS,
    "woocommerce": f'<form data-product_variations="{escape(json.dumps(WOO))}">{SELECTS}</form>',
    "magento": script({"#form": {"configurable": {"spConfig": MAGENTO}}}, 'type="text/x-magento-init"'),
    "magento in a call": f"<script>initConfigurableOptions('7', {json.dumps(MAGENTO)})</script>",
    "graphql": script({"product": GRAPHQL}, 'type="application/json" id="state"'),
    "a block for each": f"<ul>{BLOCKS}</ul>{SELECTS}<script>var variations = {json.dumps(UNPRICED)};</script>",
    "table": f"<table><tr><th>Size</th><th>Color</th><th>SKU</th><th>Price</th><th>Stock</th></tr>{TABLE}</table>",
}


@pytest.mark.parametrize("form", FORMS)
def test_only_the_combinations_on_offer_each_with_its_own_values(form):
    page = html(FORMS[form])
    assert sorted(rows(page), key=lambda row: row[2]) == EXPECTED
    assert len({one.group_id for one in variants(page)[0]} - {None}) == 1
    (product,) = read_page(page, URL).items
    assert (product.variant_count, product.group_id, product.options) == (3, None, None)


def test_a_variant_has_its_own_name_gtin_image_and_url():
    last = variants(html(FORMS["group"]))[0][-1]
    assert (last.name, last.gtin, last.group_id) == ("Oxford shirt M Blue", "4006381333932", "OX")
    assert (last.image, last.url, last.variant_count) == (f"{SITE}/Blue.jpg", f"{URL}?v=2", None)
    first, _, last = variants(html(FORMS["shopify"] + "<script>Shopify.shop = 1</script>"))[0]
    assert (last.name, last.url) == ("Oxford shirt", f"{URL}?variant=72")
    assert (first.regular_price, last.regular_price) == (22, None)
    first = variants(html(FORMS["woocommerce"]))[0][0]
    assert (first.url, first.stock_count) == (f"{URL}?attribute_pa_size=s&attribute_color=red", 4)


def select(*options, label="Size"):
    return f'<label for="v">{label}</label><select id="v" name="v">{"".join(options)}</select>'


def radios(*labels):
    buttons = (
        f'<label><input type="radio" name="o" value="{n}" {"" if n else "checked"}> {text}</label>'
        for n, text in enumerate(labels)
    )
    return f"<fieldset><legend>Choose a size:</legend>{''.join(buttons)}</fieldset>"


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        (
            select("<option>S - $20.00 - In stock</option>", "<option>L - $24.50 - Sold out</option>"),
            [(20, "InStock"), (Decimal("24.5"), "OutOfStock")],
        ),
        (select("<option>S</option>", "<option>L (+$4.00)</option>"), [(20, None), (24, None)]),
        (select("<option>S</option>", "<option>L (-$4.00)</option>"), [(20, None), (16, None)]),
        (
            select('<option data-price="2000">S</option>', '<option data-price="2400" value="2" disabled>L</option>'),
            [(20, None), (24, "OutOfStock")],
        ),
        (
            select('<option data-price="0">S</option>', '<option data-price="4">L</option>'),
            [(None, None), (None, None)],
        ),
        (select("<option selected>S</option>", "<option>L</option>"), [(20, "InStock"), (None, None)]),
        (radios("S <b>$20.00</b>", "L <del>$30.00</del> <b>$26.00</b> (3 left)"), [(20, "InStock"), (26, "InStock")]),
        (radios("S", "L"), [(20, "InStock"), (None, None)]),
        (
            '<p>Size</p><div><button data-value="S" class="active">S</button>'
            '<button data-value="L" class="sold-out">L</button></div>',
            [(20, "InStock"), (None, "OutOfStock")],
        ),
    ],
)
def test_one_option_and_no_price_is_ever_copied(form, expected):
    found = variants(html(form))[0]
    assert [one.options for one in found] == [{"Size": "S"}, {"Size": "L"}]
    assert [(one.price, one.availability) for one in found] == expected


def test_choices_that_are_whole_products():
    name = variants(html(""))[0][0].name
    found = variants(html(select(f"<option>{name} Small - $20.00</option>", f"<option>{name} Large - $24.00</option>")))
    assert [(one.name, *one.options.values(), one.price) for one in found[0]] == [
        (f"{name} Small", "Small", 20),
        (f"{name} Large", "Large", 24),
    ]


def test_two_options_with_no_data_are_not_multiplied_and_say_so():
    (product,), found = variants(html(SELECTS))
    assert (product.price, product.options, product.variant_count) == (20, None, None)
    assert "Size and Color" in found.shortfall


def test_data_that_the_page_contradicts_gives_no_price():
    found = variants(html(FORMS["group"], price="<del>$20.00</del> $15.00"))[0]
    assert {one.price for one in found} <= {15, None}


@pytest.mark.parametrize(
    "inside",
    [
        select("<option>1</option><option>2</option>", label="Quantity"),
        select("<option>Standard - $4.00</option><option>Express - $9.00</option>", label="Shipping"),
        script({"@type": "Product", "name": "Oxford shirt", "offers": [offer(20, seller="A"), offer(21, seller="B")]}),
        script({"@type": "Product", "name": "Oxford shirt", "offers": [offer(20, sku="A"), offer(18, sku="A")]}),
        script(SHOPIFY | {"variants": SHOPIFY["variants"][:1]}, 'type="application/json"'),
        script(SHOPIFY | {"title": "Chino trousers"}, 'type="application/json"'),
        '<p>Colour: <a href="/products/red">Red</a></p>',
    ],
)
def test_what_is_no_variant(inside):
    (product,), found = variants(html(inside))
    assert (product.price, product.group_id, found.linked, found.shortfall) == (20, None, {}, "")


def swatches(current, link_current=True):
    def one(color):
        if color == current and not link_current:
            return f'<span class="swatch selected">{color}</span>'
        return (
            f'<a class="swatch{" selected" * (color == current)}" href="/products/oxford-{color.lower()}">{color}</a>'
        )

    return f"<div><p>Colour: {current}</p>{''.join(map(one, ('Red', 'Blue', 'Moss')))}</div>"


@pytest.mark.parametrize("link_current", [True, False])
def test_swatches_lead_to_siblings_that_agree_on_their_group(link_current):
    (red,), found = variants(html(swatches("Red", link_current)), f"{SITE}/products/oxford-red")
    (moss,), _ = variants(html(swatches("Moss", link_current), price="$23.00"), f"{SITE}/products/oxford-moss")
    assert found.linked == {f"{SITE}/products/oxford-{one.lower()}": {"Colour": one} for one in ("Blue", "Moss")}
    assert [(one.options, one.price) for one in (red, moss)] == [({"Colour": "Red"}, 20), ({"Colour": "Moss"}, 23)]
    assert (red.group_id, found.count) == (moss.group_id, 3)


def test_the_sizes_of_one_colour():
    sizes = select("<option>S - $20.00</option>", "<option>L - $24.00</option>")
    found = variants(html(swatches("Red") + sizes), f"{SITE}/products/oxford-red")[0]
    assert [(one.options, one.price) for one in found] == [
        ({"Colour": "Red", "Size": "S"}, 20),
        ({"Colour": "Red", "Size": "L"}, 24),
    ]


def test_a_page_that_leaves_the_choice_in_its_url_to_a_script_gives_no_price():
    links = '<div class="swatches"><a class="selected" href="?c=red">Red</a><a href="?c=blue">Blue</a></div>'
    (blue,), _ = variants(html(links), f"{URL}?c=blue")
    assert (blue.options, blue.price) == ({"Variant": "Blue"}, None)


def test_a_parent_only_leads_to_its_variants():
    links = "".join(
        f'<a href="{URL}-{n}">Oxford shirt - {text}</a><br>' for n, text in enumerate(("S / Red", "M / Red"))
    )
    items, found = variants(html(f"<h2>Variants:</h2>{links}", buy="", after="<p>SKU: OX-100</p>"))
    assert (items, found.linked) == ([], {f"{URL}-0": {"Variant": "S / Red"}, f"{URL}-1": {"Variant": "M / Red"}})
    table = "<table><tr><th>Colour</th><td>Red</td></tr><tr><th>Size</th><td>M</td></tr></table>"
    page = html(table, "Oxford shirt - M / Red", "$22.00")
    (child,), _ = variants(page, f"{URL}-1", group_id=found.group_id, options=found.linked[f"{URL}-1"])
    assert (child.options, child.price, child.group_id) == ({"Size": "M", "Colour": "Red"}, 22, URL)


def spoiled(value, rng):
    if rng.random() < 0.06:
        return rng.choice([None, [], {}, "", "x", 0, -1, 1.5, True, [None], {"a": []}])
    if isinstance(value, dict):
        return {key: spoiled(one, rng) for key, one in value.items()}
    return [spoiled(one, rng) for one in value] if isinstance(value, list) else value


def test_spoiled_data_raises_nothing_and_lends_no_price():
    rng = random.Random(15)
    prices = {sku: price for _, price, sku, _ in EXPECTED}
    for _ in range(40):
        for inside in (
            script(spoiled(GROUP | {"hasVariant": MEMBERS}, rng)),
            script(spoiled(SHOPIFY, rng), 'type="application/json"'),
            script({"spConfig": spoiled(MAGENTO, rng)}, 'type="text/x-magento-init"'),
            f'<form data-product_variations="{escape(json.dumps(spoiled(WOO, rng)))}"></form>',
        ):
            for one in variants(html(inside))[0]:
                if one.group_id and one.sku in prices:
                    assert one.price == prices[one.sku] or one.price not in prices.values(), inside
