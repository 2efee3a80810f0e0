"""What product pages say, in lower case."""

from __future__ import annotations

from extractor.locales.lists import phrases, phrases_of, set_of

SKU_LABELS = phrases_of("products.sku_labels")
LOOSE_SKU_LABELS = phrases_of("products.loose_sku_labels")
"""Labels that are the shop's own number only when the page has no better one."""

GTIN_LABELS = phrases_of("products.gtin_labels")

BRAND_LABELS = phrases_of("products.brand_labels")

BY = phrases_of("products.by")
"""Before a maker's name."""

PRICE_LABELS = phrases_of("products.price_labels")

STOCK_LABELS = phrases_of("products.stock_labels")

DESCRIPTION_HEADINGS = phrases_of("products.description_headings")

BUY = phrases_of("products.buy")
BUY_ALONE = phrases_of("products.buy_alone")
"""These count only as the whole text of a button."""

OTHER_PRODUCTS = phrases_of("products.other_products")
"""Headings over other products than the page's own."""

NO_PRICE = phrases_of("products.no_price")

CANNOT_BUY = phrases_of("products.cannot_buy")
"""What stands in the place of the buy button when there is nothing to buy."""

NOT_YET = phrases_of("products.not_yet")
"""Beside these, a buy button takes orders for what is not there."""
ADD_ONS = phrases_of("products.add_ons")
"""Headings over what can be ordered with a product."""

BRANCHES = phrases_of("products.branches")
"""Headings over what a branch has on its shelves."""

TOTALS = phrases_of("products.totals")

SOLD = phrases_of("products.sold")
"""Whole texts that close a small ad."""


PRICE_KEYS = phrases("""
    saleprice | salesprice | sellingprice | finalprice | currentprice | specialprice | offerprice | discountedprice
    price | productprice | pricevalue | unitprice
""")
REGULAR_PRICE_KEYS = phrases("""
    compareatprice | regularprice | listprice | originalprice | oldprice | wasprice | previousprice | rrp | msrp
""")
"""Keys of embedded state, in lower case and without separators, best first."""

DELIVERY = phrases_of("products.delivery")
TERMS = DELIVERY + phrases_of("products.terms")
"""Links that stand beside a price without naming a product."""

INFORMATION_PAGES = phrases_of("products.information_pages")
"""Whole titles of pages that name amounts without selling anything."""

ROUTE_PARAMETERS = phrases("""
    cat | cgid | cpath | collection | from | ref | source | src | pos | search | query | keyword | sort | page | path
    nav | list | track | campaign | aff
""")
"""Beginnings of parameter names that say how a visitor came to a product. Any other may select a variant."""


CART_PAGES = phrases_of("products.cart_pages")

STOCK_FILLERS = set_of("products.stock_fillers")
"""Words that do not change what a statement on stock is about."""
