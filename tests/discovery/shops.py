"""Whole shops on loopback: one of plain pages, and stand-ins for Shopify and WooCommerce after their documentation."""

import json

from tests.support import shop
from tests.support.site import Reply

SHELVES = {"/tea/green/": range(12), "/tea/black/": range(12, 17), "/pots/": range(17, 26), "/gifts/": (3, 13, 20, 26)}
EVERYTHING = range(27)
PER_PAGE = 5
ACTIONS = ("/cart", "/wishlist/add", "/account/logout")


def anchors(*links):
    return " ".join(f'<a href="{href}">{text}</a>' for href, text in links)


def sitemap(urls):
    entries = "".join(f"<url><loc>{url}</loc></url>" for url in urls)
    return Reply(f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>', type="text/xml")


class Whole:
    """`/tea/` shows only tiles. Every list has filters without end, and every page links that must be left alone."""

    head = ""
    menu = anchors(("/tea/", "Tea"), ("/pots/", "Pots"), ("/gifts/", "Gifts"))

    def __init__(self, serve, pages=None):
        self.shelves = dict(SHELVES)
        self.site = serve({"*": self.answer, **(pages or {})})
        self.home = self.site.url()

    def product_url(self, number, shelf=""):
        return f"{shelf or '/'}products/ware-{number}"

    def map(self, numbers):
        self.site.pages["/robots.txt"] = Reply(f"Sitemap: {self.site.url('/map.xml')}", type="text/plain")
        paths = ["/", *self.shelves, "/fr/pots/", *map(self.product_url, numbers)]
        self.site.pages["/map.xml"] = sitemap(map(self.site.url, paths))

    def frame(self, main):
        others = anchors(*((path, "→") for path in ACTIONS), ("/fr/", "FR"), ("?money=USD", "$"), ("/diary/", "Diary"))
        return shop.page(main, head=self.head).replace("</header>", f"<nav>{self.menu}{others}</nav></header>")

    def grid(self, numbers, shelf=""):
        html = shop.grid(numbers)
        for number in numbers:
            html = html.replace(f'"/item/{number}"', f'"{self.product_url(number, shelf)}"')
        return html

    def answer(self, asked):
        path = asked.path
        if path == "/":
            return self.frame(f"<h1>Welcome</h1><h2>Featured</h2>{self.grid((0, 1, 17))}")
        if path == "/tea/":
            tiles = [(f"/tea/{name}/", f'<img src="/{name}.png"><h2>{name} tea</h2>') for name in ("green", "black")]
            return self.frame(f"<h1>Tea</h1>{anchors(*tiles)}")
        if path.startswith("/diary/"):
            days = [
                (f"{path}{n}/", f"What we did in the workshop on day {n} of a long and rainy week") for n in range(30)
            ]
            return self.frame(f"<h1>Diary</h1>{anchors(*days)}")
        if "/ware-" in path and (number := int(path.strip("/").rpartition("-")[2])) < 90:
            return self.detail(number)
        shelf = next((shelf for shelf in self.shelves if path.startswith(shelf) and "/ware-" not in path), None)
        return shelf and self.listing(shelf, asked)

    def detail(self, number):
        return self.frame(shop.detail(number).partition("<main>")[2].partition("</main>")[0])

    def listing(self, shelf, asked):
        path, number = asked.path, asked.number("page")
        numbers = self.shelves[shelf][:: 1 if path == shelf else 2]
        filters = [(f"{path}{name}/", name) for name in ("red", "blue", "old", "new")]
        filters += [(one, one.split("/")[-2]) for one in self.shelves if one.startswith(path) and one != path]
        filters += [(f"{path}?maker={n}", f"Maker {n}") for n in range(5)] + [(f"{path}?sort=price", "Cheapest")]
        onward = f'<a rel="next" href="{path}?page={number + 1}">Next</a>' if number * PER_PAGE < len(numbers) else ""
        trail = [("/", "Home"), *[("/tea/", "Tea")] * shelf.startswith("/tea/"), (shelf, "Here")]
        top = f'<p class="breadcrumb">{anchors(*trail)}</p><h1>Wares</h1><aside>{anchors(*filters)}</aside>'
        return self.frame(top + self.grid(numbers[(number - 1) * PER_PAGE : number * PER_PAGE], shelf) + onward)

    def found_by(self, crawled):
        return sorted((one["name"], one["price"]) for one in crawled.items if one["_meta"]["seed"] == self.home)

    def record(self, crawled):
        return crawled.seeds[self.home]


class Platform(Whole):
    """Its catalogue gives at most ten products at once, whatever is asked for."""

    most = 10
    endpoint = ""

    def __init__(self, serve, *, known=EVERYTHING, markup=0, refuses=lambda page: None):
        super().__init__(serve, {self.endpoint: self.catalogue})
        self.known, self.markup, self.refuses = known, markup, refuses

    def catalogue(self, asked):
        size, page = min(asked.number("limit", asked.number("per_page", 10)), self.most), asked.number("page")
        return self.refuses(page) or self.batch(self.known[(page - 1) * size : page * size], size)

    @property
    def list_pages(self):
        return [asked.target for asked in self.site.log if asked.path in self.shelves]


class Shopify(Platform):
    head = '<script type="text/template">Shopify.currency = {"active":"GBP"}; Shopify.shop = "leaf"</script>'
    endpoint = "/products.json"

    def batch(self, numbers, size):
        return {"products": list(map(self.product, numbers))}

    def product(self, number):
        """Every ninth product has two sizes."""
        sizes = ["Default Title"] if number % 9 else ["Small", "Large"]
        variants = [
            {"id": number * 10 + n, "title": size, "option1": size, "option2": None, "sku": f"LF-{number}-{n}"}
            | {"price": f"{(shop.cents_of(number) + self.markup) / 100 + 3 * n:.2f}", "compare_at_price": None}
            | {"available": n == 0, "featured_image": None}
            for n, size in enumerate(sizes)
        ]
        return {
            **{"id": number, "title": shop.name_of(number), "handle": f"ware-{number}", "vendor": "Leaf"},
            **{"body_html": "<p>Good &amp; plain.</p>", "product_type": "Wares", "variants": variants},
            **{"images": [{"src": f"/cdn/{number}.jpg"}], "options": [{"name": "Size", "values": sizes}]},
        }


class WooCommerce(Platform):
    head = '<link rel="https://api.w.org/" href="/wp-json/"><link rel="stylesheet" href="/woocommerce.css">'
    endpoint = "/wp-json/wc/store/v1/products"

    def answer(self, asked):
        if asked.path == f"{self.endpoint}/categories":
            return [{"id": 1, "name": "Tea", "parent": 0}, {"id": 2, "name": "Green &amp; white", "parent": 1}]
        return super().answer(asked)

    def product_url(self, number, shelf=""):
        return f"/product/ware-{number}/"

    def batch(self, numbers, size):
        headers = {"X-WP-Total": str(len(self.known)), "X-WP-TotalPages": str(-(-len(self.known) // size))}
        return Reply(json.dumps(list(map(self.product, numbers))), type="application/json", headers=headers)

    def product(self, number):
        cents = str(shop.cents_of(number) + self.markup)
        prices = {"price": cents, "regular_price": cents, "currency_code": "GBP", "currency_minor_unit": 2}
        return {
            **{"id": number, "name": shop.name_of(number), "permalink": self.site.url(self.product_url(number))},
            **{"sku": f"LF-{number}", "prices": prices | {"price_range": None}, "is_in_stock": True},
            **{"average_rating": "0", "review_count": 0, "low_stock_remaining": 2, "categories": [{"id": 2}]},
            "variations": [] if number % 9 else [{"id": number * 10 + n} for n in range(2)],
        }

    def detail(self, number):
        variations = [
            {"variation_id": n, "sku": f"LF-{number}-{n}", "attributes": {"attribute_size": size}}
            | {"display_price": round(shop.cents_of(number) / 100 + 3 * n, 2), "is_in_stock": n == 0}
            for n, size in enumerate(("Small", "Large"))
        ]
        form = "" if number % 9 else f"<form data-product_variations='{json.dumps(variations)}'></form>"
        return super().detail(number).replace("<button>", f"{form}<button>")
